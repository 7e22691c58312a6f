/* Samples variables where they lie in memory, and passes their changes on to a waveform's file. */
#pragma once

#include "csim/gpu.h"

typedef struct Wave Wave;

typedef struct {
  const char *name;
  size_t offset;             /* from the base given to wave_sample */
  unsigned bits;             /* stored least significant byte first */
  const char *const *labels; /* if not NULL, it is one byte that is shown as labels[value] */
  unsigned shift;            /* with at most 64 bits, it may start this far into its first byte */
  bool is_register;
} WaveVariable;

/* Variables that are sampled together. Start from {0}. */
typedef struct {
  struct WaveSlot *slots;
  uint8_t *previous;
  uint64_t stretch; /* in which `previous` was taken */
} WaveGroup;

/* For a file that this process writes, and that appears when the wave is closed. */
Wave *wave_create(const char *path, Error *error);

/* For the file of a WaveWriter, which needs no wave_close to be whole. */
Wave *wave_join(const char *feed, Error *error);

bool wave_close(Wave *wave, Error *error);

/* All declarations come before the first wave_move_to. A scope is a path below `heddle`, with dots,
 * and its variables are declared one after another. */
void wave_declare(Wave *wave, WaveGroup *group, const char *scope, const WaveVariable *variable);
void wave_group_free(WaveGroup *group);

/* Time never goes back. The moment's kernel may be NULL. */
void wave_move_to(Wave *wave, const GpuMoment *moment);
void wave_sample(Wave *wave, WaveGroup *group, const void *base);

/* Raises `heddle.mismatch`. */
void wave_mark_mismatch(Wave *wave);

/* What has been sampled so far now survives the end of this process, if the wave has a writer. */
void wave_send(Wave *wave);
