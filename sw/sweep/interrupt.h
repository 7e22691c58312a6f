/* Ending a sweep in good order on Ctrl-C, a hang-up or a kill. */
#pragma once

#include <sys/types.h>

/* From now on those signals are noted, and break a wait, but do not end the process. */
void interrupt_catch(void);

/* They end the process again. */
void interrupt_release(void);

/* The signal that came, or 0. */
int interrupt_signal(void);

/* From now on a child is told to end if a signal comes, or has come. 0 is no child. */
void interrupt_pass_to(pid_t child);
