// Private data hangs on an object's slot and ends with it. Layers read it on every call, so it needs no round trip.

// Vulkan names any object by a number, which for a dispatchable one is the program's pointer.
static uint64_t handle_of_object(VkObjectType type, uint64_t object) {
  bool is_pointer = (type >= VK_OBJECT_TYPE_INSTANCE && type <= VK_OBJECT_TYPE_QUEUE) ||
                    type == VK_OBJECT_TYPE_COMMAND_BUFFER;
  return is_pointer && object ? ((Dispatchable *)object)->handle : object;
}

static VkResult vkSetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
  VkDebugUtilsObjectNameInfoEXT named = *info;
  named.objectHandle = handle_of_object(info->objectType, info->objectHandle);
  return send_vkSetDebugUtilsObjectNameEXT(device, &named);
}

static VkResult vkCreatePrivateDataSlot(VkDevice device, const VkPrivateDataSlotCreateInfo *info,
                                        const VkAllocationCallbacks *allocator, VkPrivateDataSlot *key) {
  return new_handles(device->base.connection, key, 1) ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void vkDestroyPrivateDataSlot(VkDevice device, VkPrivateDataSlot key, const VkAllocationCallbacks *allocator) {
  release_handle(device->base.connection, key);
}

// Returns the link that holds an object's value for a key, or else the list's end. It drops values of ended keys.
static PrivateValue **find_private_value(Connection *c, uint64_t handle, VkPrivateDataSlot key) {
  PrivateValue **link = &slot_of(c, handle)->private_values;
  while (*link && (*link)->key != key) {
    PrivateValue *value = *link;
    if (is_alive(c, value->key)) {
      link = &value->next;
    } else {
      *link = value->next;
      free(value);
    }
  }
  return link;
}

static VkResult vkSetPrivateData(VkDevice device, VkObjectType type, uint64_t object, VkPrivateDataSlot key,
                                 uint64_t data) {
  Connection *c = device->base.connection;
  uint64_t handle = handle_of_object(type, object);
  if (!is_alive(c, handle) || !is_alive(c, key)) {
    return refuse(&device->base, "vkSetPrivateData", ": a handle is null or destroyed");
  }
  pthread_mutex_lock(&c->naming);
  PrivateValue **link = find_private_value(c, handle, key);
  PrivateValue *value = *link ? *link : calloc(1, sizeof *value);
  if (value) *value = (PrivateValue){value->next, key, data};
  *link = value;
  pthread_mutex_unlock(&c->naming);
  return value ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void vkGetPrivateData(VkDevice device, VkObjectType type, uint64_t object, VkPrivateDataSlot key,
                             uint64_t *data) {
  Connection *c = device->base.connection;
  uint64_t handle = handle_of_object(type, object);
  pthread_mutex_lock(&c->naming);
  const PrivateValue *value = is_alive(c, handle) ? *find_private_value(c, handle, key) : NULL;
  *data = value ? value->data : 0;
  pthread_mutex_unlock(&c->naming);
}
