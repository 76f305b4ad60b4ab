// What the shim needs of Linux: time, sleeping, files in memory, and starting a process.

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

// Writes one line to standard error, without touching the program's stdio.
__attribute__((format(printf, 1, 2))) static void say(const char *format, ...) {
  char line[1024] = "spvrun: ";
  size_t size = strlen(line);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line + size, sizeof line - size - 1, format, arguments);
  va_end(arguments);
  size = strlen(line);
  line[size++] = '\n';
  if (write(STDERR_FILENO, line, size) < 0) return; // there is nowhere else to complain
}

enum { FUTEX_OP_WAIT = 0, FUTEX_OP_WAKE = 1 };

static void wake(Signal *signal) {
  if (signal->sleepers) syscall(SYS_futex, &signal->value, FUTEX_OP_WAKE, INT_MAX);
}

// Returns when the value is no longer old, or the time is up, or a signal has come.
static void sleep_on(Signal *signal, uint32_t old, uint64_t duration) {
  struct timespec limit = {duration / SECOND, duration % SECOND};
  signal->sleepers++;
  syscall(SYS_futex, &signal->value, FUTEX_OP_WAIT, old, &limit);
  signal->sleepers--;
}

// Waits without sleeping, and reports whether the value has changed. It gives up at once if the other side shares
// this CPU, as on a busy machine, and so could not run meanwhile.
static bool spin_on(Signal *signal, uint32_t old, uint64_t duration) {
  if (signal->value != old) return true;
  if (signal->cpu == (uint32_t)sched_getcpu()) return false;
  for (uint64_t end = now() + duration; signal->value == old;) {
    if (now() > end) return false;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return true;
}

// Moves a descriptor out of the way of those that the server starts with, and of closed standard streams.
static int move_up(int descriptor) {
  if (descriptor < 0 || descriptor > LOG_DESCRIPTOR) return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, LOG_DESCRIPTOR + 1);
  close(descriptor);
  return moved;
}

static int create_file_in_memory(size_t size) {
  enum { CLOSE_ON_EXEC = 1 };
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size) { // ftruncate would raise SIGXFSZ
    errno = EFBIG;
    return -1;
  }
  int file = move_up(syscall(SYS_memfd_create, "spvrun", CLOSE_ON_EXEC));
  if (file >= 0 && ftruncate(file, size) != 0) {
    close(file);
    return -1;
  }
  return file;
}

// Maps part of a file, or zeros if the file is -1. Returns NULL if it cannot.
static void *map(int file, uint64_t offset, size_t size) {
  int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, file, offset);
  return memory == MAP_FAILED ? NULL : memory;
}

static bool send_file(int socket, int file) {
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof file)] = {0};
  struct iovec one_byte = {"f", 1};
  struct msghdr message = {.msg_iov = &one_byte, .msg_iovlen = 1};
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  struct cmsghdr *header = CMSG_FIRSTHDR(&message);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof file);
  memcpy(CMSG_DATA(header), &file, sizeof file);
  return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

// Returns the program's environment less LD_PRELOAD, whose libraries are not meant for the server.
static char **server_environment(void) {
  size_t count = 0, kept = 0;
  while (environ && environ[count]) count++;
  char **variables = calloc(count + 1, sizeof *variables);
  for (size_t i = 0; variables && i < count; i++) {
    if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0) variables[kept++] = environ[i];
  }
  return variables;
}

// Starts the server, and returns 0 or the number of an error.
static int spawn(pid_t *pid, char *const arguments[], int file, int socket) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, file, FILE_DESCRIPTOR);
  posix_spawn_file_actions_adddup2(&files, socket, SOCKET_DESCRIPTOR);
  bool has_log = fcntl(STDERR_FILENO, F_GETFD) >= 0;
  posix_spawn_file_actions_adddup2(&files, has_log ? STDERR_FILENO : socket, LOG_DESCRIPTOR);
  // The server must not keep the program's pipes open. What Go prints as it crashes goes to the shim, which
  // shows the first line, unless the user has asked for more.
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
  bool wants_more = getenv("GOTRACEBACK") || getenv("GODEBUG") || getenv("SPVRUN_DUMP_IR");
  if (!wants_more) posix_spawn_file_actions_adddup2(&files, socket, STDERR_FILENO);

  // In a process group of its own, it does not get the terminal's Ctrl-C. It may still write there.
  posix_spawnattr_t attributes;
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTTOU);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  char **environment = server_environment();
  int error = environment ? posix_spawn(pid, arguments[0], &files, &attributes, arguments, environment) : ENOMEM;
  free(environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

// Waits for a process to end, and returns its status, or -1 if the program has taken that.
static int reap(pid_t pid) {
  int status = -1;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}
