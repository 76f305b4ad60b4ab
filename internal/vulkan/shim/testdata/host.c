// host CASE: a program with the shim compiled into it. It exits 0 if the case goes as it should.
#include "../c/shim.c"

#define EXPECT(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)
#define OK(call) EXPECT((call) == VK_SUCCESS)
#define GARBAGE ((void *)8)

static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;

static void open_device(void) {
  OK(vkCreateInstance(&(VkInstanceCreateInfo){0}, NULL, &instance));
  OK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  VkDeviceQueueCreateInfo queues = {.queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {.queueCreateInfoCount = 1, .pQueueCreateInfos = &queues};
  OK(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
}

static void close_device(void) {
  vkDestroyDevice(device, NULL);
  vkDestroyInstance(instance, NULL);
  EXPECT(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static VkFence new_fence(void) {
  VkFence fence;
  OK(vkCreateFence(device, &(VkFenceCreateInfo){0}, NULL, &fence));
  return fence;
}

static void round_trip(void) {
  VkFence fence = new_fence();
  EXPECT(vkWaitForFences(device, 1, &fence, true, MILLISECOND) == VK_TIMEOUT);
  OK(vkQueueSubmit(queue, 0, NULL, fence));
  OK(vkWaitForFences(device, 1, &fence, true, UINT64_MAX));
  send_vkDestroyFence(device, fence, NULL);
}

static void lists_and_chains(void) {
  VkExtensionProperties extensions[3] = {0};
  uint32_t count = 2;
  EXPECT(send_vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions) == VK_INCOMPLETE);
  EXPECT(count == 2 && extensions[1].specVersion > 0 && extensions[2].specVersion == 0);
  for (int time = 0; time < 2; time++) { // the second answer is remembered
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    Link unknown = {123456, (Link *)&driver};
    VkPhysicalDeviceProperties2 properties = {.pNext = &unknown};
    send_vkGetPhysicalDeviceProperties2(physical, &properties);
    EXPECT(strstr(properties.properties.deviceName, "spvrun") && strstr(driver.driverName, "spvrun"));
  }
  EXPECT(vkGetDeviceProcAddr(device, "vkCmdDraw") && !vkGetDeviceProcAddr(device, "vkCreateSwapchainKHR"));
}

static void more_allocations_than_files(void) {
  enum { MAPPABLE_TYPE = 1, SIZE = 5000 };
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32});
  for (int i = 0; i < 300; i++) {
    VkDeviceMemory memory;
    uint8_t *bytes;
    OK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){0, NULL, SIZE, MAPPABLE_TYPE}, NULL, &memory));
    OK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&bytes));
    EXPECT(bytes[0] == 0 && bytes[SIZE - 1] == 0);
    memset(bytes, 1, SIZE);
    if (i % 3 == 0) send_vkFreeMemory(device, memory, NULL);
  }
}

static void *ask_for_size(void *size) {
  VkDeviceMemory memory;
  OK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){0, NULL, (size_t)size}, NULL, &memory));
  for (int i = 0; i < 100; i++) {
    VkDeviceSize committed;
    send_vkGetDeviceMemoryCommitment(device, memory, &committed);
    EXPECT(committed == (size_t)size);
  }
  return NULL;
}

static void more_threads_than_pipes(void) {
  pthread_t threads[REPLY_PIPES + 4];
  for (size_t i = 0; i < COUNT(threads); i++) pthread_create(&threads[i], NULL, ask_for_size, (void *)(i + 1));
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
}

static uint64_t private_value(VkFence fence, VkPrivateDataSlot key) {
  uint64_t data;
  vkGetPrivateData(device, VK_OBJECT_TYPE_FENCE, fence, key, &data);
  return data;
}

static void private_data(void) {
  VkFence fence = new_fence();
  VkPrivateDataSlot keys[2];
  for (int i = 0; i < 2; i++) {
    OK(vkCreatePrivateDataSlot(device, NULL, NULL, &keys[i]));
    OK(vkSetPrivateData(device, VK_OBJECT_TYPE_FENCE, fence, keys[i], 7 + i));
  }
  EXPECT(private_value(fence, keys[0]) == 7);
  vkDestroyPrivateDataSlot(device, keys[0], NULL);
  EXPECT(private_value(fence, keys[1]) == 8);
  send_vkDestroyFence(device, fence, NULL);
  EXPECT(private_value(new_fence(), keys[1]) == 0);
}

static void message_larger_than_the_pipe(void) {
  static VkSubmitInfo submits[COMMAND_CAPACITY / 8];
  OK(vkQueueSubmit(queue, COUNT(submits), submits, 0));
  OK(vkQueueWaitIdle(queue));
}

// The server is not asked, since it would want real shaders.
static void ignored_pointers(void) {
  VkPipelineRasterizationStateCreateInfo discard = {.rasterizerDiscardEnable = true};
  VkGraphicsPipelineCreateInfo pipeline = {.pRasterizationState = &discard, .pTessellationState = GARBAGE};
  pipeline.pViewportState = GARBAGE, pipeline.pMultisampleState = GARBAGE;
  pipeline.pDepthStencilState = GARBAGE, pipeline.pColorBlendState = GARBAGE;
  VkWriteDescriptorSet write = {.descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};
  write.pImageInfo = GARBAGE, write.pTexelBufferView = GARBAGE, write.pBufferInfo = &(VkDescriptorBufferInfo){0};
  Call call;
  Stream *s = begin_call(&call, &device->base, PING_OP);
  put_VkGraphicsPipelineCreateInfo(s, &pipeline);
  put_VkWriteDescriptorSet(s, &write);
  put_VkCommandBufferBeginInfo(s, &(VkCommandBufferBeginInfo){.pInheritanceInfo = GARBAGE});
  put_VkBufferCreateInfo(s, &(VkBufferCreateInfo){.queueFamilyIndexCount = 9, .pQueueFamilyIndices = GARBAGE});
  EXPECT(!s->null_pointer && !s->is_out_of_memory);
  end_call(&call);
}

static void swapchain_images_take_turns(void) {
  VkSwapchainCreateInfoKHR info = {.minImageCount = 2, .imageFormat = VK_FORMAT_B8G8R8A8_SRGB, .imageExtent = {33, 7}};
  info.imageArrayLayers = 1, info.imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  VkSwapchainKHR chain;
  VkSemaphore acquired;
  OK(vkCreateHeadlessSurfaceEXT(instance, NULL, NULL, &info.surface));
  OK(vkCreateSwapchainKHR(device, &info, NULL, &chain));
  OK(vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){0}, NULL, &acquired));
  uint32_t index;
  for (uint32_t frame = 0; frame < 5; frame++) {
    OK(vkAcquireNextImageKHR(device, chain, UINT64_MAX, acquired, 0, &index));
    EXPECT(index == frame % 2);
    OK(vkQueuePresentKHR(queue, &(VkPresentInfoKHR){0, NULL, 1, &acquired, 1, &chain, &index}));
  }
  for (int i = 0; i < 2; i++) {
    VkFence fence = new_fence();
    OK(vkAcquireNextImageKHR(device, chain, 0, 0, fence, &index));
    OK(vkGetFenceStatus(device, fence));
  }
  EXPECT(vkAcquireNextImageKHR(device, chain, 0, acquired, 0, &index) == VK_NOT_READY);
  vkDestroySwapchainKHR(device, chain, NULL);
  OK(vkDeviceWaitIdle(device));
}

static VkImage new_image_for_host_copies(void) {
  VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R16_UINT, .extent = {2, 2, 1}};
  info.mipLevels = info.arrayLayers = info.samples = 1;
  info.usage = VK_IMAGE_USAGE_HOST_TRANSFER_BIT;
  VkImage image;
  OK(vkCreateImage(device, &info, NULL, &image));
  return image;
}

static void host_copies(void) {
  VkImage image = new_image_for_host_copies();
  VkDeviceMemory memory;
  OK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){0, NULL, 4096}, NULL, &memory));
  OK(send_vkBindImageMemory(device, image, memory, 0));
  uint16_t rows_of_three[] = {1, 2, 0, 3, 4}, back[4];
  VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
  VkMemoryToImageCopy in = {0, NULL, rows_of_three, 3, 0, color, {0}, {2, 2, 1}};
  VkImageToMemoryCopy out = {0, NULL, back, 0, 0, color, {0}, {2, 2, 1}};
  OK(vkCopyMemoryToImage(device, &(VkCopyMemoryToImageInfo){.dstImage = image, .regionCount = 1, .pRegions = &in}));
  OK(vkCopyImageToMemory(device, &(VkCopyImageToMemoryInfo){.srcImage = image, .regionCount = 1, .pRegions = &out}));
  EXPECT(back[0] == 1 && back[1] == 2 && back[2] == 3 && back[3] == 4);
}

static void image_past_the_limit(void) {
  VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R32_UINT, .extent = {16384, 16384, 1}};
  info.mipLevels = info.arrayLayers = info.samples = 1;
  VkImage image;
  OK(vkCreateImage(device, &info, NULL, &image));
  info.arrayLayers = 3;
  EXPECT(vkCreateImage(device, &info, NULL, &image) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
  OK(vkDeviceWaitIdle(device));
}

// The fence takes the image's word before the server has heard of either.
static void fence_after_a_brief_image(void) {
  usleep(10000); // until the server sleeps
  send_vkDestroyImage(device, new_image_for_host_copies(), NULL);
  VkFence fence = new_fence();
  OK(vkDeviceWaitIdle(device));
  EXPECT(vkGetFenceStatus(device, fence) == VK_NOT_READY);
}

static void forked(void) {
  VkFence fence = new_fence();
  pid_t child = fork();
  if (child == 0) {
    EXPECT(vkQueueSubmit(queue, 0, NULL, fence) == VK_ERROR_DEVICE_LOST);
    close_device();
    open_device();
    round_trip();
    close_device();
    exit(0);
  }
  EXPECT(reap(child) == 0 && vkGetFenceStatus(device, fence) == VK_NOT_READY);
  round_trip();
}

static void null_pointer(void) {
  vkQueueSubmit(queue, 1, NULL, 0);
  EXPECT(vkQueueWaitIdle(queue) == VK_ERROR_DEVICE_LOST);
}

static void destroyed_twice(void) {
  VkFence fence = new_fence();
  send_vkDestroyFence(device, fence, NULL);
  send_vkDestroyFence(device, fence, NULL);
  EXPECT(vkDeviceWaitIdle(device) == VK_ERROR_DEVICE_LOST);
}

static void made_up_fence(void) { EXPECT(vkGetFenceStatus(device, 0xdeadbeef) == VK_ERROR_DEVICE_LOST); }

static void survive(int signal) {
  VkFence fence = new_fence();
  kill(device->base.connection->server, signal);
  EXPECT(vkWaitForFences(device, 1, &fence, true, UINT64_MAX) == VK_ERROR_DEVICE_LOST);
  VkDeviceMemory memory;
  EXPECT(vkAllocateMemory(device, &(VkMemoryAllocateInfo){0, NULL, 1}, NULL, &memory) == VK_ERROR_DEVICE_LOST);
  for (int i = 0; i < COMMAND_CAPACITY / 8; i++) send_vkDestroyFence(device, 0, NULL);
  close_device();
  open_device();
  round_trip();
}

static void server_killed(void) { survive(SIGKILL); }
static void server_crashes(void) { survive(SIGABRT); }

// The test then waits for standard error to close, which the server holds too.
static void host_killed(void) { raise(SIGKILL); }

int main(int count, char **arguments) {
  if (strcmp(arguments[1], "no_instance") == 0) {
    return vkCreateInstance(&(VkInstanceCreateInfo){0}, NULL, &instance) != VK_ERROR_INITIALIZATION_FAILED;
  }
#define CASE(name) \
  if (strcmp(arguments[1], #name) == 0) return open_device(), name(), close_device(), 0
  CASE(round_trip);
  CASE(lists_and_chains);
  CASE(more_allocations_than_files);
  CASE(more_threads_than_pipes);
  CASE(message_larger_than_the_pipe);
  CASE(ignored_pointers);
  CASE(private_data);
  CASE(swapchain_images_take_turns);
  CASE(host_copies);
  CASE(image_past_the_limit);
  CASE(fence_after_a_brief_image);
  CASE(forked);
  CASE(null_pointer);
  CASE(destroyed_twice);
  CASE(made_up_fence);
  CASE(server_killed);
  CASE(server_crashes);
  CASE(host_killed);
  return 2;
}
