// The shim chooses handles, so that creating an object needs no answer. A handle is the number of its slot, and above
// that a count of all handles so far: none is used twice, and one that the program makes up is simply not found.

static Slot *slot_of(Connection *c, uint64_t handle) { return &c->slots[handle % MAX_HANDLES]; }

// Returns the word that the server shares for a handle.
static _Atomic uint64_t *word_of(Connection *c, uint64_t handle) { return &c->shared->words[handle % MAX_HANDLES]; }

static bool is_alive(Connection *c, uint64_t handle) { return handle && slot_of(c, handle)->handle == handle; }

// Returns what the shim remembers about an object, or NULL if the handle is not of that kind.
static void *record_of(Connection *c, uint64_t handle, RecordKind kind) {
  return is_alive(c, handle) && slot_of(c, handle)->kind == kind ? slot_of(c, handle)->record : NULL;
}

// Gives a handle a record from malloc, which ends with it.
static void attach(Connection *c, uint64_t handle, RecordKind kind, void *record) {
  slot_of(c, handle)->kind = kind;
  slot_of(c, handle)->record = record;
}

static void free_record(Slot *slot) {
  if (slot->kind == COMMAND_BUFFER) free(((VkCommandBuffer)slot->record)->stream.bytes);
  if (slot->kind == POOL) free(((Pool *)slot->record)->members);
  if (slot->kind == MEMORY) {
    Memory *memory = slot->record;
    if (memory->mapping) munmap(memory->mapping, memory->size);
  }
  while (slot->private_values) {
    PrivateValue *value = slot->private_values;
    slot->private_values = value->next;
    free(value);
  }
  free(slot->record);
  slot->kind = NOTHING;
  slot->record = NULL;
}

// Call it only when the server has been sent the object's end, since the slot's next owner must come after that.
static void release_handle(Connection *c, uint64_t handle) {
  if (!is_alive(c, handle)) return;
  Slot *slot = slot_of(c, handle);
  free_record(slot);
  pthread_mutex_lock(&c->naming);
  slot->handle = 0;
  slot->link = c->first_free_slot;
  c->first_free_slot = handle % MAX_HANDLES;
  pthread_mutex_unlock(&c->naming);
}

// Returns 0 when all are in use. Slot 0 is never used.
static uint64_t new_handle(Connection *c) {
  uint64_t handle = 0;
  pthread_mutex_lock(&c->naming);
  uint32_t index = c->first_free_slot;
  if (index) {
    c->first_free_slot = c->slots[index].link;
  } else if (c->used_slots < MAX_HANDLES - 1) {
    index = ++c->used_slots;
  }
  if (index) {
    handle = ++c->generation * MAX_HANDLES + index;
    atomic_store_explicit(&c->slots[index].handle, handle, memory_order_relaxed);
    atomic_store_explicit(word_of(c, handle), 0, memory_order_relaxed);
  }
  pthread_mutex_unlock(&c->naming);
  return handle;
}

// Makes all or none.
OUT_OF_LINE static bool new_handles(Connection *c, uint64_t *handles, size_t count) {
  for (size_t i = 0; i < count; i++) {
    handles[i] = new_handle(c);
    if (handles[i]) continue;
    while (i > 0) release_handle(c, handles[--i]);
    memset(handles, 0, count * sizeof *handles);
    return false;
  }
  return true;
}

static bool start_dispatchable(Dispatchable *object, Connection *c, VkDevice device) {
  enum { ICD_LOADER_MAGIC = 0x01CDC0DE };
  *object = (Dispatchable){ICD_LOADER_MAGIC, c, new_handle(c), device};
  return object->handle != 0;
}
