// Devices and their queues.

static bool is_lost(VkDevice device) {
  return *word_of(device->base.connection, device->base.handle) || is_gone(device->base.connection);
}

// Attaches a record to a new object, or frees it if there is none.
static VkResult keep_record(VkDevice device, VkResult result, uint64_t handle, RecordKind kind, void *record) {
  if (result == VK_SUCCESS) {
    attach(device->base.connection, handle, kind, record);
  } else {
    free(record);
  }
  return result;
}

static bool has_any_extension(VkDevice device, const char *names) {
  while (*names) {
    char wanted[VK_MAX_EXTENSION_NAME_SIZE];
    int size = strcspn(names, " ");
    snprintf(wanted, sizeof wanted, " %.*s ", size, names);
    if (strstr(device->extensions, wanted)) return true;
    names += size + strspn(names + size, " ");
  }
  return false;
}

static PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name) {
  const EntryPoint *entry = find_entry_point(name);
  if (!device || !entry || entry->level != DEVICE_LEVEL) return NULL;
  bool is_core = entry->minor_version <= MINOR_VERSION(device->api_version);
  return is_core || has_any_extension(device, entry->extensions) ? entry->function : NULL;
}

static void free_device(VkDevice device) {
  for (uint32_t i = 0; i < device->queue_count; i++) {
    release_handle(device->base.connection, device->queues[i].base.handle);
  }
  release_handle(device->base.connection, device->base.handle);
  free(device->extensions);
  free(device);
}

static VkResult start_device(VkDevice device, VkPhysicalDevice physical, const VkDeviceCreateInfo *info) {
  Connection *c = physical->base.connection;
  VkPhysicalDeviceProperties properties;
  send_vkGetPhysicalDeviceProperties(physical, &properties);
  device->api_version = MIN(properties.apiVersion, physical->instance->api_version);
  device->extensions =
      join_names(physical->instance->extensions, info->ppEnabledExtensionNames, info->enabledExtensionCount);
  if (!start_dispatchable(&device->base, c, device) || !device->extensions) return VK_ERROR_OUT_OF_HOST_MEMORY;
  for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
    const VkDeviceQueueCreateInfo *family = &info->pQueueCreateInfos[i];
    for (uint32_t index = 0; index < family->queueCount; index++) {
      VkQueue queue = &device->queues[device->queue_count++];
      queue->info = (VkDeviceQueueInfo2){0, NULL, family->flags, family->queueFamilyIndex, index};
      if (!start_dispatchable(&queue->base, c, device)) return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
  }
  return send_vkCreateDevice(physical, info, NULL, &device);
}

static VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDevice *created) {
  size_t queue_count = 0;
  for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) queue_count += info->pQueueCreateInfos[i].queueCount;
  VkDevice device = calloc(1, sizeof *device + queue_count * sizeof *device->queues);
  if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkResult result = start_device(device, physical, info);
  if (result != VK_SUCCESS) {
    free_device(device);
    return result;
  }
  for (VkQueue queue = device->queues; queue < device->queues + queue_count; queue++) {
    send_vkGetDeviceQueue2(device, &queue->info, &queue);
  }
  *created = device;
  return VK_SUCCESS;
}

static void vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
  if (!device) return;
  send_vkDestroyDevice(device, allocator);
  free_device(device);
}

static void vkGetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *found) {
  *found = NULL;
  for (VkQueue queue = device->queues; queue < device->queues + device->queue_count; queue++) {
    bool is_in_family = queue->info.flags == info->flags && queue->info.queueFamilyIndex == info->queueFamilyIndex;
    if (is_in_family && queue->info.queueIndex == info->queueIndex) *found = queue;
  }
}

static void vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *found) {
  vkGetDeviceQueue2(device, &(VkDeviceQueueInfo2){.queueFamilyIndex = family, .queueIndex = index}, found);
}
