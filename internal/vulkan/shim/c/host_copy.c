// Copies between images and the program's own memory. The server cannot reach that, so each region goes, with no gaps,
// through a VkDeviceMemory whose handle takes the place of the pointer.

// The word that the server shares for an image.
typedef struct {
  uint8_t block_width, block_height;
  uint8_t block_bytes;  // of colour, depth or the first plane
  uint8_t chroma_bytes; // of the other planes
  uint32_t layers;
} BlockWord;

// The rows of a region, in the program's memory and in the shared memory that stands for it.
typedef struct {
  size_t row_size, rows, slices;
  size_t row_pitch, slice_pitch; // the program's
  VkDeviceMemory memory;
  uint8_t *bytes;
} Staging;

static size_t blocks_of(size_t texels, size_t block_side) { return (texels + block_side - 1) / block_side; }

// Returns the bits of an image's BlockWord, or 0 if the host may not copy it. The server is asked once.
static uint64_t block_word(VkDevice device, VkImage image) {
  Connection *c = device->base.connection;
  if (!is_alive(c, image)) return 0;
  if (!*word_of(c, image)) {
    Call call;
    put8(begin_call(&call, &device->base, BLOCK_WORD_OP), &image);
    ask(&call);
    end_call(&call);
  }
  return *word_of(c, image);
}

static VkResult begin_staging(VkDevice device, VkImage image, const VkMemoryToImageCopy *region, Staging *s) {
  enum { MAPPABLE_TYPE = 1 };
  *s = (Staging){0};
  uint64_t bits = block_word(device, image);
  if (!bits || !region->pHostPointer) {
    return refuse(&device->base, "a host image copy", ": its pointer is null, or the image lacks that usage");
  }
  BlockWord word;
  memcpy(&word, &bits, sizeof word);

  const VkImageSubresourceLayers *part = &region->imageSubresource;
  VkExtent3D extent = region->imageExtent;
  size_t block_bytes = word.block_bytes;
  if (part->aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT) block_bytes = 1;
  if (part->aspectMask > VK_IMAGE_ASPECT_PLANE_0_BIT) block_bytes = word.chroma_bytes;
  size_t layers = part->layerCount == VK_REMAINING_ARRAY_LAYERS ? word.layers - part->baseArrayLayer : part->layerCount;
  size_t row_length = region->memoryRowLength ? region->memoryRowLength : extent.width;
  size_t image_height = region->memoryImageHeight ? region->memoryImageHeight : extent.height;
  s->row_size = blocks_of(extent.width, word.block_width) * block_bytes;
  s->rows = blocks_of(extent.height, word.block_height);
  s->slices = layers * extent.depth;
  s->row_pitch = blocks_of(row_length, word.block_width) * block_bytes;
  s->slice_pitch = blocks_of(image_height, word.block_height) * s->row_pitch;

  double size = (double)s->row_size * s->rows * s->slices;
  if (size < 1 || size > INT32_MAX) {
    return refuse(&device->base, "a host image copy", ": a region is empty, or larger than any image");
  }
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, size, MAPPABLE_TYPE};
  VkResult result = vkAllocateMemory(device, &info, NULL, &s->memory);
  return result == VK_SUCCESS ? vkMapMemory(device, s->memory, 0, VK_WHOLE_SIZE, 0, (void **)&s->bytes) : result;
}

static void copy_rows(const Staging *s, uint8_t *own, bool to_image) {
  uint8_t *staged = s->bytes;
  for (size_t z = 0; z < s->slices; z++) {
    for (size_t y = 0; y < s->rows; y++, staged += s->row_size) {
      uint8_t *row = own + z * s->slice_pitch + y * s->row_pitch;
      memcpy(to_image ? staged : row, to_image ? row : staged, s->row_size);
    }
  }
}

static VkResult vkCopyMemoryToImage(VkDevice device, const VkCopyMemoryToImageInfo *info) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < info->regionCount && result == VK_SUCCESS; i++) {
    VkMemoryToImageCopy region = info->pRegions[i];
    Staging staging;
    result = begin_staging(device, info->dstImage, &region, &staging);
    if (result == VK_SUCCESS) {
      copy_rows(&staging, (uint8_t *)region.pHostPointer, true);
      region.pHostPointer = (void *)staging.memory;
      VkCopyMemoryToImageInfo one = {.dstImage = info->dstImage, .regionCount = 1, .pRegions = &region};
      result = send_vkCopyMemoryToImage(device, &one);
    }
    send_vkFreeMemory(device, staging.memory, NULL);
  }
  return result;
}

static VkResult vkCopyImageToMemory(VkDevice device, const VkCopyImageToMemoryInfo *info) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < info->regionCount && result == VK_SUCCESS; i++) {
    VkImageToMemoryCopy region = info->pRegions[i];
    VkMemoryToImageCopy same; // the two differ only in a const
    memcpy(&same, &region, sizeof same);
    Staging staging;
    result = begin_staging(device, info->srcImage, &same, &staging);
    if (result == VK_SUCCESS) {
      region.pHostPointer = (void *)staging.memory;
      VkCopyImageToMemoryInfo one = {.srcImage = info->srcImage, .regionCount = 1, .pRegions = &region};
      result = send_vkCopyImageToMemory(device, &one);
    }
    if (result == VK_SUCCESS) copy_rows(&staging, info->pRegions[i].pHostPointer, false);
    send_vkFreeMemory(device, staging.memory, NULL);
  }
  return result;
}
