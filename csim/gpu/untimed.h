/* Kernels on the functional engine. They take turns, so that one can wait for another. */
#pragma once
#include "csim/exec/crew.h"
#include "csim/gpu/state.h"

void untimed_submit(Gpu *gpu, Job job);

/* Gives a kernel its turn. The outcome is as gpu_advance's; one that ends goes to gpu->ended. */
GpuOutcome untimed_advance(Gpu *gpu, Error *error);

/* Memory may have changed, so no kernel is known to be waiting. */
void untimed_note_change(Gpu *gpu);

void untimed_abandon(Gpu *gpu);

/* For rehearsal.c, and from it. */
void untimed_end(Gpu *gpu, Job job);

typedef struct Stage Stage;
void stage_destroy(Stage *stage);
