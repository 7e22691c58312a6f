/* Events. One stands for the mark that was last recorded with it, or for nodes of a capture. */
#pragma once

#include "sw/runtime/stream.h"

static inline bool event_is(cudaEvent_t event) { return handle_is(HANDLE_EVENT, event); }

Work *event_mark(cudaEvent_t event); /* or NULL */
void event_set_mark(cudaEvent_t event, Work *mark);

void events_reset(void);
