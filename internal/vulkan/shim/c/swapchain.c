// A swapchain's images lie in a file of their own, in equal parts, where the X server can read them too.
// The shim has no thread to wait in, so presenting waits for the picture, and then passes it on.

typedef struct {
  bool is_acquired;
  bool is_being_drawn;
  Cookie drawn;
  uint64_t presented_at;
} SwapchainImage;

enum { MAX_SWAPCHAIN_IMAGES = 16 };

typedef struct {
  Canvas canvas; // without a connection for a headless surface
  VkExtent2D size;
  VkSubresourceLayout layout;
  size_t image_stride;
  VkResult status;
  uint64_t presents;
  uint32_t count;
  VkImage handles[MAX_SWAPCHAIN_IMAGES];
  SwapchainImage images[MAX_SWAPCHAIN_IMAGES];
} Swapchain;

// Waits until the X server has drawn an image, and notes what has become of the window.
static void finish_drawing(Swapchain *chain, SwapchainImage *image) {
  if (!image->is_being_drawn) return;
  image->is_being_drawn = false;
  VkExtent2D size;
  if (!receive_geometry(&chain->canvas.surface, image->drawn, &size, &(uint8_t){0})) {
    chain->status = VK_ERROR_SURFACE_LOST_KHR;
  } else if (chain->status >= 0) {
    bool fits = size.width == chain->size.width && size.height == chain->size.height;
    chain->status = fits ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
  }
}

static void vkDestroySwapchainKHR(VkDevice device, VkSwapchainKHR handle, const VkAllocationCallbacks *allocator) {
  Connection *c = device->base.connection;
  Swapchain *record = record_of(c, handle, SWAPCHAIN), chain = {0};
  if (record) chain = *record;
  send_vkDestroySwapchainKHR(device, handle, allocator);
  for (uint32_t i = 0; i < chain.count; i++) {
    finish_drawing(&chain, &chain.images[i]);
    release_handle(c, chain.handles[i]);
  }
  close_canvas(&chain.canvas);
}

static VkResult send_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info, int file,
                               VkSwapchainKHR *handle) {
  static pthread_mutex_t pairing = PTHREAD_MUTEX_INITIALIZER; // files must come in the order of their commands
  pthread_mutex_lock(&pairing);
  VkResult result = VK_ERROR_DEVICE_LOST;
  if (send_file(device->base.connection->socket, file)) result = send_vkCreateSwapchainKHR(device, info, NULL, handle);
  pthread_mutex_unlock(&pairing);
  return result;
}

static VkResult start_swapchain(VkDevice device, VkSwapchainKHR handle, Swapchain *chain, const Surface *surface,
                                int file) {
  struct stat status;
  VkResult result = send_vkGetSwapchainImagesKHR(device, handle, &chain->count, chain->handles);
  if (result != VK_SUCCESS || !surface->connection) return result;
  if (fstat(file, &status) != 0) return VK_ERROR_OUT_OF_HOST_MEMORY;
  chain->image_stride = status.st_size / chain->count;
  VkImageSubresource color = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
  send_vkGetImageSubresourceLayout(device, chain->handles[0], &color, &chain->layout);
  return open_canvas(&chain->canvas, surface, file, status.st_size);
}

static VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                     const VkAllocationCallbacks *allocator, VkSwapchainKHR *handle) {
  const Surface *surface = record_of(device->base.connection, info->surface, SURFACE);
  if (!surface) return VK_ERROR_SURFACE_LOST_KHR;
  if (info->minImageCount == 0 || info->minImageCount > MAX_SWAPCHAIN_IMAGES) {
    return refuse(&device->base, "vkCreateSwapchainKHR", ": minImageCount is outside the surface's limits");
  }
  Swapchain *chain = calloc(1, sizeof *chain);
  int file = create_file_in_memory(0);
  *handle = 0;
  VkResult result = chain && file >= 0 ? send_swapchain(device, info, file, handle) : VK_ERROR_OUT_OF_HOST_MEMORY;
  if (keep_record(device, result, *handle, SWAPCHAIN, chain) == VK_SUCCESS) {
    chain->size = info->imageExtent;
    chain->count = info->minImageCount;
    result = start_swapchain(device, *handle, chain, surface, file);
  }
  if (file >= 0) close(file);
  if (result != VK_SUCCESS && *handle) {
    vkDestroySwapchainKHR(device, *handle, allocator);
    *handle = 0;
  }
  return result;
}

static VkResult vkGetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR handle, uint32_t *count, VkImage *images) {
  const Swapchain *chain = record_of(device->base.connection, handle, SWAPCHAIN);
  if (!chain) return refuse(&device->base, "vkGetSwapchainImagesKHR", ": the swapchain is null or destroyed");
  VkResult result = VK_SUCCESS;
  uint32_t room = fit_list(images, count, chain->count, &result);
  for (uint32_t i = 0; i < room; i++) images[i] = chain->handles[i];
  return result;
}

static VkResult vkAcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR *info, uint32_t *index) {
  Swapchain *chain = record_of(device->base.connection, info->swapchain, SWAPCHAIN);
  if (!chain) return refuse(&device->base, "vkAcquireNextImageKHR", ": the swapchain is null or destroyed");
  if (is_lost(device)) return VK_ERROR_DEVICE_LOST;
  SwapchainImage *oldest = NULL;
  for (SwapchainImage *image = chain->images; image < chain->images + chain->count; image++) {
    if (!image->is_acquired && (!oldest || image->presented_at < oldest->presented_at)) oldest = image;
  }
  if (!oldest) return info->timeout ? VK_TIMEOUT : VK_NOT_READY; // only this thread could give one back
  finish_drawing(chain, oldest);
  if (chain->status < 0) return chain->status;
  oldest->is_acquired = true;
  *index = oldest - chain->images;
  send_vkAcquireNextImage2KHR(device, info, index);
  if (is_alive(device->base.connection, info->fence)) set_word(device, info->fence, 1);
  return chain->status;
}

static VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR chain, uint64_t timeout, VkSemaphore semaphore,
                                      VkFence fence, uint32_t *index) {
  VkAcquireNextImageInfoKHR info = {0, NULL, chain, timeout, semaphore, fence, 1};
  return vkAcquireNextImage2KHR(device, &info, index);
}

static VkResult show(VkQueue queue, VkSwapchainKHR handle, uint32_t index) {
  Swapchain *chain = record_of(queue->base.connection, handle, SWAPCHAIN);
  if (!chain || index >= chain->count || !chain->images[index].is_acquired) {
    return refuse(&queue->base, "vkQueuePresentKHR", ": the image has not been acquired from that swapchain");
  }
  // For a headless surface too, the wait is what makes the image free to be acquired again.
  VkResult result = await_queue(queue);
  SwapchainImage *image = &chain->images[index];
  image->is_acquired = false;
  image->presented_at = ++chain->presents;
  if (result != VK_SUCCESS || !chain->canvas.surface.connection) return result;
  for (uint32_t i = 0; i < chain->count; i++) finish_drawing(chain, &chain->images[i]);
  if (chain->status < 0) return chain->status;
  size_t offset = index * chain->image_stride + chain->layout.offset;
  image->drawn = draw(&chain->canvas, offset, chain->layout.rowPitch, chain->size);
  image->is_being_drawn = true;
  return chain->status;
}

static VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
  send_vkQueuePresentKHR(queue, info);
  VkResult worst = count_submission(queue);
  for (uint32_t i = 0; i < info->swapchainCount; i++) {
    VkResult result = show(queue, info->pSwapchains[i], info->pImageIndices[i]);
    if (info->pResults) info->pResults[i] = result;
    if (worst >= 0 && result != VK_SUCCESS) worst = result;
  }
  return worst;
}
