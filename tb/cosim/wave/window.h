/* The part of a run that a waveform covers. */
#pragma once

#include "csim/gpu.h"

/* Each limit is the user's own text, or NULL for none, as it must be without a path. A list is
 * numbers and ranges between commas, as in "0,3-5"; a range may be open, as in "2000-". */
typedef struct {
  const char *path;    /* --wave FILE.fst; NULL for no waveform */
  const char *feed;    /* of the WaveWriter that has the file */
  const char *cycles;  /* --wave-cycles LIST, counted from the start of the run */
  const char *kernels; /* --wave-kernels LIST of launches, or one kernel's name */
  const char *sms;     /* --wave-sms LIST; the dispatcher is always recorded */
} WaveOptions;

typedef struct {
  uint64_t first, last;
} Span;

/* Each list is NULL if it sets no limit. */
typedef struct {
  Span *cycles, *launches, *sms;
  const char *kernel; /* the options' own text */
} Window;

/* Leaves a window to be freed, even when it fails. */
bool window_parse(Window *window, const WaveOptions *options, unsigned sms, Error *error);
void window_free(Window *window);

bool window_has_sm(const Window *window, unsigned sm);
bool window_has_kernel(const Window *window, const GpuMoment *moment);
bool window_has_cycle(const Window *window, uint64_t cycle);
