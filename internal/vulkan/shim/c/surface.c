// Surfaces are the shim's. The server says what all of them can do, and the shim adds a window's size.

static VkResult create_surface(VkInstance instance, Surface value, VkSurfaceKHR *handle) {
  Surface *surface = malloc(sizeof *surface);
  *handle = surface ? new_handle(instance->base.connection) : 0;
  if (!*handle) {
    free(surface);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
  *surface = value;
  attach(instance->base.connection, *handle, SURFACE, surface);
  return VK_SUCCESS;
}

static VkResult vkCreateHeadlessSurfaceEXT(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT *info,
                                           const VkAllocationCallbacks *allocator, VkSurfaceKHR *handle) {
  return create_surface(instance, (Surface){0}, handle);
}

static VkResult create_window_surface(VkInstance instance, Surface surface, VkSurfaceKHR *handle) {
  if (surface.connection && has_xcb()) return create_surface(instance, surface, handle);
  say("a surface needs a connection to the X server, libxcb.so.1, and for Xlib libX11-xcb.so.1");
  return VK_ERROR_INITIALIZATION_FAILED;
}

static VkResult vkCreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                                      const VkAllocationCallbacks *allocator, VkSurfaceKHR *handle) {
  return create_window_surface(instance, (Surface){info->connection, info->window}, handle);
}

static VkResult vkCreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                       const VkAllocationCallbacks *allocator, VkSurfaceKHR *handle) {
  return create_window_surface(instance, (Surface){connection_of_display(info->dpy), info->window}, handle);
}

static void vkDestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface, const VkAllocationCallbacks *allocator) {
  release_handle(instance->base.connection, surface);
}

static VkBool32 vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                             xcb_connection_t *connection, xcb_visualid_t visual) {
  return true;
}

static VkBool32 vkGetPhysicalDeviceXlibPresentationSupportKHR(VkPhysicalDevice physical, uint32_t family,
                                                              Display *display, VisualID visual) {
  return true;
}

// Finds a surface's size, which is all ones where the swapchain decides it, and whether it has 8 bits a channel.
static VkResult measure_surface(VkPhysicalDevice physical, VkSurfaceKHR handle, VkExtent2D *size, VkBool32 *suits) {
  const Surface *surface = record_of(physical->base.connection, handle, SURFACE);
  uint8_t depth = 32;
  *size = (VkExtent2D){UINT32_MAX, UINT32_MAX};
  if (!surface || (surface->connection && !measure_window(surface, size, &depth))) return VK_ERROR_SURFACE_LOST_KHR;
  *suits = depth == 24 || depth == 32;
  return VK_SUCCESS;
}

static VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface,
                                                     VkBool32 *supported) {
  return measure_surface(physical, surface, &(VkExtent2D){0}, supported);
}

static VkResult add_window_size(VkPhysicalDevice physical, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *to) {
  VkResult result = measure_surface(physical, surface, &to->currentExtent, &(VkBool32){0});
  if (to->currentExtent.width != UINT32_MAX) to->minImageExtent = to->maxImageExtent = to->currentExtent;
  return result;
}

static VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                          VkSurfaceCapabilitiesKHR *capabilities) {
  VkResult result = send_vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, capabilities);
  return result != VK_SUCCESS ? result : add_window_size(physical, surface, capabilities);
}

static VkResult vkGetPhysicalDeviceSurfaceCapabilities2KHR(VkPhysicalDevice physical,
                                                           const VkPhysicalDeviceSurfaceInfo2KHR *info,
                                                           VkSurfaceCapabilities2KHR *capabilities) {
  VkResult result = send_vkGetPhysicalDeviceSurfaceCapabilities2KHR(physical, info, capabilities);
  return result != VK_SUCCESS ? result : add_window_size(physical, info->surface, &capabilities->surfaceCapabilities);
}

static VkResult vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                        uint32_t *count, VkRect2D *rectangles) {
  VkResult result = VK_SUCCESS;
  if (!fit_list(rectangles, count, 1, &result)) return result;
  VkSurfaceCapabilitiesKHR capabilities;
  result = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, &capabilities);
  *rectangles = (VkRect2D){.extent = capabilities.maxImageExtent};
  return result;
}
