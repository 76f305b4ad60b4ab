// The shim's own types.

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define EXPORT __attribute__((visibility("default")))
#define OUT_OF_LINE __attribute__((noinline))

// What the shim remembers about an object. For most, nothing.
typedef enum { NOTHING, COMMAND_BUFFER, MEMORY, POOL, RENDER_PASS, SURFACE, SWAPCHAIN, TEMPLATE } RecordKind;

typedef struct PrivateValue {
  struct PrivateValue *next;
  VkPrivateDataSlot key;
  uint64_t data;
} PrivateValue;

typedef struct {
  _Atomic uint64_t handle;
  void *record;
  PrivateValue *private_values;
  RecordKind kind;
  uint32_t link; // the next free slot, or the object's place in its pool
} Slot;

// An answer that never changes: the question's bytes, and then the answer's.
typedef struct {
  uint32_t question_size, answer_size;
  VkResult result;
  uint8_t bytes[];
} Answer;

// A Connection is a server, which the instances of a process share.
typedef struct {
  Shared *shared;
  int file, socket;
  pid_t server;
  int instances;

  _Atomic bool is_gone;
  _Atomic bool is_inherited; // through fork, and that has not been reported yet
  _Atomic uint64_t next_check;
  pthread_mutex_t checking;
  char last_words[400];

  pthread_mutex_t writing;
  size_t unannounced;         // bytes written since the server was last woken
  _Atomic uint32_t busy_pipes;

  pthread_mutex_t naming;
  Slot *slots;
  uint32_t used_slots, first_free_slot;
  uint64_t generation;

  pthread_mutex_t remembering;
  Answer *answers[2048];
} Connection;

// The start of every object that the program holds by pointer.
typedef struct {
  uintptr_t loader_data;
  Connection *connection;
  uint64_t handle;
  VkDevice device;
} Dispatchable;

// Which pointers of a graphics pipeline's description are safe to follow.
typedef struct {
  bool stages, vertex_input, input_assembly, tessellation, viewport, viewports, scissors, rasterization;
  bool multisample, sample_mask, depth_stencil, color_blend, blend_attachments, color_formats;
} LivePipelineState;

// A Stream holds messages on their way to the server.
typedef struct {
  uint8_t *bytes;
  size_t size, capacity;
  bool is_on_heap;

  Connection *connection;
  const Dispatchable *sender;
  size_t message_start;
  uint16_t op;
  const char *null_pointer; // the name of one that the message needs
  bool is_out_of_memory;

  bool is_secondary;
  LivePipelineState pipeline;
} Stream;

// A Reply gives zeros after its end, and so when the server has gone.
typedef struct {
  const uint8_t *at, *end;
  VkResult result;
} Reply;

typedef struct {
  Stream stream;
  Reply reply;
  uint8_t first_bytes[1024];
} Call;

typedef struct Link {
  VkStructureType sType;
  struct Link *pNext;
} Link;

struct VkPhysicalDevice_T {
  Dispatchable base;
  VkInstance instance;
};

struct VkInstance_T {
  Dispatchable base;
  struct VkPhysicalDevice_T physical_device;
  uint32_t api_version;
  char *extensions; // each name has a space before and after it
};

struct VkQueue_T {
  Dispatchable base;
  VkDeviceQueueInfo2 info;
  _Atomic uint64_t submissions;
};

struct VkDevice_T {
  Dispatchable base;
  uint32_t api_version;
  char *extensions; // the instance's too
  uint32_t queue_count;
  struct VkQueue_T queues[];
};

struct VkCommandBuffer_T {
  Dispatchable base;
  Stream stream;
};

typedef struct {
  size_t size;
  void *mapping;
} Memory;

// The command buffers or descriptor sets that end with their pool.
typedef struct {
  uint64_t *members;
  uint32_t count, capacity, limit;
} Pool;

typedef struct {
  uint32_t subpass_count;
  struct {
    bool has_color, has_depth_stencil;
  } subpasses[];
} RenderPass;

typedef enum { GLOBAL_LEVEL, INSTANCE_LEVEL, PHYSICAL_DEVICE_LEVEL, DEVICE_LEVEL } Level;

enum { NO_VERSION = 255 };

typedef struct {
  const char *name;
  PFN_vkVoidFunction function;
  uint8_t level;
  uint8_t minor_version;  // of the Vulkan that has it
  const char *extensions; // that have it, between spaces
} EntryPoint;

// Generated.
static bool put_link(Stream *s, const void *link);
static void get_link(Reply *r, void *link);
