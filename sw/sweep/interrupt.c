#include "sw/sweep/interrupt.h"

#include <signal.h>

#include "base/alloc.h"

static volatile sig_atomic_t caught, awaited;

static void note(int signal) {
  caught = signal;
  if (awaited) kill(awaited, SIGTERM);
}

void interrupt_catch(void) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    struct sigaction old;
    sigaction(signals[i], NULL, &old);
    if (old.sa_handler != SIG_IGN) /* as nohup leaves it */
      sigaction(signals[i], &(struct sigaction){.sa_handler = note}, NULL);
  }
}

int interrupt_signal(void) { return caught; }

void interrupt_pass_to(pid_t child) {
  awaited = child;
  if (child && caught) kill(child, SIGTERM);
}
