/* Streams, events and the like are handles: zeroed records that are known to be alive, so that a
 * stale one is an error and not a crash. All of a kind have one size. */
#pragma once

#include "sw/runtime/state.h"

typedef enum {
  HANDLE_STREAM,
  HANDLE_EVENT,
  HANDLE_ARRAY,
  HANDLE_POOL,
  HANDLE_GRAPH,
  HANDLE_NODE,
  HANDLE_EXECUTABLE,
  HANDLE_LINK,
  HANDLE_KINDS
} HandleKind;

void *handle_create(HandleKind kind, size_t bytes);
bool handle_is(HandleKind kind, const void *handle);
cudaError_t handle_destroy(HandleKind kind, void *handle);

/* Destroys all of a kind, each after a call of `clear` unless that is NULL. */
void handles_reset(HandleKind kind, void (*clear)(void *handle));
