// Memory that the program can map is part of the shared file. It stays mapped until it is freed, and is coherent.

static VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDeviceMemory *handle) {
  Memory *memory = calloc(1, sizeof *memory);
  if (!memory) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkResult result = send_vkAllocateMemory(device, info, allocator, handle);
  if (result == VK_SUCCESS) memory->size = info->allocationSize;
  return keep_record(device, result, *handle, MEMORY, memory);
}

static VkResult vkMapMemory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size,
                            VkMemoryMapFlags flags, void **data) {
  Connection *c = device->base.connection;
  Memory *memory = record_of(c, handle, MEMORY);
  uint64_t file_offset = *word_of(c, handle);
  *data = NULL;
  if (!memory || !file_offset) {
    refuse(&device->base, "vkMapMemory", ": the memory has been freed, or its type is not host visible");
    return VK_ERROR_MEMORY_MAP_FAILED;
  }
  if (offset >= memory->size || (size != VK_WHOLE_SIZE && size > memory->size - offset)) {
    refuse(&device->base, "vkMapMemory", ": the range goes past the end of the memory");
    return VK_ERROR_MEMORY_MAP_FAILED;
  }
  if (!memory->mapping) memory->mapping = map(c->file, file_offset, memory->size);
  if (!memory->mapping) return VK_ERROR_MEMORY_MAP_FAILED;
  *data = (uint8_t *)memory->mapping + offset;
  return VK_SUCCESS;
}

static VkResult vkMapMemory2(VkDevice device, const VkMemoryMapInfo *info, void **data) {
  return vkMapMemory(device, info->memory, info->offset, info->size, info->flags, data);
}

static void vkUnmapMemory(VkDevice device, VkDeviceMemory memory) {}

static VkResult vkUnmapMemory2(VkDevice device, const VkMemoryUnmapInfo *info) { return VK_SUCCESS; }

static VkResult vkFlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
  return VK_SUCCESS;
}

static VkResult vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
  return VK_SUCCESS;
}
