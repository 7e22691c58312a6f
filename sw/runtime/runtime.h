/* The stand-in for NVIDIA's libcudart: the shape of its calls.
 *
 *   cudaError_t cudaFreeArray(cudaArray_t array) { return DEVICE_CALL(free_array(array)); }
 *
 * A call checks its arguments and makes a task (task.h). A stream or a graph puts that in order as
 * work (work.h). The engines do the work (engines.h), when the program's threads all wait
 * (turns.h).
 */
#pragma once

#include "sw/runtime/handle.h"
#include "sw/runtime/state.h"

/* Each evaluates `work` under the lock and records its status for cudaGetLastError. DEVICE_CALL
 * does so in its thread's turn; and after a fault, or in a host function, returns an error instead.
 * A QUERY_CALL, which needs no context in CUDA, goes on. */
#define DEVICE_CALL(work) \
  (runtime_enter(), runtime_leave(runtime_is_usable() ? (cudaError_t)(work) : runtime_obstacle()))
#define QUERY_CALL(work) (runtime_enter(), runtime_leave((cudaError_t)(work)))

void runtime_enter(void);
cudaError_t runtime_leave(cudaError_t status);

/* Waits for the thread's turn, if it may have one, and says whether there is no obstacle. */
bool runtime_is_usable(void);
cudaError_t runtime_obstacle(void);

/* Does the work that is left, or as much as can go on. */
void runtime_settle(void);

/* Ends the work that is left, and writes what remains to be written, as the process ends. */
void runtime_finish(void);
