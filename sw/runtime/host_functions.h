/* The thread that runs host functions and stream callbacks, one at a time, as soon as each is
 * ready. They take no simulated time. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Sets the thread going if a function is ready, and says whether it did. */
bool host_functions_start(void);

bool host_functions_are_running(void);
pid_t host_functions_thread(void); /* or 0 */

void host_functions_forget_thread(void); /* in the child of a fork */
