#include "tb/formal/engine/budget.h"

#include <sys/resource.h>

#include "base/alloc.h"
#include "base/clock.h"

static double used_by(int who) {
  struct rusage usage;
  getrusage(who, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

double processor_seconds(void) { return used_by(RUSAGE_SELF) + used_by(RUSAGE_CHILDREN); }

double budget_left(Budget budget) {
  double processor = budget.processor - processor_seconds(), wall = budget.wall - wall_seconds();
  return MIN(processor, wall);
}

Budget budget_part(Budget budget, double share) {
  double processor = processor_seconds(), wall = wall_seconds();
  return (Budget){processor + share * (budget.processor - processor),
                  wall + share * (budget.wall - wall)};
}
