// Writing arguments and reading outputs, in the form that package vk describes.

// No call has arguments this large, but a wild count may say so.
enum { MAX_MESSAGE = 1 << 30 };

OUT_OF_LINE static bool grow(Stream *s, size_t more) {
  size_t capacity = 2 * s->size + more + 1024;
  uint8_t *bytes = NULL;
  if (more < MAX_MESSAGE && s->size < MAX_MESSAGE) bytes = realloc(s->is_on_heap ? s->bytes : NULL, capacity);
  if (!bytes) {
    s->is_out_of_memory = true;
    return false;
  }
  if (!s->is_on_heap && s->size) memcpy(bytes, s->bytes, s->size);
  s->bytes = bytes;
  s->capacity = capacity;
  s->is_on_heap = true;
  return true;
}

static inline void append(Stream *s, const void *bytes, size_t size) {
  if (size > s->capacity - s->size && !grow(s, size)) return;
  memcpy(s->bytes + s->size, bytes, size);
  s->size += size;
}

// These have thousands of callers, which compile several times faster if they are not inlined.
OUT_OF_LINE static void put(Stream *s, const void *bytes, size_t size) { append(s, bytes, size); }
OUT_OF_LINE static void put4(Stream *s, const void *bytes) { append(s, bytes, 4); }
OUT_OF_LINE static void put8(Stream *s, const void *bytes) { append(s, bytes, 8); }

static void put_word(Stream *s, uint32_t word) { put4(s, &word); }

OUT_OF_LINE static void put_dispatchable(Stream *s, const void *object) {
  uint64_t handle = object ? ((const Dispatchable *)object)->handle : 0;
  append(s, &handle, sizeof handle);
}

static bool is_given(Stream *s, const void *pointer, const char *name) {
  if (!pointer && name) s->null_pointer = name;
  return pointer != NULL;
}

// Puts the number of elements that follow, and returns it. The name is NULL if the array may be.
OUT_OF_LINE static size_t put_count(Stream *s, const void *array, size_t count, const char *name) {
  if (count > MAX_MESSAGE && array) s->is_out_of_memory = true;
  if (count == 0 || !is_given(s, array, name) || s->is_out_of_memory) count = 0;
  put_word(s, count);
  return count;
}

OUT_OF_LINE static void put_array(Stream *s, const void *array, size_t count, size_t size, const char *name) {
  count = put_count(s, array, count, name);
  if (count) append(s, array, count * size);
}

static void put_text(Stream *s, const char *text) { put_array(s, text, text ? strlen(text) : 0, 1, NULL); }

// Structs that the protocol does not carry are left out, as Vulkan asks.
OUT_OF_LINE static void put_chain(Stream *s, const Link *link) {
  for (; link && !s->is_out_of_memory; link = link->pNext) {
    size_t start = s->size;
    uint32_t head[2] = {link->sType};
    append(s, head, sizeof head);
    if (!put_link(s, link) || s->is_out_of_memory) {
      s->size = start;
      continue;
    }
    head[1] = s->size - start - sizeof head;
    memcpy(s->bytes + start, head, sizeof head);
  }
  put_word(s, 0);
}

static const void *find_link(const Link *link, VkStructureType type) {
  while (link && link->sType != type) link = link->pNext;
  return link;
}

// Splits the next bytes off a reply.
static Reply take(Reply *r, size_t size) {
  Reply part = {r->at, r->at + MIN(size, (size_t)(r->end - r->at)), VK_SUCCESS};
  r->at = part.end;
  return part;
}

OUT_OF_LINE static void get(Reply *r, void *bytes, size_t size) {
  Reply part = take(r, size);
  size_t present = part.end - part.at;
  if (present) memcpy(bytes, part.at, present);
  if (present < size) memset((uint8_t *)bytes + present, 0, size - present);
}

static uint32_t get_word(Reply *r) {
  uint32_t word;
  get(r, &word, sizeof word);
  return word;
}

OUT_OF_LINE static void get_text(Reply *r, char *text, size_t capacity) {
  Reply part = take(r, get_word(r));
  get(&part, text, capacity - 1);
  text[capacity - 1] = 0;
}

static void get_array(Reply *r, void *array, size_t capacity, size_t size) {
  size_t count = get_word(r);
  Reply part = take(r, count * size);
  get(&part, array, MIN(count, capacity) * size);
}

// Answers a question for a list of some length, and returns how many elements to write.
static uint32_t fit_list(const void *array, uint32_t *count, uint32_t length, VkResult *result) {
  if (array && *count < length && *result == VK_SUCCESS) *result = VK_INCOMPLETE;
  *count = array ? MIN(*count, length) : length;
  return array ? *count : 0;
}

// Reads a list, of which the program may have room for only a part. The statement reads one element.
#define GET_LIST(r, Type, array, count, statement)                   \
  do {                                                               \
    uint32_t length = get_word(r);                                   \
    uint32_t room = fit_list(array, count, length, &r->result);      \
    for (uint32_t i = 0; i < length; i++) {                          \
      Type spare = {0}, *element = i < room ? &(array)[i] : &spare;  \
      statement;                                                     \
    }                                                                \
  } while (0)

// Reads data that is of use only if it is whole.
static void get_blob(Reply *r, void *data, size_t *size) {
  size_t length = get_word(r);
  Reply part = take(r, length);
  if (data && *size < length) {
    r->result = VK_INCOMPLETE;
    length = 0;
  }
  if (data) get(&part, data, length);
  *size = length;
}

// The server sends every struct that it knows. This fills those that the program has asked for.
OUT_OF_LINE static void get_chain(Reply *r, void *chain) {
  for (uint32_t type = get_word(r); type; type = get_word(r)) {
    Reply fields = take(r, get_word(r));
    void *link = (void *)find_link(chain, type);
    if (link) get_link(&fields, link);
  }
}
