/* Keeps the caches as an untimed launch would have left them, for the timed ones that follow. */
#pragma once
#include "csim/exec/tracker.h"
#include "csim/gpu/state.h"

/* The L1s hold real data, so they are emptied before memory is changed behind their backs. */
void warming_empty_l1s(Gpu *gpu);

void warming_touch_l2(void *context, const Touch *touches, size_t count); /* context is the Gpu */

/* The instruction caches are filled only when a timed kernel is submitted. */
void warming_note_code(Gpu *gpu, const Launch *launch);
void warming_before_timed(Gpu *gpu);
