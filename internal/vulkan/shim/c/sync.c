// Fences, timeline semaphores, events and a queue's progress are shared words, which need no round trip.

// A short submission ends sooner than a sleeping thread could wake. To spin for longer would take a core from it.
enum { WORK_PATIENCE = 30 * MICROSECOND };

// Words that are to reach some values.
typedef struct {
  const char *command;
  uint32_t count;
  const uint64_t *handles;
  const uint64_t *values; // NULL means 1 for each
  bool needs_all;
} Goal;

static bool is_reached(Connection *c, const Goal *goal) {
  uint32_t reached = 0;
  for (uint32_t i = 0; i < goal->count; i++) {
    reached += *word_of(c, goal->handles[i]) >= (goal->values ? goal->values[i] : 1);
  }
  return reached == goal->count || (reached > 0 && !goal->needs_all);
}

static bool is_busy(VkDevice device) {
  for (VkQueue queue = device->queues; queue < device->queues + device->queue_count; queue++) {
    if (*word_of(device->base.connection, queue->base.handle) < queue->submissions) return true;
  }
  return false;
}

// A thread that asks about the same thing over and over, and sends nothing, is only waiting, and takes a core from
// the work that it waits for. Returns how long it should sleep, unless something finishes.
static uint64_t polling_delay(VkDevice device, uint64_t handle, uint64_t time) {
  enum { LONGEST_GAP = 100 * MICROSECOND, FREE_POLLS = 4, STEP = 100 * MICROSECOND, LONGEST_DELAY = 5 * STEP };
  static _Thread_local struct {
    uint64_t handle, expected_by, count;
    uint32_t sent;
  } poll;
  uint32_t sent = device->base.connection->shared->commands.written.value;
  bool is_repeat = poll.handle == handle && poll.sent == sent && time < poll.expected_by && is_busy(device);
  poll.count = is_repeat ? poll.count + 1 : 0;
  uint64_t delay = poll.count > FREE_POLLS ? MIN((poll.count - FREE_POLLS) * STEP, LONGEST_DELAY) : 0;
  poll.handle = handle;
  poll.sent = sent;
  poll.expected_by = time + LONGEST_GAP + 2 * delay + (delay ? LONGEST_GAP : 0); // a sleep overruns
  return delay;
}

static VkResult await_goal(VkDevice device, const Goal *goal, uint64_t timeout) {
  Connection *c = device->base.connection;
  for (uint32_t i = 0; i < goal->count; i++) {
    if (!is_alive(c, goal->handles[i])) return refuse(&device->base, goal->command, ": a handle is null or destroyed");
  }
  Signal *progress = &c->shared->progress;
  for (uint64_t start = now(), waited = 0;; waited = now() - start) {
    uint32_t seen = progress->value;
    if (is_lost(device)) return VK_ERROR_DEVICE_LOST;
    if (is_reached(c, goal)) return VK_SUCCESS;
    if (timeout == 0) timeout = polling_delay(device, goal->handles[0], start);
    if (waited >= timeout) return VK_TIMEOUT;
    bool is_worth_spinning = waited < WORK_PATIENCE && timeout >= MILLISECOND;
    if (is_worth_spinning && spin_on(progress, seen, WORK_PATIENCE - waited)) continue;
    sleep_on(progress, seen, MIN(timeout - waited, CHECK_INTERVAL));
  }
}

// Sets a word, and wakes the threads that may be waiting for it.
static void set_word(VkDevice device, uint64_t handle, uint64_t value) {
  Connection *c = device->base.connection;
  *word_of(c, handle) = value;
  c->shared->progress.value++;
  wake(&c->shared->progress);
}

static VkResult reset_words(VkDevice device, const char *command, uint32_t count, const uint64_t *handles) {
  Connection *c = device->base.connection;
  for (uint32_t i = 0; i < count; i++) {
    if (!is_alive(c, handles[i])) return refuse(&device->base, command, ": a handle is null or destroyed");
    *word_of(c, handles[i]) = 0;
  }
  return VK_SUCCESS;
}

static VkResult vkCreateFence(VkDevice device, const VkFenceCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkFence *fence) {
  VkResult result = send_vkCreateFence(device, info, allocator, fence);
  if (result == VK_SUCCESS && info && info->flags & VK_FENCE_CREATE_SIGNALED_BIT) set_word(device, *fence, 1);
  return result;
}

static VkResult vkResetFences(VkDevice device, uint32_t count, const VkFence *fences) {
  return reset_words(device, "vkResetFences", count, fences);
}

static VkResult vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                                uint64_t timeout) {
  return await_goal(device, &(Goal){"vkWaitForFences", count, fences, NULL, all}, timeout);
}

static VkResult vkGetFenceStatus(VkDevice device, VkFence fence) {
  VkResult result = await_goal(device, &(Goal){"vkGetFenceStatus", 1, &fence, NULL, true}, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

static VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkSemaphore *semaphore) {
  VkResult result = send_vkCreateSemaphore(device, info, allocator, semaphore);
  const VkSemaphoreTypeCreateInfo *type = find_link((const Link *)info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  if (result == VK_SUCCESS && type) *word_of(device->base.connection, *semaphore) = type->initialValue;
  return result;
}

static VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
  // To read the same value again is to poll for the next.
  static _Thread_local uint64_t next_value;
  _Atomic uint64_t *word = word_of(device->base.connection, semaphore);
  uint64_t wanted = *word + 1 == next_value ? next_value : 0;
  VkResult result = await_goal(device, &(Goal){"vkGetSemaphoreCounterValue", 1, &semaphore, &wanted, true}, 0);
  *value = *word;
  next_value = *value + 1;
  return result == VK_TIMEOUT ? VK_SUCCESS : result;
}

static VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
  bool all = !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT);
  Goal goal = {"vkWaitSemaphores", info->semaphoreCount, info->pSemaphores, info->pValues, all};
  return await_goal(device, &goal, timeout);
}

static VkResult vkSignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info) {
  if (info && is_alive(device->base.connection, info->semaphore)) set_word(device, info->semaphore, info->value);
  return send_vkSignalSemaphore(device, info);
}

static VkResult vkSetEvent(VkDevice device, VkEvent event) {
  if (is_alive(device->base.connection, event)) set_word(device, event, 1);
  return send_vkSetEvent(device, event);
}

static VkResult vkResetEvent(VkDevice device, VkEvent event) { return reset_words(device, "vkResetEvent", 1, &event); }

static VkResult vkGetEventStatus(VkDevice device, VkEvent event) {
  VkResult result = await_goal(device, &(Goal){"vkGetEventStatus", 1, &event, NULL, true}, 0);
  return result == VK_SUCCESS ? VK_EVENT_SET : result == VK_TIMEOUT ? VK_EVENT_RESET : result;
}

static VkResult count_submission(VkQueue queue) {
  queue->submissions++;
  return is_lost(queue->base.device) ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

static VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
  send_vkQueueSubmit(queue, count, submits, fence);
  return count_submission(queue);
}

static VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence) {
  send_vkQueueSubmit2(queue, count, submits, fence);
  return count_submission(queue);
}

static VkResult await_queue(VkQueue queue) {
  Goal goal = {"vkQueueWaitIdle", 1, &queue->base.handle, &(uint64_t){queue->submissions}, true};
  return await_goal(queue->base.device, &goal, UINT64_MAX);
}

// A call that has broken the rules since the last submission shows here, too.
static VkResult vkQueueWaitIdle(VkQueue queue) {
  Connection *c = queue->base.connection;
  pthread_mutex_lock(&c->writing);
  bool is_behind = c->unannounced > 0;
  pthread_mutex_unlock(&c->writing);
  if (is_behind) catch_up(&queue->base);
  return await_queue(queue);
}

static VkResult vkDeviceWaitIdle(VkDevice device) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < device->queue_count && result == VK_SUCCESS; i++) {
    result = vkQueueWaitIdle(&device->queues[i]);
  }
  return result;
}
