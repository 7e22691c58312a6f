#include "sw/sweep/interrupt.h"

#include <signal.h>

#include "base/alloc.h"
#include "base/process.h"

static volatile sig_atomic_t caught, awaited;

static void note(int signal) {
  caught = signal;
  if (awaited) kill(awaited, SIGTERM);
}

static void handle_with(void (*handler)(int)) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    if (!signal_is_ignored(signals[i]))
      sigaction(signals[i], &(struct sigaction){.sa_handler = handler}, NULL);
}

void interrupt_catch(void) { handle_with(note); }
void interrupt_release(void) { handle_with(SIG_DFL); }

int interrupt_signal(void) { return caught; }

void interrupt_pass_to(pid_t child) {
  awaited = child;
  if (child && caught) kill(child, SIGTERM);
}
