#include "tb/cosim/wave/writer.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/temporary.h"
#include "tb/cosim/wave/fst.h"
#include "tb/cosim/wave/ring.h"

enum { IDLE_MILLISECONDS = 2, REPORT_BYTES = 8192 };

/* The process reports when it is ready and when it is done: one of these, and then any message. */
enum { REPORT_GOOD = 'g', REPORT_EMPTY = 'e', REPORT_UNUSED = 'u', REPORT_FAILED = 'f' };

struct WaveWriter {
  Output output;
  int ring, socket; /* the process finishes when the parent's end of the socket shuts */
  pid_t pid;
  char *feed;
};

/* ---- The process ---- */

static void report(int socket, char verdict, const Error *error) {
  char *text =
      error->message ? xasprintf("%c%s", REPORT_FAILED, error->message) : xasprintf("%c", verdict);
  send(socket, text, strlen(text), MSG_NOSIGNAL);
  free(text);
}

/* Returns whether anything came. */
static bool copy_until_shut(Ring *ring, Fst *fst, int socket, Error *error) {
  char *records = xmalloc(RING_BYTES);
  bool is_used = false;
  for (size_t size = 0;;) {
    bool is_shut = poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1,
                        size > RING_BYTES / 8 ? 0 : IDLE_MILLISECONDS) > 0;
    size = ring_receive(ring, records);
    is_used |= size > 0;
    if (!fst_add(fst, records, size, error) || is_shut) break;
  }
  free(records);
  return is_used;
}

static _Noreturn void serve(Output *output, Ring *ring, int socket) {
  static const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
  for (size_t i = 0; i < COUNT_OF(ignored); i++) signal(ignored[i], SIG_IGN);
  setpgid(0, 0); /* out of reach of a kill that is meant for the whole run */
  ring_listen(ring);
  Error error = {0};
  Fst *fst = fst_open(output, &error);
  report(socket, REPORT_GOOD, &error);
  if (!fst) _exit(STATUS_UNABLE);
  if (!copy_until_shut(ring, fst, socket, &error)) {
    output_discard(output);
    report(socket, REPORT_UNUSED, &error);
    _exit(STATUS_OK);
  }
  char verdict = fst_has_cycles(fst) ? REPORT_GOOD : REPORT_EMPTY;
  fst_close(fst, &error);
  report(socket, verdict, &error);
  _exit(STATUS_OK);
}

/* ---- Its parent ---- */

static bool hear_report(const WaveWriter *writer, Error *error) {
  char text[REPORT_BYTES] = {0};
  if (TEMP_FAILURE_RETRY(recv(writer->socket, text, sizeof text - 1, 0)) <= 0)
    return fail(error, "cannot write the waveform %s; is the disk full?", writer->output.path);
  if (text[0] == REPORT_EMPTY)
    fputs("heddle: the waveform is empty, since no scheduler was clocked within its limits\n",
          stderr);
  if (text[0] == REPORT_UNUSED)
    fprintf(stderr, "heddle: %s was not written, since no kernel ran\n", writer->output.path);
  return text[0] != REPORT_FAILED || fail(error, "%s", text + 1);
}

static bool start_process(WaveWriter *writer, Ring *ring, Error *error) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return fail(error, "cannot start the waveform's writer: %s", strerror(errno));
  writer->socket = ends[0];
  temporary_forget(writer->output.temporary); /* the process will finish it after any signal */
  writer->pid = fork();
  if (writer->pid == 0) {
    close(ends[0]);
    serve(&writer->output, ring, ends[1]);
  }
  if (writer->pid < 0) fail(error, "cannot start the waveform's writer: %s", strerror(errno));
  close(ends[1]);
  return writer->pid > 0 && hear_report(writer, error);
}

static void destroy(WaveWriter *writer) {
  if (writer->socket >= 0) close(writer->socket);
  if (writer->ring >= 0) close(writer->ring);
  if (writer->pid > 0) TEMP_FAILURE_RETRY(waitpid(writer->pid, NULL, 0));
  output_discard(&writer->output);
  free(writer->feed);
  free(writer);
}

WaveWriter *wave_writer_start(const char *path, Error *error) {
  int descriptor;
  Ring *ring = ring_create(&descriptor, error);
  if (!ring) return NULL;
  WaveWriter *writer = xcalloc(1, sizeof *writer);
  *writer = (WaveWriter){
      .ring = descriptor, .socket = -1, .feed = xasprintf("/proc/%d/fd/%d", getpid(), descriptor)};
  bool ok =
      output_open(&writer->output, path, FILE_WAVE, error) && start_process(writer, ring, error);
  ring_close(ring);
  if (ok) return writer;
  destroy(writer);
  return NULL;
}

const char *wave_writer_feed(const WaveWriter *writer) { return writer->feed; }

bool wave_writer_finish(WaveWriter *writer, Error *error) {
  shutdown(writer->socket, SHUT_WR);
  bool ok = hear_report(writer, error);
  destroy(writer);
  return ok;
}
