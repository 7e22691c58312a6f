#include "sw/run/rehearsal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "sw/run/child.h"

enum { CHUNK_BYTES = 1 << 16 };

/* Feeds stdin to one pipe for as long as that has a reader, then all of it to the other. */
static _Noreturn void relay(int first, int second) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGPIPE, SIG_IGN);
  static char chunk[CHUNK_BYTES];
  char *kept = NULL;
  struct pollfd ends[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = first}};
  ssize_t count = 1;
  while (poll(ends, COUNT_OF(ends), -1) > 0 && !ends[1].revents &&
         (count = read(STDIN_FILENO, chunk, sizeof chunk)) > 0) {
    memcpy(arraddnptr(kept, (size_t)count), chunk, (size_t)count);
    if (write(first, chunk, (size_t)count) < 0) break;
  }
  close(first);
  bool is_open = write(second, kept, arrlenu(kept)) >= 0;
  while (is_open && count > 0 && (count = read(STDIN_FILENO, chunk, sizeof chunk)) > 0)
    is_open = write(second, chunk, (size_t)count) >= 0;
  _exit(0);
}

/* Makes stdin a pipe, and returns another that will give the same bytes; or -1. */
static int split_stdin(void) {
  int first[2], second[2];
  if (pipe2(first, O_CLOEXEC) != 0 || pipe2(second, O_CLOEXEC) != 0) return -1;
  pid_t pid = fork();
  if (pid == 0) {
    close(first[0]);
    close(second[0]);
    relay(first[1], second[1]);
  }
  dup2(first[0], STDIN_FILENO);
  close(first[0]);
  close(first[1]);
  close(second[1]);
  return pid < 0 ? -1 : second[0];
}

static int run_silently(const char *executable, char *const *arguments, const RunOptions *options,
                        const char *profile, Error *error) {
  RunOptions quiet = {0};
  for (size_t i = 0; i < arrlenu(options->settings); i++) {
    const Setting *each = &options->settings[i];
    if (!strcmp(each->name, "gpu") || !strcmp(each->name, "set"))
      run_options_add(&quiet, each->name, each->value);
  }
  /* With --kernels, the limit is on a part of the run. */
  const char *limit = run_options_get(options, "max-cycles");
  if (limit && !run_options_get(options, "kernels")) run_options_add(&quiet, "max-cycles", limit);
  run_options_add(&quiet, "engine", engine_names[ENGINE_FUNCTIONAL]);
  run_options_add(&quiet, "profile", profile);
  Summary summary = {0};
  FILE *journal = child_run(executable, arguments, &quiet, true, &summary, error);
  if (journal) fclose(journal);
  summary_free(&summary);
  run_options_free(&quiet);
  bool was_interrupted = summary.signal == SIGINT || summary.signal == SIGTERM ||
                         summary.signal == SIGHUP || summary.signal == SIGQUIT;
  return was_interrupted ? summary.signal : 0;
}

static bool keep_profile(const char *from, const char *to, Error *error) {
  size_t size;
  char *text = file_read(from, PROFILE_MAX_BYTES, &size, error);
  bool ok = text && file_write(to, text, size, error);
  free(text);
  return ok;
}

int rehearse(const char *executable, char *const *arguments, RunOptions *options,
             const char *folder, Error *error) {
  off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  bool is_stream = start < 0 && errno == ESPIPE;
  int again = is_stream ? split_stdin() : -1;
  if (is_stream && again < 0) return fail(error, "cannot keep stdin: %s", strerror(errno));
  char *profile = xasprintf("%s/profile.json", folder);
  int signal = run_silently(executable, arguments, options, profile, error);
  if (again >= 0) {
    dup2(again, STDIN_FILENO);
    close(again);
  } else {
    lseek(STDIN_FILENO, start, SEEK_SET);
  }
  /* A program that crashed has left none. The real run will show why. */
  if (!signal && file_exists(profile)) {
    run_options_add(options, "guide", profile);
    if (options->profile) keep_profile(profile, options->profile, error);
  }
  free(profile);
  return signal;
}
