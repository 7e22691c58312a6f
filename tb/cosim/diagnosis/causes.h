/* Whether a failure depends on what a design must not depend on: a register's value at power-on,
 * the value of an 'x, or clocks that quiet_o said could be skipped. Each is found by playing the
 * same inputs again with only that changed. */
#pragma once

#include "tb/cosim/diagnosis/history.h"

typedef struct {
  char **sentences;
  const Register **blamed;
} Causes;

Causes causes_find(const History *history);
void causes_free(Causes *causes);
