// The shim is the library that the Vulkan loader opens. It passes each call to spvrun, which runs in a process of its
// own. It knows how arguments are laid out, and as little as it can of what they mean.
//
// It is compiled as this one file, and needs nothing but the C library. A function named after a command takes the
// place of the generated send_vkCommand, which it may call; after adding one, run the generator again.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// What types_gen.h takes from vk_platform.h and the window systems.
typedef uint32_t VkBool32, VkSampleMask, xcb_window_t, xcb_visualid_t;
typedef uint64_t VkDeviceSize, VkDeviceAddress;
typedef unsigned long Window, VisualID;
typedef struct xcb_connection_t xcb_connection_t;
typedef struct Display Display;
typedef void (*PFN_vkVoidFunction)(void);

#include "types_gen.h"

#include "wire.h"

#include "shim.h"

// Each file uses those above it.
#include "system.c"
#include "handles.c"
#include "server.c"
#include "stream.c"
#include "call.c"
#include "live.c"
#include "structs_gen.c"
#include "commands_gen.c"
#include "instance.c"
#include "device.c"
#include "memory.c"
#include "image.c"
#include "host_copy.c"
#include "sync.c"
#include "pools.c"
#include "private_data.c"
#include "templates.c"
#include "render_pass.c"
#include "x11.c"
#include "surface.c"
#include "swapchain.c"
