/* What a sweep needs from a run's stats, read in memory that does not grow with its launches. */
#pragma once

#include <jansson.h>

#include "base/error.h"

typedef struct {
  json_t *stats;       /* without its kernels; NULL if it cannot be read */
  json_t *main_kernel; /* the launch with the most instructions, which speaks for the program */
} Facts;

bool facts_read(Facts *facts, const char *path, Error *error);
void facts_free(Facts *facts);
