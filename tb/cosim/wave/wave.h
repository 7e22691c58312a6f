/* Writes FST waveforms, by sampling variables where they lie in memory. A cycle lasts 1 ns.
 *
 * The top scope, `heddle`, has the clock, the cycle, the kernel, the launch and `mismatch`. */
#pragma once

#include "csim/gpu.h"

enum { WAVE_TICKS_PER_CYCLE = 10 };

typedef struct Wave Wave;

typedef struct {
  const char *name;
  size_t offset;             /* from the base given to wave_sample */
  unsigned bits;             /* stored least significant byte first */
  const char *const *labels; /* if not NULL, it is one byte that is shown as labels[value] */
} WaveVariable;

/* Variables that are sampled together. Start from {0}. */
typedef struct {
  struct WaveSlot *slots;
  uint8_t *previous;
  bool sampled;
} WaveGroup;

/* The file appears under its name when it is closed. */
Wave *wave_open(const char *path, Error *error);
bool wave_close(Wave *wave, Error *error);

/* All declarations come before the first wave_move_to. A scope is a path below `heddle`, with dots,
 * and its variables are declared one after another. */
void wave_declare(Wave *wave, WaveGroup *group, const char *scope, const WaveVariable *variable);
void wave_group_free(WaveGroup *group);

/* Time never goes back. The moment's kernel may be NULL. */
void wave_move_to(Wave *wave, const GpuMoment *moment);
void wave_sample(Wave *wave, WaveGroup *group, const void *base);
void wave_mark_mismatch(Wave *wave);

bool wave_is_empty(const Wave *wave);
