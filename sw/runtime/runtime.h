/* The stand-in for NVIDIA's libcudart: what its files share.
 *
 * One lock serialises the calls, and each does its work before it returns. That is a valid order
 * for any streams, since kernels run one after another. A call has this shape:
 *
 *   cudaError_t cudaFree(void *pointer) { return DEVICE_CALL(memory_free(pointer, ...)); }
 */
#pragma once

#include "base/alloc.h"
#include "sw/run/session.h"
#include "sw/runtime/include/cuda_runtime_api.h"

enum { DEFAULT_HEAP_BYTES = 8 << 20 }; /* for the kernels' malloc */

typedef struct {
  Session *session;   /* opened by the first call */
  cudaError_t sticky; /* a kernel's fault, which every call returns until the device is reset */
} Runtime;

extern Runtime runtime;
extern _Thread_local bool is_in_callback;

static inline cudaError_t runtime_obstacle(void) {
  return is_in_callback ? cudaErrorNotPermitted : runtime.sticky;
}

/* Each evaluates `work` under the lock and records its status for cudaGetLastError. After a fault,
 * or in a stream's callback, DEVICE_CALL returns an error instead, while a QUERY_CALL, which needs
 * no context in CUDA, goes on. */
#define DEVICE_CALL(work) \
  (runtime_enter(), runtime_leave(runtime_obstacle() ? runtime_obstacle() : (cudaError_t)(work)))
#define QUERY_CALL(work) (runtime_enter(), runtime_leave((cudaError_t)(work)))

/* The same, for work that is put in a stream. */
#define STREAM_CALL(stream, work) \
  DEVICE_CALL(stream_is_valid(stream) ? (cudaError_t)(work) : cudaErrorInvalidResourceHandle)

/* The work of a call that stores one value for its caller. */
#define ANSWER(pointer, value) valid_if((pointer) && (*(pointer) = (value), true))

/* The work of a call that only checks its arguments. */
static inline cudaError_t valid_if(bool condition) {
  return condition ? cudaSuccess : cudaErrorInvalidValue;
}

void runtime_enter(void);
cudaError_t runtime_leave(cudaError_t status);

/* The lock alone, for registration, which comes before main and needs no GPU. */
void runtime_lock(void);
void runtime_unlock(void);

/* Writes what remains to be written, as the process ends. */
void runtime_finish(void);

/* End the process with the error's message and status. */
_Noreturn void runtime_stop(Error *error);
_Noreturn void runtime_unsupported(const char *what);

static inline bool is_device_address(const void *pointer) {
  return (uintptr_t)pointer - DEVICE_BASE < DEVICE_SPAN;
}

/* Streams, events and arrays are handles: zeroed records that are known to be alive. All of a kind
 * have one size. */
typedef enum { HANDLE_STREAM, HANDLE_EVENT, HANDLE_ARRAY, HANDLE_KINDS } HandleKind;

void *handle_create(HandleKind kind, size_t bytes);
bool handle_is(HandleKind kind, const void *handle);
cudaError_t handle_destroy(HandleKind kind, void *handle);
void handles_reset(void);

bool stream_is_valid(cudaStream_t stream);
