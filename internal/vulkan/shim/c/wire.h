// The memory that the shim shares with the server. Package wire is the other end, and explains it.

enum {
  MAX_HANDLES = 1 << 22,
  REPLY_PIPES = 32,
  COMMAND_CAPACITY = 1 << 19,
  REPLY_CAPACITY = 1 << 15,
};

// The descriptors that the server starts with.
enum { FILE_DESCRIPTOR = 3, SOCKET_DESCRIPTOR = 4, LOG_DESCRIPTOR = 5 };

// Messages that are not Vulkan's commands.
enum { BLOCK_WORD_OP = 0xfffd, PING_OP = 0xfffe, COMPLAINT_OP = 0xffff };

// A counter that the other side can sleep on.
typedef struct {
  _Alignas(64) _Atomic uint32_t value;
  _Atomic uint32_t sleepers;
  _Atomic uint32_t cpu; // on which it was last moved
} Signal;

typedef struct {
  Signal written, consumed;
} PipeHeader;

typedef struct {
  Signal progress;
  _Alignas(128) PipeHeader commands;
  PipeHeader replies[REPLY_PIPES];
  _Alignas(1 << 16) uint8_t command_ring[COMMAND_CAPACITY];
  uint8_t reply_rings[REPLY_PIPES][REPLY_CAPACITY];
  _Atomic uint64_t words[MAX_HANDLES];
} Shared;

typedef struct {
  uint32_t size; // of what follows
  union {
    struct {
      uint16_t op, reply_pipe; // counted from 1
    };
    VkResult result;
  };
} MessageHeader;
