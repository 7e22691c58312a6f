/* The run that gives a scheduler's power. Its lists end with NULL. */
#pragma once

#include <stdbool.h>

typedef struct {
  const char *const *command; /* a program and its arguments; NULL for no power */
  const char *const *options; /* those of heddle run that give it the same GPU and scheduler */
  const char *folder;         /* where it runs; NULL for here */
  bool is_shipped;            /* the program is a workload, whatever files there are */
  bool is_optional;           /* if it fails, other than by a mismatch, there is no power */
} ActivityRun;
