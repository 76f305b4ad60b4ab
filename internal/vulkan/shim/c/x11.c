// Showing a picture in an X window, over the program's own connection. The libraries are opened on first use, and
// the few of their types that are needed follow the X protocol.

typedef struct {
  unsigned sequence;
} Cookie;

typedef struct {
  uint8_t response_type, depth;
  uint16_t sequence;
  uint32_t length, root;
  int16_t x, y;
  uint16_t width, height;
} GeometryReply;

typedef struct {
  uint8_t response_type, pad;
  uint16_t sequence;
  uint32_t length;
  uint8_t present;
} ExtensionReply;

typedef struct {
  uint8_t response_type, shared_pixmaps;
  uint16_t sequence;
  uint32_t length;
  uint16_t major, minor;
} ShmVersionReply;

static struct {
  bool is_loaded, has_shm;
  uint32_t (*generate_id)(xcb_connection_t *);
  int (*flush)(xcb_connection_t *);
  int (*get_file_descriptor)(xcb_connection_t *);
  uint32_t (*get_maximum_request_length)(xcb_connection_t *);
  const ExtensionReply *(*get_extension_data)(xcb_connection_t *, void *extension);
  void (*discard_reply)(xcb_connection_t *, unsigned sequence);
  void *(*request_check)(xcb_connection_t *, Cookie);
  Cookie (*get_geometry)(xcb_connection_t *, uint32_t drawable);
  GeometryReply *(*get_geometry_reply)(xcb_connection_t *, Cookie, void **error);
  Cookie (*create_gc_checked)(xcb_connection_t *, uint32_t gc, uint32_t drawable, uint32_t mask, const void *values);
  Cookie (*free_gc_checked)(xcb_connection_t *, uint32_t gc);
  Cookie (*put_image_checked)(xcb_connection_t *, uint8_t format, uint32_t drawable, uint32_t gc, uint16_t width,
                              uint16_t height, int16_t x, int16_t y, uint8_t left_pad, uint8_t depth, uint32_t size,
                              const uint8_t *data);
  void *shm_id;
  Cookie (*shm_query_version)(xcb_connection_t *);
  ShmVersionReply *(*shm_query_version_reply)(xcb_connection_t *, Cookie, void **error);
  Cookie (*shm_attach_fd_checked)(xcb_connection_t *, uint32_t segment, int32_t file, uint8_t read_only);
  Cookie (*shm_detach_checked)(xcb_connection_t *, uint32_t segment);
  Cookie (*shm_put_image_checked)(xcb_connection_t *, uint32_t drawable, uint32_t gc, uint16_t total_width,
                                  uint16_t total_height, uint16_t source_x, uint16_t source_y, uint16_t width,
                                  uint16_t height, int16_t x, int16_t y, uint8_t depth, uint8_t format,
                                  uint8_t send_event, uint32_t segment, uint32_t offset);
} xcb;

#define LOAD(name) (xcb.name = dlsym(library, "xcb_" #name))

// The libraries stay open: a connection refers to them for as long as it lives.
static void load_xcb(void) {
  void *library = dlopen("libxcb.so.1", RTLD_NOW);
  xcb.is_loaded = library && LOAD(generate_id) && LOAD(flush) && LOAD(get_file_descriptor) &&
                  LOAD(get_maximum_request_length) && LOAD(get_extension_data) && LOAD(discard_reply) &&
                  LOAD(request_check) && LOAD(get_geometry) && LOAD(get_geometry_reply) && LOAD(create_gc_checked) &&
                  LOAD(free_gc_checked) && LOAD(put_image_checked);
  library = dlopen("libxcb-shm.so.0", RTLD_NOW);
  xcb.has_shm = library && LOAD(shm_id) && LOAD(shm_query_version) && LOAD(shm_query_version_reply) &&
                LOAD(shm_attach_fd_checked) && LOAD(shm_detach_checked) && LOAD(shm_put_image_checked);
}

static bool has_xcb(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_xcb);
  return xcb.is_loaded;
}

static xcb_connection_t *connection_of_display(Display *display) {
  void *library = dlopen("libX11-xcb.so.1", RTLD_NOW);
  xcb_connection_t *(*get_connection)(Display *) = library ? dlsym(library, "XGetXCBConnection") : NULL;
  return get_connection ? get_connection(display) : NULL;
}

// A Surface is a window, or has no connection and shows nothing.
typedef struct {
  xcb_connection_t *connection;
  xcb_window_t window;
} Surface;

// Waits for a window's size and depth. Returns false if the window has gone.
static bool receive_geometry(const Surface *surface, Cookie request, VkExtent2D *size, uint8_t *depth) {
  void *error = NULL;
  GeometryReply *reply = xcb.get_geometry_reply(surface->connection, request, &error);
  free(error);
  if (!reply) return false;
  *size = (VkExtent2D){reply->width, reply->height};
  *depth = reply->depth;
  free(reply);
  return true;
}

static bool measure_window(const Surface *surface, VkExtent2D *size, uint8_t *depth) {
  return receive_geometry(surface, xcb.get_geometry(surface->connection, surface->window), size, depth);
}

// A Canvas draws the pictures in a file to a window.
typedef struct {
  Surface surface;
  uint8_t depth;
  uint32_t gc;
  uint32_t segment;       // of MIT-SHM, through which the X server reads the file itself; or else
  const uint8_t *mapping; // from which the pixels are sent
  size_t size;
} Canvas;

// Errors must not reach the program's queue of events: Xlib would end the program over one.
static void ignore(const Canvas *canvas, Cookie request) {
  xcb.discard_reply(canvas->surface.connection, request.sequence);
}

static bool can_share_files(xcb_connection_t *x) {
  struct sockaddr_storage address;
  socklen_t size = sizeof address;
  if (!xcb.has_shm || getsockname(xcb.get_file_descriptor(x), (struct sockaddr *)&address, &size) != 0) return false;
  const ExtensionReply *extension = xcb.get_extension_data(x, xcb.shm_id);
  if (address.ss_family != AF_UNIX || !extension || !extension->present) return false;
  void *error = NULL;
  ShmVersionReply *version = xcb.shm_query_version_reply(x, xcb.shm_query_version(x), &error);
  bool takes_files = version && (version->major > 1 || version->minor >= 2);
  free(error);
  free(version);
  return takes_files;
}

static uint32_t share_file(xcb_connection_t *x, int file) {
  int copy = can_share_files(x) ? fcntl(file, F_DUPFD_CLOEXEC, 0) : -1; // xcb closes it
  if (copy < 0) return 0;
  uint32_t segment = xcb.generate_id(x);
  void *error = xcb.request_check(x, xcb.shm_attach_fd_checked(x, segment, copy, true));
  if (error) segment = 0;
  free(error);
  return segment;
}

static VkResult open_canvas(Canvas *canvas, const Surface *surface, int file, size_t size) {
  xcb_connection_t *x = surface->connection;
  *canvas = (Canvas){.surface = *surface, .size = size};
  if (!measure_window(surface, &(VkExtent2D){0}, &canvas->depth)) return VK_ERROR_SURFACE_LOST_KHR;
  canvas->gc = xcb.generate_id(x);
  ignore(canvas, xcb.create_gc_checked(x, canvas->gc, surface->window, 0, NULL));
  if (size <= UINT32_MAX) canvas->segment = share_file(x, file);
  if (!canvas->segment) canvas->mapping = map(file, 0, size);
  return canvas->segment || canvas->mapping ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void close_canvas(Canvas *canvas) {
  xcb_connection_t *x = canvas->surface.connection;
  if (canvas->mapping) munmap((void *)canvas->mapping, canvas->size);
  if (canvas->segment) ignore(canvas, xcb.shm_detach_checked(x, canvas->segment));
  if (canvas->gc) ignore(canvas, xcb.free_gc_checked(x, canvas->gc));
  if (x) xcb.flush(x);
}

enum { Z_PIXMAP = 2, PIXEL_SIZE = 4 };

static void send_pixels(const Canvas *canvas, const uint8_t *pixels, size_t pitch, VkExtent2D size) {
  enum { REQUEST_HEADER_WORDS = 8 };
  xcb_connection_t *x = canvas->surface.connection;
  uint32_t most_rows = (xcb.get_maximum_request_length(x) - REQUEST_HEADER_WORDS) / size.width;
  if (pitch != size.width * PIXEL_SIZE || most_rows == 0) most_rows = 1;
  for (uint32_t y = 0; y < size.height; y += most_rows) {
    uint32_t rows = MIN(most_rows, size.height - y);
    ignore(canvas, xcb.put_image_checked(x, Z_PIXMAP, canvas->surface.window, canvas->gc, size.width, rows, 0, y, 0,
                                         canvas->depth, rows * size.width * PIXEL_SIZE, pixels + y * pitch));
  }
}

// Draws a picture, and asks for the window's size. When that has come, the X server is done with the pixels.
static Cookie draw(const Canvas *canvas, size_t offset, size_t pitch, VkExtent2D size) {
  xcb_connection_t *x = canvas->surface.connection;
  if (canvas->segment) {
    ignore(canvas, xcb.shm_put_image_checked(x, canvas->surface.window, canvas->gc, pitch / PIXEL_SIZE, size.height, 0,
                                             0, size.width, size.height, 0, 0, canvas->depth, Z_PIXMAP, false,
                                             canvas->segment, offset));
  } else {
    send_pixels(canvas, canvas->mapping + offset, pitch, size);
  }
  Cookie request = xcb.get_geometry(x, canvas->surface.window);
  xcb.flush(x);
  return request;
}
