// Command buffers and descriptor sets, whose handles end with their pools.

static Pool *new_pool(uint32_t limit) {
  Pool *pool = calloc(1, sizeof *pool);
  if (pool) pool->limit = limit;
  return pool;
}

// Finds a pool, and makes room in it for more members.
static VkResult reserve(VkDevice device, const char *command, uint64_t handle, uint32_t more, Pool **found) {
  Pool *pool = *found = record_of(device->base.connection, handle, POOL);
  if (!pool) return refuse(&device->base, command, ": the pool is null or destroyed");
  if (more > pool->limit - pool->count) return VK_ERROR_OUT_OF_POOL_MEMORY;
  if (more <= pool->capacity - pool->count) return VK_SUCCESS;
  size_t capacity = 2 * (size_t)pool->count + more;
  uint64_t *members = more < MAX_HANDLES ? realloc(pool->members, capacity * sizeof *members) : NULL;
  if (!members) return VK_ERROR_OUT_OF_HOST_MEMORY;
  pool->members = members;
  pool->capacity = capacity;
  return VK_SUCCESS;
}

static void add_member(Connection *c, Pool *pool, uint64_t handle) {
  slot_of(c, handle)->link = pool->count;
  pool->members[pool->count++] = handle;
}

static void release_member(Connection *c, Pool *pool, uint64_t handle) {
  uint32_t place = slot_of(c, handle)->link;
  if (!pool || place >= pool->count || pool->members[place] != handle) return;
  pool->members[place] = pool->members[--pool->count];
  slot_of(c, pool->members[place])->link = place;
  release_handle(c, handle);
}

static void release_members(Connection *c, Pool *pool) {
  while (pool && pool->count > 0) release_handle(c, pool->members[--pool->count]);
}

// Sends a pool's end. Its members' handles may be used again only after that.
static void destroy_pool(VkDevice device, uint64_t handle,
                         void (*send)(VkDevice, uint64_t, const VkAllocationCallbacks *)) {
  Connection *c = device->base.connection;
  Pool *pool = record_of(c, handle, POOL), orphans = {0};
  if (pool) {
    orphans = *pool;
    pool->members = NULL;
  }
  send(device, handle, NULL);
  release_members(c, &orphans);
  free(orphans.members);
}

static VkResult vkCreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkDescriptorPool *handle) {
  Pool *pool = new_pool(info ? info->maxSets : 0);
  if (!pool) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkResult result = send_vkCreateDescriptorPool(device, info, allocator, handle);
  return keep_record(device, result, *handle, POOL, pool);
}

static void vkDestroyDescriptorPool(VkDevice device, VkDescriptorPool pool, const VkAllocationCallbacks *allocator) {
  destroy_pool(device, pool, send_vkDestroyDescriptorPool);
}

static VkResult vkResetDescriptorPool(VkDevice device, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags) {
  VkResult result = send_vkResetDescriptorPool(device, pool, flags);
  release_members(device->base.connection, record_of(device->base.connection, pool, POOL));
  return result;
}

static VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                         VkDescriptorSet *sets) {
  Pool *pool;
  VkResult result = reserve(device, "vkAllocateDescriptorSets", info->descriptorPool, info->descriptorSetCount, &pool);
  if (result == VK_SUCCESS) result = send_vkAllocateDescriptorSets(device, info, sets);
  for (uint32_t i = 0; i < info->descriptorSetCount; i++) {
    if (result == VK_SUCCESS) {
      add_member(device->base.connection, pool, sets[i]);
    } else {
      sets[i] = 0;
    }
  }
  return result;
}

static VkResult vkFreeDescriptorSets(VkDevice device, VkDescriptorPool pool, uint32_t count,
                                     const VkDescriptorSet *sets) {
  Connection *c = device->base.connection;
  VkResult result = send_vkFreeDescriptorSets(device, pool, count, sets);
  for (uint32_t i = 0; i < count; i++) release_member(c, record_of(c, pool, POOL), sets[i]);
  return result;
}

static VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *handle) {
  Pool *pool = new_pool(UINT32_MAX);
  if (!pool) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkResult result = send_vkCreateCommandPool(device, info, allocator, handle);
  return keep_record(device, result, *handle, POOL, pool);
}

static void vkDestroyCommandPool(VkDevice device, VkCommandPool pool, const VkAllocationCallbacks *allocator) {
  destroy_pool(device, pool, send_vkDestroyCommandPool);
}

static void vkTrimCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolTrimFlags flags) {}

static VkCommandBuffer new_command_buffer(VkDevice device, Pool *pool, VkCommandBufferLevel level) {
  Connection *c = device->base.connection;
  VkCommandBuffer buffer = calloc(1, sizeof *buffer);
  if (!buffer || !start_dispatchable(&buffer->base, c, device)) {
    free(buffer);
    return NULL;
  }
  buffer->stream.connection = c;
  buffer->stream.sender = &buffer->base;
  buffer->stream.is_secondary = level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
  attach(c, buffer->base.handle, COMMAND_BUFFER, buffer);
  add_member(c, pool, buffer->base.handle);
  return buffer;
}

static VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                         VkCommandBuffer *buffers) {
  Pool *pool;
  uint32_t count = info->commandBufferCount, made = 0;
  VkResult result = reserve(device, "vkAllocateCommandBuffers", info->commandPool, count, &pool);
  while (result == VK_SUCCESS && made < count) {
    buffers[made] = new_command_buffer(device, pool, info->level);
    if (buffers[made]) {
      made++;
    } else {
      result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
  }
  if (result == VK_SUCCESS) return send_vkAllocateCommandBuffers(device, info, buffers);
  while (made > 0) release_member(device->base.connection, pool, buffers[--made]->base.handle);
  memset(buffers, 0, count * sizeof *buffers);
  return result;
}

static void vkFreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count, const VkCommandBuffer *buffers) {
  Connection *c = device->base.connection;
  send_vkFreeCommandBuffers(device, pool, count, buffers);
  for (uint32_t i = 0; i < count; i++) {
    if (buffers[i]) release_member(c, record_of(c, pool, POOL), buffers[i]->base.handle);
  }
}

static VkResult vkBeginCommandBuffer(VkCommandBuffer buffer, const VkCommandBufferBeginInfo *info) {
  buffer->stream.size = 0;
  buffer->stream.is_out_of_memory = false;
  return send_vkBeginCommandBuffer(buffer, info);
}

static VkResult vkEndCommandBuffer(VkCommandBuffer buffer) {
  VkResult result = send_vkEndCommandBuffer(buffer);
  flush_records(&buffer->stream);
  return result;
}
