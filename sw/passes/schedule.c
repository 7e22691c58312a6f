/* Schedules a function's regions. The hungriest of them sets the occupancy, so those go first; the
 * others may then use as many registers as it needed. */
#include <string.h>

#include "base/alloc.h"
#include "csim/lower/motion.h"
#include "csim/ptx/liveness.h"
#include "sw/passes/pass.h"

/* A region is kept unless it gets shorter by more than 1 part in this many: a lesser gain is within
 * the error of the latencies, and is as likely to be a loss. */
enum { LEAST_GAIN_DIVISOR = 32 };

typedef struct {
  PlacedRegion *placed;
  ScheduleCost input;
  int *order;
  int floor;       /* with which the order was found, or PTX_NONE */
  const char *why; /* the search ended as it did */
} Task;

/* To the nearest cycle. Rounding up would see a stall after every addition even on a full SM, and
 * a scheduler would then delay the region's loads to fill it. */
static int exposed_latency(const void *context, const PtxInstruction *instruction) {
  const Job *job = context;
  int overlap = is_long_load(instruction) ? 1 : job->overlap;
  return MAX((latency_of(job->options->config, instruction) + overlap / 2) / overlap, 1);
}

PlacedRegion *job_regions(const Job *job) {
  return find_regions(job->function, exposed_latency, job);
}

static void set_floor(const Job *job, Region *region, int floor) {
  for (int count = 0; count <= REGION_MAX_PRESSURE; count++)
    region->ceiling[count] = MAX(job->ceiling[count], floor);
}

static bool solve(const Job *job, Pass pass, Task *task, int floor, Error *error) {
  Region *region = &task->placed->region;
  set_floor(job, region, floor);
  if (task->floor == floor) return true;
  int *order = xcalloc((size_t)region->node_count, sizeof(int));
  ScheduleCost cost = list_schedule(region, order);
  if (task->order && schedule_is_better(schedule_cost(region, task->order), cost))
    memcpy(order, task->order, (size_t)region->node_count * sizeof(int));
  free(task->order);
  task->order = order;
  task->floor = floor;
  return pass != PASS_ACO || aco_schedule(job->aco, region, order, &task->why, error);
}

static int by_hunger(const void *left, const void *right) {
  const Task *a = *(Task *const *)left, *b = *(Task *const *)right;
  return a->input.pressure != b->input.pressure ? b->input.pressure - a->input.pressure
                                                : a->placed->first - b->placed->first;
}

/* Raises *floor to the least ceiling that every region can keep to. */
static bool find_floor(const Job *job, Pass pass, Task *tasks, int *floor, Error *error) {
  Task **queue = NULL;
  for (int i = 0; i < arrlen(tasks); i++) arrput(queue, &tasks[i]);
  qsort(queue, arrlenu(queue), sizeof *queue, by_hunger);
  int registers = ptx_peak_registers(job->module, job->function);
  bool is_set_by_call = registers > queue[0]->input.pressure;
  *floor = job->ceiling[is_set_by_call ? registers : 0];
  bool is_solved = true;
  for (int i = 0; is_solved && i < arrlen(queue) && queue[i]->input.pressure > *floor; i++) {
    is_solved = solve(job, pass, queue[i], *floor, error);
    if (is_solved) *floor = schedule_cost(&queue[i]->placed->region, queue[i]->order).ceiling;
    queue[i]->floor = *floor; /* what it reached is also its best for that floor */
  }
  arrfree(queue);
  return is_solved;
}

static bool is_worthwhile(ScheduleCost after, ScheduleCost before) {
  before.length -= before.length / LEAST_GAIN_DIVISOR;
  return schedule_is_better(after, before);
}

static void apply(const Job *job, Pass pass, const Task *task) {
  const Region *region = &task->placed->region;
  PtxInstruction *code = &job->function->instructions[task->placed->first];
  ScheduleCost before = schedule_cost(region, NULL), after = schedule_cost(region, task->order);
  const char *name = pass_names[pass], *comma = task->why ? "; " : "",
             *why = task->why ? task->why : "";
  if (is_worthwhile(after, before)) {
    explain(job, code->line,
            "%s: reordered %d instructions for %s: %d -> %d cycles, %d -> %d registers%s%s", name,
            region->node_count, after.ceiling < before.ceiling ? "occupancy" : "length",
            before.length, after.length, before.pressure, after.pressure, comma, why);
    reorder_region(job->function, task->placed, task->order);
  } else if (region->node_count > 1) {
    explain(job, code->line,
            "%s: kept %d instructions: nothing clearly beats %d cycles within %d registers%s%s",
            name, region->node_count, before.length, before.ceiling, comma, why);
  }
}

bool schedule_function(const Job *job, Pass pass, Error *error) {
  PlacedRegion *regions = job_regions(job);
  Task *tasks = NULL;
  for (int i = 0; i < arrlen(regions); i++)
    arrput(tasks,
           ((Task){&regions[i], schedule_cost(&regions[i].region, NULL), .floor = PTX_NONE}));
  int floor = 0;
  bool is_solved = !tasks || find_floor(job, pass, tasks, &floor, error);
  for (int i = 0; i < arrlen(tasks); i++) {
    is_solved = is_solved && solve(job, pass, &tasks[i], floor, error);
    if (is_solved) apply(job, pass, &tasks[i]);
    free(tasks[i].order);
    region_free(&regions[i].region);
  }
  arrfree(tasks);
  arrfree(regions);
  return is_solved;
}
