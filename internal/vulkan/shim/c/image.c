// Vulkan wants vkCreateImage itself to fail for an image past maxResourceSize. Only the server knows an image's size,
// so the shim asks it about those that could be so large, and waits for no others.

#define MAX_RESOURCE_SIZE (1ull << 31)
// No texel takes as much, even with its share of the smaller levels and of the derived planes.
#define MAX_BYTES_PER_TEXEL 128

static bool is_too_large(VkDevice device, const VkImageCreateInfo *info) {
  double texels = (double)info->extent.width * info->extent.height * info->extent.depth * info->arrayLayers;
  if (texels * info->samples * MAX_BYTES_PER_TEXEL <= MAX_RESOURCE_SIZE) return false;
  VkDeviceImageMemoryRequirements question = {.pCreateInfo = info};
  VkMemoryRequirements2 answer = {0};
  send_vkGetDeviceImageMemoryRequirements(device, &question, &answer);
  return answer.memoryRequirements.size > MAX_RESOURCE_SIZE;
}

static VkResult vkCreateImage(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkImage *handle) {
  if (info && is_too_large(device, info)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return send_vkCreateImage(device, info, allocator, handle);
}
