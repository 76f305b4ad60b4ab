// What the loader calls first: entry points, the instance, and its one physical device.

#define MINOR_VERSION(version) ((version) >> 12 & 0x3ff)

static int compare_entry_point(const void *name, const void *entry) {
  return strcmp(name, ((const EntryPoint *)entry)->name);
}

static const EntryPoint *find_entry_point(const char *name) {
  return name ? bsearch(name, entry_points, COUNT(entry_points), sizeof *entry_points, compare_entry_point) : NULL;
}

static PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
  const EntryPoint *entry = find_entry_point(name);
  return entry && (instance || entry->level == GLOBAL_LEVEL) ? entry->function : NULL;
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  return vkGetInstanceProcAddr(instance, name);
}

EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
  const EntryPoint *entry = find_entry_point(name);
  return entry && entry->level == PHYSICAL_DEVICE_LEVEL ? entry->function : NULL;
}

// From version 3 the driver makes its own surfaces, and from 5 the loader checks the program's version of Vulkan.
EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  *version = MIN(*version, 5);
  return *version >= 3 ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER;
}

static VkResult vkEnumerateInstanceVersion(uint32_t *version) {
  *version = SPVRUN_API_VERSION;
  return VK_SUCCESS;
}

static VkResult vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                       VkExtensionProperties *extensions) {
  if (layer) return VK_ERROR_LAYER_NOT_PRESENT;
  VkResult result = VK_SUCCESS;
  uint32_t room = fit_list(extensions, count, COUNT(instance_extensions), &result);
  for (uint32_t i = 0; i < room; i++) extensions[i] = instance_extensions[i];
  return result;
}

static VkResult vkEnumerateInstanceLayerProperties(uint32_t *count, VkLayerProperties *layers) {
  *count = 0;
  return VK_SUCCESS;
}

static VkResult vkEnumerateDeviceLayerProperties(VkPhysicalDevice physical, uint32_t *count,
                                                 VkLayerProperties *layers) {
  return vkEnumerateInstanceLayerProperties(count, layers);
}

static bool is_instance_extension(const char *name) {
  for (size_t i = 0; i < COUNT(instance_extensions); i++) {
    if (strcmp(name, instance_extensions[i].extensionName) == 0) return true;
  }
  return false;
}

// Returns a new string: the start, and each name with a space after it.
static char *join_names(const char *start, const char *const *names, uint32_t count) {
  size_t size = strlen(start) + 1;
  for (uint32_t i = 0; i < count; i++) size += strlen(names[i]) + 1;
  char *joined = malloc(size);
  if (!joined) return NULL;
  char *end = stpcpy(joined, start);
  for (uint32_t i = 0; i < count; i++) end = stpcpy(stpcpy(end, names[i]), " ");
  return joined;
}

static void free_instance(VkInstance instance) {
  Connection *c = instance->base.connection;
  release_handle(c, instance->physical_device.base.handle);
  release_handle(c, instance->base.handle);
  release_connection(c);
  free(instance->extensions);
  free(instance);
}

static VkResult start_instance(VkInstance instance, Connection *c, const VkInstanceCreateInfo *info) {
  VkPhysicalDevice physical = &instance->physical_device;
  physical->instance = instance;
  instance->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
  instance->extensions = join_names(" ", info->ppEnabledExtensionNames, info->enabledExtensionCount);
  if (!start_dispatchable(&instance->base, c, NULL) || !start_dispatchable(&physical->base, c, NULL) ||
      !instance->extensions) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  if (send_vkCreateInstance(info, NULL, &instance) != VK_SUCCESS) return VK_ERROR_INITIALIZATION_FAILED;
  return send_vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
}

static VkResult vkCreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                 VkInstance *created) {
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
    if (!is_instance_extension(info->ppEnabledExtensionNames[i])) return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  VkInstance instance = calloc(1, sizeof *instance);
  if (!instance) return VK_ERROR_OUT_OF_HOST_MEMORY;
  Connection *c = acquire_connection();
  if (!c) {
    free(instance);
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  VkResult result = start_instance(instance, c, info);
  if (result == VK_SUCCESS) {
    *created = instance;
  } else {
    free_instance(instance);
  }
  return result;
}

static void vkDestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
  if (!instance) return;
  send_vkDestroyInstance(instance, allocator);
  free_instance(instance);
}

static VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
  VkResult result = VK_SUCCESS;
  if (fit_list(devices, count, 1, &result)) *devices = &instance->physical_device;
  return result;
}

static VkResult vkEnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                                VkPhysicalDeviceGroupProperties *groups) {
  VkResult result = VK_SUCCESS;
  if (fit_list(groups, count, 1, &result)) {
    *groups = (VkPhysicalDeviceGroupProperties){groups->sType, groups->pNext, 1, {&instance->physical_device}, false};
  }
  return result;
}
