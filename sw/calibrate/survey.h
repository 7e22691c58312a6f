/* All that the probes find out about one GPU. docs/formats.md describes its file. */
#pragma once
#include <jansson.h>

#include "sw/probes/probes.h"

typedef enum {
#define FIGURE(name, ...) FIGURE_##name,
#include "sw/calibrate/figures.def"
  FIGURE_COUNT
} ProbeFigure;

extern const char *const figure_names[FIGURE_COUNT], *const figure_units[FIGURE_COUNT];

double figure_measure(Prober *prober, ProbeFigure figure);

typedef struct {
  char name[sizeof((Accelerator *)0)->name];
  DeviceAttributes attributes;
  double figures[FIGURE_COUNT];
  json_t *raw; /* the same and the curves, as their file holds them; the caller decrefs it */
} Survey;

/* Takes the accelerator over, as prober_open does. */
bool survey_take(Survey *survey, Accelerator *gpu, Error *error);
