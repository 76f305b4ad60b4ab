// Sending messages through the pipes, and waiting for answers.

typedef enum { LAZY, URGENT } Urgency;

enum {
  // Waking the server costs more than many commands, so it sleeps until this much has come.
  WORTH_WAKING = 16 << 10,
  // Most answers come sooner than a sleeping thread could wake.
  ANSWER_PATIENCE = 60 * MICROSECOND,
};

// Waits for the server to move a counter, and returns false if it has gone.
static bool await_server(Connection *c, Signal *signal, uint32_t old) {
  while (signal->value == old) {
    if (is_gone(c)) return false;
    sleep_on(signal, old, CHECK_INTERVAL);
  }
  return true;
}

static void write_commands(Connection *c, const uint8_t *bytes, size_t size, Urgency urgency) {
  if (c->is_gone) return;
  PipeHeader *pipe = &c->shared->commands;
  pthread_mutex_lock(&c->writing);
  c->unannounced += size;
  while (size > 0) {
    uint32_t written = pipe->written.value, consumed = pipe->consumed.value, at = written % COMMAND_CAPACITY;
    size_t piece = MIN(size, MIN(COMMAND_CAPACITY - (written - consumed), COMMAND_CAPACITY - at));
    if (piece == 0) {
      wake(&pipe->written);
      if (!await_server(c, &pipe->consumed, consumed)) break;
    }
    memcpy(c->shared->command_ring + at, bytes, piece);
    pipe->written.value = written + piece;
    bytes += piece;
    size -= piece;
  }
  bool wakes = urgency == URGENT || c->unannounced >= WORTH_WAKING;
  if (wakes) c->unannounced = 0;
  pthread_mutex_unlock(&c->writing);
  if (!wakes) return;
  pipe->written.cpu = sched_getcpu();
  wake(&pipe->written);
}

// Reads from a pipe for replies. With nowhere to put the bytes, it skips them.
static bool read_reply(Connection *c, int number, uint8_t *bytes, size_t size) {
  PipeHeader *pipe = &c->shared->replies[number];
  while (size > 0) {
    uint32_t consumed = pipe->consumed.value, at = consumed % REPLY_CAPACITY;
    if (c->is_gone && is_gone(c)) return false; // the call tells a forked child why
    if (!spin_on(&pipe->written, consumed, ANSWER_PATIENCE) && !await_server(c, &pipe->written, consumed)) return false;
    size_t piece = MIN(size, MIN(pipe->written.value - consumed, REPLY_CAPACITY - at));
    if (bytes) {
      memcpy(bytes, c->shared->reply_rings[number] + at, piece);
      bytes += piece;
    }
    size -= piece;
    pipe->consumed.value = consumed + piece;
    wake(&pipe->consumed);
  }
  return true;
}

static int take_reply_pipe(Connection *c) {
  for (;;) {
    uint32_t busy = c->busy_pipes;
    if (busy == UINT32_MAX) {
      usleep(100);
      continue;
    }
    int number = __builtin_ctz(~busy);
    if (atomic_compare_exchange_weak(&c->busy_pipes, &busy, busy | 1u << number)) return number;
  }
}

static inline void begin_message(Stream *s, uint16_t op) {
  s->message_start = s->size;
  s->op = op;
  append(s, &(MessageHeader){0}, sizeof(MessageHeader));
}

// Replaces a message by one that tells the server how the call has broken the rules.
static void complain(Stream *s, const char *subject, const char *fault) {
  uint32_t op = s->op;
  s->size = s->message_start;
  s->null_pointer = NULL;
  s->is_out_of_memory = false;
  begin_message(s, COMPLAINT_OP);
  put_dispatchable(s, s->sender);
  put_word(s, op);
  put(s, subject, strlen(subject));
  put(s, fault, strlen(fault));
}

// Fills in the header of the last message. It fails only when there is no memory for a complaint.
static inline bool end_message(Stream *s, int reply_pipe) {
  if (s->is_out_of_memory) complain(s, "its arguments", " do not fit in memory");
  if (s->null_pointer) complain(s, s->null_pointer, " is null");
  if (s->is_out_of_memory) {
    s->size = s->message_start;
    return false;
  }
  MessageHeader header = {.size = s->size - s->message_start - sizeof header, .op = s->op, .reply_pipe = reply_pipe};
  memcpy(s->bytes + s->message_start, &header, sizeof header);
  return true;
}

OUT_OF_LINE static Stream *begin_call(Call *call, const Dispatchable *sender, uint16_t op) {
  call->stream = (Stream){.bytes = call->first_bytes, .capacity = sizeof call->first_bytes};
  call->stream.connection = sender->connection;
  call->stream.sender = sender;
  call->reply = (Reply){NULL, NULL, VK_SUCCESS};
  begin_message(&call->stream, op);
  return &call->stream;
}

// Sends a call that needs no answer.
OUT_OF_LINE static void post(Call *call, Urgency urgency) {
  Stream *s = &call->stream;
  end_message(s, 0);
  write_commands(s->connection, s->bytes, s->size, s->op == COMPLAINT_OP ? URGENT : urgency);
}

// Makes room for a reply behind the request, or returns NULL.
static uint8_t *reply_room(Call *call, size_t size, VkResult result) {
  Stream *s = &call->stream;
  if (size > s->capacity - s->size && !grow(s, size)) {
    call->reply = (Reply){NULL, NULL, VK_ERROR_OUT_OF_HOST_MEMORY};
    return NULL;
  }
  call->reply = (Reply){s->bytes + s->size, s->bytes + s->size + size, result};
  return s->bytes + s->size;
}

// Sends a call, and waits for its answer.
OUT_OF_LINE static Reply *ask(Call *call) {
  Stream *s = &call->stream;
  Connection *c = s->connection;
  int pipe = take_reply_pipe(c);
  end_message(s, pipe + 1);
  write_commands(c, s->bytes, s->size, URGENT);
  MessageHeader header;
  bool is_answered = read_reply(c, pipe, (uint8_t *)&header, sizeof header) &&
                     read_reply(c, pipe, reply_room(call, header.size, header.result), header.size);
  if (!is_answered) call->reply = (Reply){NULL, NULL, VK_ERROR_DEVICE_LOST};
  c->busy_pipes &= ~(1u << pipe);
  return &call->reply;
}

static Answer **answer_place(Connection *c, const uint8_t *question, size_t size) {
  uint64_t hash = 0;
  for (size_t i = 0; i < size; i += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, question + i, MIN(sizeof word, size - i));
    hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
  }
  return &c->answers[(hash >> 32) % COUNT(c->answers)];
}

// Like ask, but does not ask the same question again.
OUT_OF_LINE static Reply *ask_once(Call *call) {
  Stream *s = &call->stream;
  Connection *c = s->connection;
  if (s->is_out_of_memory || s->null_pointer) return ask(call);
  end_message(s, 0);
  size_t size = s->size;
  Answer **place = answer_place(c, s->bytes, size);

  pthread_mutex_lock(&c->remembering);
  Answer *known = *place;
  bool is_known = known && known->question_size == size && memcmp(known->bytes, s->bytes, size) == 0;
  uint8_t *room = is_known ? reply_room(call, known->answer_size, known->result) : NULL;
  if (room) memcpy(room, known->bytes + size, known->answer_size);
  pthread_mutex_unlock(&c->remembering);
  if (is_known) return &call->reply;

  Reply *r = ask(call);
  size_t answer_size = r->end - r->at;
  bool is_lasting = r->result == VK_SUCCESS || r->result == VK_ERROR_FORMAT_NOT_SUPPORTED;
  Answer *answer = is_lasting ? malloc(sizeof *answer + size + answer_size) : NULL;
  if (!answer) return r;
  end_message(s, 0);
  *answer = (Answer){size, answer_size, r->result};
  memcpy(answer->bytes, s->bytes, size + answer_size);
  pthread_mutex_lock(&c->remembering);
  free(*place);
  *place = answer;
  pthread_mutex_unlock(&c->remembering);
  return r;
}

OUT_OF_LINE static VkResult end_call(Call *call) {
  if (call->stream.is_on_heap) free(call->stream.bytes);
  return call->reply.result;
}

static void withdraw_handle(Call *call, uint64_t *handle) {
  release_handle(call->stream.connection, *handle);
  *handle = 0;
}

// Reads which of a call's new handles stand for objects, and withdraws the others.
static void get_created(Call *call, uint64_t *handles, size_t count) {
  get_word(&call->reply);
  for (size_t i = 0; i < count; i++) {
    uint64_t created;
    get(&call->reply, &created, sizeof created);
    if (created != handles[i] || call->reply.result == VK_ERROR_DEVICE_LOST) withdraw_handle(call, &handles[i]);
  }
}

// Loses the device over a call that the shim answers by itself.
static VkResult refuse(const Dispatchable *sender, const char *command, const char *fault) {
  Call call;
  Stream *s = begin_call(&call, sender, COMPLAINT_OP);
  complain(s, command, fault);
  ask(&call);
  return end_call(&call);
}

// Waits until the server has dealt with all calls so far.
static void catch_up(const Dispatchable *sender) {
  Call call;
  begin_call(&call, sender, PING_OP);
  ask(&call);
  end_call(&call);
}

// A command buffer has a stream of its own, so recording takes a lock only to pass on a large piece.

OUT_OF_LINE static Stream *begin_record(VkCommandBuffer buffer, uint16_t op) {
  Stream *s = &buffer->stream;
  begin_message(s, op);
  append(s, &buffer->base.handle, sizeof buffer->base.handle);
  return s;
}

static void flush_records(Stream *s) {
  write_commands(s->connection, s->bytes, s->size, LAZY);
  s->size = 0;
}

// When memory runs out, the stream stays marked until recording begins again.
OUT_OF_LINE static VkResult end_record(Stream *s) {
  if (!end_message(s, 0)) return VK_ERROR_OUT_OF_HOST_MEMORY;
  if (s->size >= WORTH_WAKING) flush_records(s);
  return VK_SUCCESS;
}
