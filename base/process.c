#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <signal.h>
#include "base/alloc.h"
#include "base/file.h"

enum { SHOWN_OUTPUT = 6000 }; /* bytes of a failed tool's output, from its end */

void process_add_all(Process *process, const char *const *arguments) {
  for (; *arguments; arguments++) arrput(process->argv, xstrdup(*arguments));
}

void process_addf(Process *process, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  arrput(process->argv, xvasprintf(format, arguments));
  va_end(arguments);
}

void process_setenv(Process *process, const char *name, const char *value) {
  arrput(process->environment, xasprintf("%s=%s", name, value));
}

static bool overrides(const Process *process, const char *entry) {
  size_t length = strcspn(entry, "=") + 1;
  for (size_t i = 0; i < arrlenu(process->environment); i++)
    if (strncmp(process->environment[i], entry, length) == 0) return true;
  return false;
}

static char **whole_environment(const Process *process) {
  char **entries = NULL;
  for (char **entry = environ; *entry; entry++)
    if (!overrides(process, *entry)) arrput(entries, *entry);
  for (size_t i = 0; i < arrlenu(process->environment); i++)
    arrput(entries, process->environment[i]);
  arrput(entries, NULL);
  return entries;
}

/* `output` is a descriptor for the child's stdout and stderr, or -1. */
static bool spawn(Process *process, int output, Error *error) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0) {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (process->folder) posix_spawn_file_actions_addchdir_np(&actions, process->folder);
  char **environment = whole_environment(process);
  arrput(process->argv, NULL);
  fflush(NULL);
  int cause =
      posix_spawnp(&process->pid, process->argv[0], &actions, NULL, process->argv, environment);
  (void)arrpop(process->argv);
  arrfree(environment);
  posix_spawn_file_actions_destroy(&actions);
  return cause == 0 || fail(error, "cannot run %s: %s", process->argv[0], strerror(cause));
}

bool process_start(Process *process, Error *error) {
  if (!process->log) return spawn(process, -1, error);
  int log = open(process->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (log < 0) return fail_on(error, "write", process->log);
  bool started = spawn(process, log, error);
  close(log);
  return started;
}

int process_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int process_wait(Process *process) {
  int status = 0;
  while (waitpid(process->pid, &status, 0) < 0)
    if (errno != EINTR) return STATUS_UNABLE;
  return process_status(status);
}

static char *read_to_end(int descriptor) {
  char *text, chunk[4096];
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk))) > 0;)
    fwrite(chunk, 1, (size_t)count, stream);
  fclose(stream);
  return text;
}

/* Verilator and Yosys carry on past a full disk, and leave files that are cut short. */
static int finish(Process *process, Error *error) {
  int status = process_wait(process);
  return !process->folder || file_check_room(process->folder, error) ? status : -1;
}

int process_run(Process *process, char **output, Error *error) {
  if (!output) return process_start(process, error) ? finish(process, error) : -1;
  int ends[2];
  *output = NULL;
  if (pipe2(ends, O_CLOEXEC) != 0) return fail(error, "no pipe: %s", strerror(errno)), -1;
  bool started = spawn(process, ends[1], error);
  close(ends[1]);
  *output = read_to_end(ends[0]);
  close(ends[0]);
  return started ? finish(process, error) : -1;
}

bool process_check(Process *process, Error *error) {
  char *output;
  int status = process_run(process, &output, error);
  if (status > 0) {
    size_t length = strlen(output);
    while (length && output[length - 1] == '\n') output[--length] = '\0';
    fail(error, "%s failed with status %d:\n%s", process->argv[0], status,
         output + length - MIN(length, SHOWN_OUTPUT));
  }
  free(output);
  process_free(process);
  return status == 0;
}

bool signal_is_ignored(int signal) {
  struct sigaction present;
  return sigaction(signal, NULL, &present) == 0 && present.sa_handler == SIG_IGN;
}

char *process_find(const char *program) {
  const char *at = getenv("PATH");
  for (at = at ? at : "/bin:/usr/bin"; *at;) {
    int length = (int)strcspn(at, ":");
    char *path = xasprintf("%.*s%s%s", length, at, length ? "/" : "", program);
    if (access(path, X_OK) == 0) return path;
    free(path);
    at += length + (at[length] == ':');
  }
  return NULL;
}

bool process_on_path(const char *program) {
  char *path = process_find(program);
  bool is_found = path;
  free(path);
  return is_found;
}

void process_free(Process *process) {
  strings_free(process->argv);
  strings_free(process->environment);
  *process = (Process){0};
}
