#include "csim/gpu/windows.h"

#include "base/bits.h"
#include "base/clock.h"
#include "csim/gpu/notes.h"

enum {
  SHORTEST_WINDOW = 4,
  WORTH_SHARING = 200 /* SM cycles in a window: some tens of microseconds */
};

/* The team's items. The longest come first. */
enum { ITEM_MEMORY, ITEM_DISPATCHER, ITEM_FIRST_SM };

/* The SMs run from `start` to `end`, and the rest from there to `ahead`. */
typedef struct {
  Gpu *gpu;
  uint64_t start, end, ahead;
  SmMask busy;
  bool has_memory_run;
  _Alignas(64) bool has_dispatcher_stopped;
  double seconds[ITEM_FIRST_SM];
} Round;

uint32_t windows_length(const Gpu *gpu) {
  uint32_t lookahead = MIN(mem_lookahead(gpu->chip.mem), gpu->chip.config.sm_turnaround_cycles);
  return lookahead / 2 < SHORTEST_WINDOW ? 0 : MIN(lookahead / 2, MEM_MOST_APART);
}

bool windows_can_run(const Gpu *gpu, uint64_t stop) {
  const Schedulers *schedulers = gpu->parts.schedulers;
  if (!gpu->chip.config.sim_windows || (schedulers && schedulers->in_cycle_order)) return false;
  FOR_EACH_BIT(seat, gpu->running)
    if (!gpu->chip.kernels[seat].has_parts) return false;
  return gpu->moment.cycle + SHORTEST_WINDOW <= stop && !gpu->draining &&
         !dispatch_nears_an_end(&gpu->dispatch) && mem_can_part(gpu->chip.mem);
}

static void run_sm(const Round *round, unsigned index, Books *books) {
  Gpu *gpu = round->gpu;
  Site *site = &gpu->sites[index];
  Sm *sm = gpu->sms[index];
  Mem *mem = gpu->chip.mem;
  sm_resume(sm, books);
  uint64_t answer = mem_attend(mem, (int)index, &site->moment.cycle, books->counters);
  const Delivery *next = site->deliveries, *last = next ? next + arrlenu(next) : NULL;
  site->wake = MAX(site->wake, round->start);
  for (site->cycles_run = 0; site->status == SM_RUNNING; site->cycles_run++) {
    uint64_t delivery = next == last ? NEVER : next->cycle;
    uint64_t now = MIN(MIN(answer, delivery), site->wake);
    if (now >= round->end) break;
    site->moment.cycle = now;
    if (answer == now) answer = mem_receive(mem, (int)index);
    if (delivery == now) sm_take_block(sm, next++);
    if (delivery == now || site->wake == now) site->status = sm_cycle(sm, now, &site->wake);
  }
  if (next) arrdeln(site->deliveries, 0, arrlenu(site->deliveries));
}

static void run_dispatcher(Round *round) {
  Gpu *gpu = round->gpu;
  Dispatch *dispatch = &gpu->dispatch;
  for (uint64_t now = round->end; (now = MAX(now, dispatch->due)) < round->ahead; now++) {
    DispatchResult result;
    gpu->moment.cycle = now;
    round->has_dispatcher_stopped = !dispatch_cycle(dispatch, now, &result);
    if (round->has_dispatcher_stopped) return;
    if (result.delivery.seat) arrput(gpu->deliveries, result.delivery);
  }
}

static void run_memory(const Round *round, Books *books) {
  mem_run_ahead(round->gpu->chip.mem, round->ahead, books->counters);
}

static void run_item(void *context, unsigned item, unsigned member) {
  Round *round = context;
  Gpu *gpu = round->gpu;
  unsigned sm = item - ITEM_FIRST_SM;
  if (item >= ITEM_FIRST_SM && !sm_mask_has(&round->busy, sm)) return;
  double start = wall_seconds();
  if (item == ITEM_MEMORY && !round->has_memory_run) run_memory(round, &gpu->books[member]);
  if (item == ITEM_DISPATCHER) run_dispatcher(round);
  if (item >= ITEM_FIRST_SM) run_sm(round, sm, &gpu->books[member]);
  *(item < ITEM_FIRST_SM ? &round->seconds[item] : &gpu->sites[sm].seconds) =
      wall_seconds() - start;
}

/* All but the longest item. */
static double parallel_seconds(const Round *round) {
  double sum = round->seconds[ITEM_MEMORY] + round->seconds[ITEM_DISPATCHER];
  double longest = MAX(round->seconds[ITEM_MEMORY], round->seconds[ITEM_DISPATCHER]);
  FOR_EACH_SM_IN(sm, &round->busy) {
    sum += round->gpu->sites[sm].seconds;
    longest = MAX(longest, round->gpu->sites[sm].seconds);
  }
  return sum - longest;
}

static bool reads_directly(const Gpu *gpu) {
  FOR_EACH_BIT(seat, gpu->running)
    if (gpu->chip.kernels[seat].launch->kernel->reads_directly) return true;
  return false;
}

/* A kernel that reads device memory directly must not do so while the L2 writes it. */
static void run_round(Round *round, bool is_shared) {
  Gpu *gpu = round->gpu;
  round->has_memory_run = !is_shared || reads_directly(gpu);
  if (round->has_memory_run) run_memory(round, gpu->books);
  if (is_shared) {
    gpu->books_used = team_size(gpu->team);
    team_run(gpu->team, ITEM_FIRST_SM + gpu->chip.config.gpu_sms, run_item, round);
    gpu->parallel_seconds += parallel_seconds(round);
    return;
  }
  run_dispatcher(round);
  FOR_EACH_SM_IN(sm, &round->busy) run_sm(round, sm, gpu->books);
}

/* What the SMs did, and the first of them to fail, if any. */
typedef struct {
  uint64_t cycles_run;
  unsigned count;
  const Site *failed;
} Survey;

static Survey survey_round(Gpu *gpu, const SmMask *busy) {
  Survey survey = {0};
  FOR_EACH_SM_IN(sm, busy) {
    const Site *site = &gpu->sites[sm];
    sm_mask_set(&gpu->awake, sm, site->wake != NEVER);
    survey.cycles_run += site->cycles_run;
    survey.count++;
    if (site->status != SM_RUNNING &&
        (!survey.failed || site->moment.cycle < survey.failed->moment.cycle))
      survey.failed = site;
  }
  return survey;
}

/* Gives each side what the other has sent, and finds the SMs that have work before `end`. */
static SmMask exchange(Gpu *gpu, const SmMask *ran, uint64_t end) {
  notes_merge(gpu, ran);
  SmMask busy = mem_exchange(gpu->chip.mem, ran);
  for (size_t i = 0; i < arrlenu(gpu->deliveries); i++) {
    arrput(gpu->sites[gpu->deliveries[i].sm].deliveries, gpu->deliveries[i]);
    sm_mask_set(&busy, gpu->deliveries[i].sm, true);
  }
  if (gpu->deliveries) arrdeln(gpu->deliveries, 0, arrlenu(gpu->deliveries));
  FOR_EACH_SM_IN(sm, &gpu->awake)
    if (gpu->sites[sm].wake < end) sm_mask_set(&busy, sm, true);
  return busy;
}

static SmStatus fail_at(Gpu *gpu, const Site *site) {
  if (site && site->status == SM_FAULT) sm_report_fault(gpu->sms[site - gpu->sites]);
  return site ? site->status : SM_PORT_STOPPED;
}

SmStatus windows_run(Gpu *gpu, uint64_t stop) {
  Mem *mem = gpu->chip.mem;
  uint32_t length = windows_length(gpu);
  Round round = {.gpu = gpu, .ahead = gpu->moment.cycle, .end = gpu->moment.cycle};
  Survey survey = {0};
  mem_part(mem);
  gpu->is_in_windows = true;
  do {
    round.start = round.end;
    round.end = round.ahead;
    if (!round.has_dispatcher_stopped && !dispatch_nears_an_end(&gpu->dispatch))
      round.ahead = MIN(stop, round.end + length);
    run_round(&round, survey.count > 1 && survey.cycles_run >= WORTH_SHARING);
    if (round.has_dispatcher_stopped) round.ahead = MIN(round.ahead, gpu->moment.cycle + 1);
    survey = survey_round(gpu, &round.busy);
    if (survey.failed) mem_drop_answers(mem);
    round.busy = exchange(gpu, &round.busy, round.ahead);
  } while (round.end < round.ahead && !survey.failed);
  mem_rejoin(mem);
  gpu->is_in_windows = false;
  gpu->moment.cycle = round.end;
  if (!survey.failed && !round.has_dispatcher_stopped) return SM_RUNNING;
  mem_drop_answers(mem);
  return fail_at(gpu, survey.failed);
}
