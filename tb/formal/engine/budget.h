/* How long a step may go on. */
#pragma once
#include <stdbool.h>

typedef struct {
  double processor; /* when it ends, by processor_seconds */
  double wall;      /* and by wall_seconds */
} Budget;

/* Used so far by this process, and by the children that it has waited for. */
double processor_seconds(void);

double budget_left(Budget budget); /* seconds, by the clock that ends it first */
static inline bool budget_is_spent(Budget budget) { return budget_left(budget) <= 0; }

/* A share of what is left. */
Budget budget_part(Budget budget, double share);
