/* What lies under all of the stand-in: its lock, its session, and the ways in which it stops. */
#pragma once

#include <semaphore.h>

#include "base/alloc.h"
#include "sw/runtime/include/cuda_runtime_api.h"
#include "sw/session/session.h"

enum { DEFAULT_HEAP_BYTES = 8 << 20 }; /* for the kernels' malloc */

typedef struct {
  Session *session;   /* opened by the first call */
  cudaError_t sticky; /* a kernel's fault, which every call returns until the device is reset */
} Runtime;

extern Runtime runtime;
extern _Thread_local bool is_in_callback;

/* One lock guards everything. A thread may take it again while it has it. */
void runtime_lock(void);
void runtime_unlock(void);
unsigned runtime_lock_depth(void);

/* Whether another thread is trying to take the lock. runtime_lock_humbly does not count. */
bool runtime_is_wanted(void);
void runtime_lock_humbly(void);
bool runtime_lock_is_at(uintptr_t address);

/* Gives up the lock until runtime_ring, or for so long. */
void runtime_nap(double seconds);
void runtime_ring(void);

/* In the child of a fork, which was made under the lock. */
void runtime_forget_threads(void);

/* Starts a thread that takes none of the program's signals. */
void runtime_spawn(void *(*run)(void *unused));

/* Where such a thread waits for work, with the lock given up. It must end if this returns false, or
 * it would keep alive a process whose own threads have all ended. */
bool runtime_await(sem_t *alarm);

/* End the process with the error's message and status. */
_Noreturn void runtime_stop(Error *error);
_Noreturn void runtime_unsupported(const char *what);

/* The work of a call that stores one value for its caller. */
#define ANSWER(pointer, value) valid_if((pointer) && (*(pointer) = (value), true))

/* The work of a call that only checks its arguments. */
static inline cudaError_t valid_if(bool condition) {
  return condition ? cudaSuccess : cudaErrorInvalidValue;
}

static inline bool is_device_address(const void *pointer) {
  return (uintptr_t)pointer - DEVICE_BASE < DEVICE_SPAN;
}
