/* Schedules as ptxas does: finds the fewest registers that the function needs, picks a step of
 * occupancy at or above that, and starts each load as early as that step's registers allow. */
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "csim/exec/kernel.h"
#include "csim/lower/budget.h"
#include "csim/lower/dependence.h"
#include "csim/lower/loops.h"
#include "csim/lower/lower.h"

/* These were fitted to ptxas's counts and distances (`make oracle`). */
static const int GLOBAL_LATENCY = 200, NEAR_LATENCY = 24, SIMPLE_LATENCY = 4;
static const int CALLEE_REGISTERS = 16; /* that a function may use though it needs fewer */
static const double WORTH_OF_WARPS = 2; /* the power of their number by which speed grows */
static const double NEGLIGIBLE = 0.03;  /* as a part of a region's length */

typedef struct {
  PlacedRegion *placed;
  int frequency;
  int *frugal, *order;
  int least; /* the pressure of the frugal order */
  ScheduleCost cost;
} Task;

/* A compiler knows no cache's contents and no other warp, so these are its own round figures. A
 * change to the GPU's latencies therefore leaves the code as it is. */
static int assumed_latency(const void *context, const PtxInstruction *instruction) {
  (void)context;
  switch (op_class(instruction)) {
    case OP_GLOBAL:
    case OP_LOCAL:
    case OP_TEXTURE: return GLOBAL_LATENCY;
    case OP_SHARED:
    case OP_CONSTANT:
    case OP_PARAM:
    case OP_SHUFFLE:
    case OP_SPECIAL: return NEAR_LATENCY;
    case OP_SFU:
    case OP_CONVERT: return 16;
    case OP_F64_ADD:
    case OP_F64_MAX:
    case OP_F64_MUL:
    case OP_F64_MAD: return 8;
    default: return SIMPLE_LATENCY;
  }
}

static int *new_order(const Task *task) {
  return xcalloc((size_t)task->placed->region.node_count, sizeof(int));
}

static ScheduleCost hasten(const Task *task, int ceiling, int *order) {
  hasten_schedule(&task->placed->region, task->frugal, MAX(ceiling, task->least), order);
  return schedule_cost(&task->placed->region, order);
}

/* Returns the cycles that a warp would take alone. */
static double schedule_within(Task *tasks, int registers) {
  double cycles = 0;
  for (Task *task = tasks; task < tasks + arrlen(tasks); task++) {
    task->cost = hasten(task, pressure_within(registers), task->order);
    cycles += (double)task->frequency * task->cost.length;
  }
  return cycles;
}

/* ptxas keeps full occupancy if it can. Below that it gives up one more step, if each warp then
 * gains more than this loses. A kernel that names its blocks per SM has asked for no more. */
static void schedule_kernel(const Lowering *lowering, Task *tasks, int need) {
  int limit = register_limit(lowering), launchable = launchable_registers(lowering);
  if (need <= launchable) limit = MIN(limit, launchable);
  int step = lowering->function->min_blocks ? limit : occupancy_step(lowering, need, limit);
  double cycles = schedule_within(tasks, step);
  int warps = resident_warps(lowering, step);
  if (step == limit || warps == resident_warps(lowering, 1)) return;
  int next = occupancy_step(lowering, step + 1, limit);
  double kept = (double)resident_warps(lowering, next) / warps;
  if (schedule_within(tasks, next) >= cycles * pow(kept, WORTH_OF_WARPS))
    schedule_within(tasks, step);
}

/* Lowers the region's pressure towards `floor` where that costs next to nothing. */
static void give_back(Task *task, int floor) {
  int *trial = new_order(task), longest = (int)(task->cost.length * (1 + NEGLIGIBLE));
  for (int low = floor; low < task->cost.pressure;) {
    int middle = (low + task->cost.pressure) / 2;
    ScheduleCost cost = hasten(task, middle, trial);
    if (cost.length > longest || cost.pressure > middle) {
      low = middle + 1;
      continue;
    }
    task->cost = cost;
    memcpy(task->order, trial, (size_t)task->placed->region.node_count * sizeof(int));
  }
  free(trial);
}

void lower_schedule(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  PlacedRegion *regions = find_regions(function, assumed_latency, NULL);
  int *frequencies = guess_frequencies(function), floor = 0;
  Task *tasks = NULL;
  for (int i = 0; i < arrlen(regions); i++) {
    Task task = {&regions[i], .frequency = frequencies[regions[i].first]};
    task.frugal = new_order(&task);
    task.order = new_order(&task);
    task.least = frugal_schedule(&regions[i].region, task.frugal).pressure;
    floor = MAX(floor, task.least);
    arrput(tasks, task);
  }
  if (function->is_kernel)
    schedule_kernel(lowering, tasks, registers_for(floor));
  else
    schedule_within(tasks, MAX(registers_for(floor), CALLEE_REGISTERS));
  for (int i = 0; i < arrlen(tasks); i++) {
    give_back(&tasks[i], floor);
    floor = MAX(floor, tasks[i].cost.pressure);
    reorder_region(function, &regions[i], tasks[i].order);
    free(tasks[i].frugal);
    free(tasks[i].order);
    region_free(&regions[i].region);
  }
  arrfree(tasks);
  arrfree(regions);
  free(frequencies);
}
