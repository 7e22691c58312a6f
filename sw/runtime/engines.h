/* The engines: they start the work that is ready, and move the clock. What happens at a cycle
 * depends only on the work and its order, not on the steps by which the clock got there. */
#pragma once

#include "sw/runtime/work.h"

typedef struct {
  bool has_moved;  /* false if nothing can happen until the host does something */
  uint64_t cycles; /* that passed; a stretch of an untimed kernel counts as all that were allowed */
} Progress;

/* Goes on until some work ends, or for `most` cycles. A fault ends all work and becomes sticky. */
Progress engines_advance(uint64_t most);

/* While nothing can move: what the kernels are waiting for, or NULL if none is under way. */
const char *engines_complaint(void);

/* Ends the run with this error, once the kernels that are under way have their records. */
_Noreturn void engines_stop(Error *error);

/* Names the server of kernels' calls. Its context is the caller's Flight, whose owner is its Work.
 */
void engines_set_server(void (*server)(void *context, DeviceCall *call));

/* After the kernels' memory has been freed by a reset. */
void engines_reset(void);
