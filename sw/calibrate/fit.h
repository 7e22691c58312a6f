/* Finds the GPU file on which the probes give what they gave on a surveyed GPU.
 *
 * It starts from the shipped GPU whose caches behave most like it, and takes the sizes that the
 * driver states. Then it turns one key at a time, and runs that key's probe on the model, until the
 * two agree. */
#pragma once
#include <stdio.h>

#include "sw/calibrate/survey.h"

typedef struct {
  const char *key;
  const char *origin; /* of a value that was set, not searched for; else NULL */
  ProbeFigure figure; /* that the search went by */
} FitSource;

typedef struct {
  GpuConfig config;           /* named after the GPU that it started from */
  FitSource *sources;         /* stb_ds array, which the caller frees; other keys are that GPU's */
  double model[FIGURE_COUNT]; /* the figures on `config` */
} Fit;

bool fit_gpu(Fit *fit, const Survey *survey, Error *error);

/* Writes it as a GPU file, with each value's source. */
void fit_write(const Fit *fit, const Survey *survey, FILE *stream);

/* Lists the figures on which the model and the GPU differ by over a tenth. */
void fit_print_misses(const Fit *fit, const Survey *survey, FILE *stream);
