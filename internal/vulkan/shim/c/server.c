// Starting the server, noticing that it has gone, and ending it.

// How long a wait may take to notice that the server has gone.
enum { CHECK_INTERVAL = 50 * MILLISECOND };

static pthread_mutex_t connecting = PTHREAD_MUTEX_INITIALIZER;
static Connection *current; // the one for new instances

static void start_locks(Connection *c) {
  pthread_mutex_init(&c->checking, NULL);
  pthread_mutex_init(&c->writing, NULL);
  pthread_mutex_init(&c->naming, NULL);
  pthread_mutex_init(&c->remembering, NULL);
}

// A forked child must not disturb its parent's server, nor keep it alive. The devices that it inherits are lost, and
// a new instance gets a server of its own.
static void after_fork(void) {
  pthread_mutex_init(&connecting, NULL);
  Connection *c = current;
  current = NULL;
  if (!c) return;
  start_locks(c);
  mmap(c->shared, sizeof *c->shared, PROT_READ | PROT_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  close(c->file);
  close(c->socket);
  c->file = c->socket = -1;
  c->server = 0;
  c->is_gone = c->is_inherited = true;
}

__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, after_fork); }

// The server lies beside this library. The path is taken at once: it may be relative, and the program may move.
static char default_server[PATH_MAX + sizeof SPVRUN_SERVER_FILE];

__attribute__((constructor)) static void find_default_server(void) {
  Dl_info library;
  if (dladdr((void *)find_default_server, &library) && realpath(library.dli_fname, default_server)) {
    strcpy(strrchr(default_server, '/') + 1, SPVRUN_SERVER_FILE);
  }
}

static void close_connection(Connection *c) {
  if (c->socket >= 0) {
    shutdown(c->socket, SHUT_RDWR);
    close(c->socket);
  }
  if (c->file >= 0) close(c->file);
  if (c->shared) munmap(c->shared, sizeof *c->shared);
  for (uint32_t i = 1; i <= c->used_slots; i++) free_record(&c->slots[i]);
  if (c->slots) munmap(c->slots, MAX_HANDLES * sizeof *c->slots);
  for (size_t i = 0; i < COUNT(c->answers); i++) free(c->answers[i]);
  if (c->server) reap(c->server);
  free(c);
}

// Returns 0 or the number of an error.
static int start_server(Connection *c, char *path) {
  int ends[2];
  c->file = create_file_in_memory(sizeof *c->shared);
  if (c->file < 0) return errno;
  c->shared = map(c->file, 0, sizeof *c->shared);
  c->slots = map(-1, 0, MAX_HANDLES * sizeof *c->slots);
  if (!c->shared || !c->slots || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
  c->socket = move_up(ends[0]);
  int far_end = move_up(ends[1]);
  char *arguments[] = {path, SPVRUN_SERVE_COMMAND, SPVRUN_PROTOCOL, NULL};
  int error = c->socket < 0 || far_end < 0 ? EMFILE : spawn(&c->server, arguments, c->file, far_end);
  close(far_end);
  return error;
}

static Connection *open_connection(void) {
  Connection *c = calloc(1, sizeof *c);
  if (!c) return NULL;
  c->file = c->socket = -1;
  start_locks(c);
  char *path = getenv("SPVRUN_SERVER");
  if (!path || !*path) path = default_server;
  int error = start_server(c, path);
  if (!error) return c;
  say("the driver cannot start its server, %s: %s", path, strerror(error));
  c->server = 0;
  close_connection(c);
  return NULL;
}

static void report_end(Connection *c, int status) {
  char *words = c->last_words;
  words[strcspn(words, "\n")] = 0;
  if (strncmp(words, "spvrun: ", strlen("spvrun: ")) == 0) {
    say("%s", words + strlen("spvrun: "));
  } else if (*words) {
    say("device lost: the driver's server has crashed (%s); GOTRACEBACK=all shows where", words);
  } else if (status != -1 && WIFSIGNALED(status)) {
    say("device lost: the driver's server was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else {
    say("device lost: the driver's server has ended");
  }
}

// Reads what the server has printed, and reports whether it has closed the socket.
static bool has_hung_up(Connection *c) {
  for (;;) {
    char text[4096];
    ssize_t size = recv(c->socket, text, sizeof text - 1, MSG_DONTWAIT);
    if (size <= 0) return size == 0 || (errno != EAGAIN && errno != EINTR);
    text[size] = 0;
    size_t kept = strlen(c->last_words);
    snprintf(c->last_words + kept, sizeof c->last_words - kept, "%.*s", (int)(sizeof c->last_words - kept - 1), text);
  }
}

// Reports whether the server has gone, and says why the first time. It asks the system only now and then.
static bool is_gone(Connection *c) {
  if (c->is_inherited && atomic_exchange(&c->is_inherited, false)) {
    say("device lost: it belongs to the process that forked this one; create a new instance");
  }
  if (c->is_gone || now() < c->next_check) return c->is_gone;
  pthread_mutex_lock(&c->checking);
  c->next_check = now() + CHECK_INTERVAL;
  if (!c->is_gone && has_hung_up(c)) {
    report_end(c, reap(c->server));
    c->server = 0;
    c->is_gone = true;
  }
  pthread_mutex_unlock(&c->checking);
  return c->is_gone;
}

static Connection *acquire_connection(void) {
  pthread_mutex_lock(&connecting);
  if (current) current->next_check = 0;
  if (!current || is_gone(current)) current = open_connection();
  Connection *c = current;
  if (c) c->instances++;
  pthread_mutex_unlock(&connecting);
  return c;
}

static void release_connection(Connection *c) {
  pthread_mutex_lock(&connecting);
  if (--c->instances == 0) {
    if (c == current) current = NULL;
    close_connection(c);
  }
  pthread_mutex_unlock(&connecting);
}

// Other drivers wait for their threads when a program ends without destroying its instance. Some programs need that
// moment: a thread of theirs is still writing the last lines of their log.
__attribute__((destructor)) static void pause_at_exit(void) {
  if (current) nanosleep(&(struct timespec){.tv_nsec = 500 * MICROSECOND}, NULL);
}
