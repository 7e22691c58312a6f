/* A sweep's progress: one changing line on a terminal, else a line for each run. */
#include <unistd.h>

#include "sw/sweep/sweep.h"

static void erase_line(void) {
  if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

/* Returns whether it has to stay on the screen. */
static bool print_ending(const Sweep *sweep, size_t job, const Receipt *receipt) {
  const Input *changed = inputs_find(&receipt->inputs, INPUT_CHANGED);
  const Input *unknown = inputs_find(&receipt->inputs, INPUT_UNKNOWN);
  char *log = job_path(sweep, job, "logs/", ".log");
  if (receipt->status)
    fprintf(stderr, " failed with status %d: %s; see %s", receipt->status, receipt->failure, log);
  else if (changed)
    fprintf(stderr, " is out of date already: %s changed while it ran", changed->path);
  else if (unknown)
    fprintf(stderr, " will never count as up to date: %s", unknown->path);
  else if (*receipt->cause)
    fprintf(stderr, " (again: %s)", receipt->cause);
  free(log);
  return receipt->status || changed;
}

void progress_note(Progress *progress, size_t job, bool was_current) {
  const Sweep *sweep = progress->sweep;
  progress->ended++;
  progress->current += was_current;
  if (was_current) return;
  Receipt receipt = job_receipt(sweep, job);
  progress->failed += receipt.status != 0;
  char *title = job_title(sweep, job);
  erase_line();
  fprintf(stderr, "[%zu/%zu] %s", progress->ended, sweep_job_count(sweep), title);
  if (print_ending(sweep, job, &receipt) || !isatty(STDERR_FILENO)) fputc('\n', stderr);
  free(title);
  receipt_free(&receipt);
}

void progress_finish(const Progress *progress) {
  erase_line();
  fprintf(stderr, "heddle: %zu runs: %zu done now, %zu done before, %zu failed\n",
          sweep_job_count(progress->sweep), progress->ended - progress->current - progress->failed,
          progress->current, progress->failed);
}
