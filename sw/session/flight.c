#include "sw/session/flight.h"

#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "sw/session/membership.h"
#include "sw/session/trial.h"

/* A trial of a kernel that never ends must not keep it from starting. */
#define MAX_TRIAL_INSTRUCTIONS (UINT64_C(1) << 30)

enum { MAX_TIMED_ALONE = 1000 }; /* launches, each of which takes a fork */

static bool is_timed(const Session *session, uint64_t number) {
  const RunOptions *options = &session->options;
  return session->cosim && number >= options->first_timed && number <= options->last_timed;
}

static uint64_t digest_of(const Launch *launch, const char *name, uint64_t place) {
  Dim3 grid = launch->grid, block = launch->block;
  uint32_t shape[] = {
      grid.x, grid.y, grid.z, block.x, block.y, block.z, launch->dynamic_shared_bytes};
  return XXH3_64bits_withSeed(name, strlen(name), XXH3_64bits_withSeed(shape, sizeof shape, place));
}

static void print_for_kernel(void *context, const char *text, size_t length) {
  const Flight *flight = context;
  watch_hide_progress(flight->session->watch);
  fwrite(text, 1, length, stdout);
}

/* The model knows a kernel by its mangled name. */
static void use_plain_name(Error *error, const char *mangled, const char *plain) {
  const char *at;
  for (size_t done = 0; (at = strstr(error->message + done, mangled));) {
    int before = (int)(at - error->message);
    fail_with(error, error->status, "%.*s%s%s", before, error->message, plain,
              at + strlen(mangled));
    done = (size_t)before + strlen(plain);
  }
}

/* Each launch's counts go at once, so that no end of the program loses them. */
static void record_profile(Session *session, const Launch *launch) {
  profile_add_launch(&session->unsent, launch);
  for (size_t i = 0; i < arrlenu(session->unsent.functions); i++) {
    FunctionProfile *function = &session->unsent.functions[i];
    if (!function->largest.blocks && !function->branches) continue;
    Record entry = {RECORD_SHAPE, function->name, .profile.shape = function->largest};
    memcpy(entry.profile.hash, function->hash, sizeof function->hash);
    session_record(session, &entry);
    entry.kind = RECORD_BRANCH;
    for (size_t n = 0; n < arrlenu(function->branches); n++) {
      entry.profile.branch = function->branches[n];
      session_record(session, &entry);
    }
    function->largest = (LaunchShape){0};
    arrfree(function->branches);
  }
}

bool flight_is_possible(Session *session, Launch *launch, const KernelInfo *info, Error *why) {
  KernelRun run = {.launch = launch,
                   .registers = info->registers,
                   .timed = is_timed(session, session->others_launches + session->queued + 1)};
  if (gpu_admits(session->gpu, &run, why)) return true;
  use_plain_name(why, launch->kernel->name, info->name);
  return false;
}

Ticket flight_queue(Session *session, uint64_t parent, uint32_t stream) {
  static _Thread_local uint64_t own_launches;
  if (stream != session->last_stream && session->queued > session->summary.launches)
    session->last_mixed = session->queued + 1;
  session->last_stream = stream;
  membership_member();
  membership_ledger()->queued++;
  return (Ticket){++session->queued, parent, parent ? 0 : ++own_launches};
}

void flight_drop(Session *session, const char *reason) {
  membership_ledger()->queued--;
  session_note_refusal(session, reason);
}

/* Starting. */

/* Compiling a kernel again would replace the code that such a launch is running. */
static bool is_under_way(const Session *session, const Kernel *kernel) {
  for (size_t i = 0; i < arrlenu(session->flights); i++)
    if (session->flights[i]->as_written == kernel) return true;
  return false;
}

/* --profile is of the code as it was written, which only trials run. So it needs all of them. */
static bool optimize(Session *session, KernelRun *run, const KernelInfo *info, Error *error) {
  const RunOptions *options = &session->options;
  if (!optimizer_lower(&session->optimizer, info->program, run->launch->kernel, &(uint32_t){0},
                       error))
    return false;
  bool compiles = !is_under_way(session, run->launch->kernel) &&
                  optimizer_wants_trial(&session->optimizer, run->launch);
  uint64_t limit = run->timed || !session->cosim ? session_instruction_limit(session) : UINT64_MAX;
  if (!options->profile) limit = MIN(limit, MAX_TRIAL_INSTRUCTIONS);
  if ((compiles || options->profile) &&
      !trial_run(session->gpu, &session->parts, *run, limit, error))
    return false;
  if (compiles && !optimizer_compile(&session->optimizer, info->program, run->launch, error))
    return false;
  optimizer_substitute(&session->optimizer, session->gpu, run);
  return true;
}

/* The ledger and the watch follow the run in stretches, each of which ends as a kernel does. */
static void begin_stretch(Session *session, const char *name) {
  Ledger *ledger = membership_ledger();
  Tally before = ledger_begin(ledger, membership_member());
  if (!arrlenu(session->flights)) {
    if (!ledger->is_concurrent) gpu_skip_to(session->gpu, before.cycles);
    session->others_launches =
        ledger->is_concurrent ? 0 : before.launches - session->summary.launches;
  }
  watch_begin(session->watch, name, before);
}

static bool has_timed_run(const Session *session, const Flight *except) {
  for (size_t i = 0; i < arrlenu(session->flights); i++)
    if (session->flights[i] != except && session->flights[i]->run.timed) return true;
  return false;
}

static void tell_clock(Session *session) {
  Passage present = {0};
  session_place(session, &present);
  int64_t clock = (int64_t)(present.origin + session->now - gpu_moment(session->gpu)->cycle);
  if (clock != session->clock_told)
    session_record(session, &(Record){RECORD_CLOCK, .clock = clock});
  session->clock_told = clock;
}

/* Timing a launch twice is worth it only if it may share the GPU, and the figure is kept. */
static void time_alone(Session *session, Flight *flight) {
  const RunOptions *options = &session->options;
  bool may_share = flight->company || flight->ticket.index <= session->last_mixed;
  if (!may_share || !flight->run.timed || options->memory ||
      !(options->stats || options->timeline) || session->timed_alone == MAX_TIMED_ALONE)
    return;
  session->timed_alone++;
  flight->alone_cycles = trial_time(session->gpu, &session->parts, flight->run);
}

static bool submit(Session *session, Flight *flight, Error *error) {
  if (flight->run.timed && !has_timed_run(session, flight)) tell_clock(session);
  time_alone(session, flight);
  flight->is_undecided = false;
  return gpu_submit(session->gpu, &flight->run, error) == GPU_DONE;
}

/* A sampled run times every kernel that starts beside another. */
static bool submit_or_hold(Session *session, Flight *flight, Error *error) {
  flight->is_undecided = session->options.samples && flight->run.timed && !flight->company;
  if (flight->is_undecided) return gpu_admits(session->gpu, &flight->run, error);
  Flight *held = flight->company && session->flights[0]->is_undecided ? session->flights[0] : NULL;
  return (!held || submit(session, held, error)) && submit(session, flight, error);
}

bool flight_start(Session *session, Flight *flight, Error *error) {
  Launch *launch = &flight->launch;
  flight->company = (uint32_t)arrlenu(session->flights);
  if (!flight->company) begin_stretch(session, flight->info.name);
  launch->number = session->others_launches + flight->ticket.index;
  launch->textures = &session->textures;
  launch->clock_mhz = session->options.config.gpu_clock_mhz;
  launch->context = flight;
  launch->print = print_for_kernel;
  launch->checker = session->checker;
  flight->session = session;
  flight->as_written = launch->kernel;
  flight->submitted = session->now;
  flight->run = (KernelRun){.launch = launch,
                            .registers = flight->info.registers,
                            .timed = is_timed(session, launch->number),
                            .priority = (uint8_t)-flight->passage.priority,
                            .stream = (uint8_t)flight->passage.stream,
                            .is_cooperative = launch->grid_barrier};
  if (session->options.passes.count && !optimize(session, &flight->run, &flight->info, error))
    return false;
  if (!submit_or_hold(session, flight, error)) return false;
  flight->has_shared = flight->company;
  if (flight->company) session->flights[0]->has_shared = true; /* any others have already */
  arrput(session->flights, flight);
  return true;
}

/* Copies go ahead of a kernel that is to be estimated only if it waits for them. */
bool flights_are_timed(const Session *session) {
  const Flight *first = arrlenu(session->flights) ? session->flights[0] : NULL;
  return has_timed_run(session, NULL) ||
         (first && (first->is_estimated || (first->run.warms && !first->has_waited)));
}

void flights_forget_allocations(Session *session) {
  for (size_t i = 0; i < arrlenu(session->flights); i++)
    launch_forget_reach(&session->flights[i]->launch);
}

/* Ending. */

/* Programs divide by elapsed time, so an untimed kernel takes as long as it would with no stall. */
static void complete_passage(Session *session, Flight *flight) {
  const GpuConfig *config = &session->options.config;
  const KernelRun *run = &flight->run;
  Passage *passage = &flight->passage;
  if (flight->is_estimated) {
    passage->end = session->now;
    passage->start = MIN(flight->submitted + run->counters.launch_cycles, passage->end);
  } else if (run->timed) {
    passage->end = flight->submitted + run->end - run->start;
    passage->start =
        run->counters.blocks ? flight->submitted + run->first_block - run->start : passage->end;
  } else {
    uint64_t cycles = run->counters.warp_instructions / config->gpu_sms / config->sm_slots + 1;
    passage->start = flight->submitted;
    passage->end = MAX(flight->submitted + cycles, session->now);
  }
  if (!flights_are_timed(session)) session->now = MAX(session->now, passage->end);
  passage->end = MIN(passage->end, session->now);
  session_place(session, passage);
}

static void record_cover(void *session, const Record *record) { session_record(session, record); }

static void record_kernel(Session *session, const Flight *flight, bool is_finished) {
  const Launch *launch = &flight->launch;
  const KernelRun *run = &flight->run;
  CosimReport checks = session->cosim ? cosim_report(session->cosim) : (CosimReport){0};
  uint64_t cycles = run->timed ? run->end - run->start : run->counters.cycles;
  KernelRecord kernel = {
      .launch = launch->number,
      .index = flight->ticket.index,
      .parent = flight->ticket.parent,
      .passage = flight->passage,
      .process = membership_member()->birth,
      .grid = launch->grid,
      .block = launch->block,
      .registers = run->registers,
      .blocks_per_sm = run->blocks_per_sm,
      .shared_bytes = launch->kernel->shared_bytes + launch->dynamic_shared_bytes,
      .is_timed = run->timed,
      .is_finished = is_finished,
      .is_from_nvcc = flight->info.is_from_nvcc,
      .is_estimated = flight->is_estimated,
      .has_shared = flight->has_shared,
      .was_held = run->was_held,
      .company = flight->company,
      .digest = digest_of(launch, flight->info.name, flight->ticket.place - 1),
      .decisions = checks.decisions - session->summary.decisions,
      .mismatches = checks.mismatches - session->summary.mismatches,
      .cycles = cycles,
      .alone_cycles = flight->has_shared && run->timed ? flight->alone_cycles : cycles,
      .launch_cycles = MIN(cycles, session->options.config.gpu_launch_cycles),
      .uncertainty = flight->uncertainty,
      .counters = run->counters};
  kernel.parallel_seconds = flight->run.parallel_seconds;
  session_record(session, &(Record){RECORD_KERNEL, flight->info.name, .kernel = kernel});
  if (session->cosim)
    cover_records_send(&session->covers_sent, cosim_covers(session->cosim), record_cover, session);
}

static Flight *hand_back(Session *session, KernelRun *run, bool is_finished) {
  Flight *flight = run->launch->context;
  Launch *launch = &flight->launch;
  size_t place = 0;
  while (session->flights[place] != flight) place++;
  arrdel(session->flights, place);
  bool has_faulted = launch->fault.kind && launch->fault.kind != FAULT_ENDLESS_WAIT;
  run->counters.failed_launches = has_faulted;
  Tally added = watch_end(session->watch, flight->info.name, run);
  launch->kernel = flight->as_written;
  complete_passage(session, flight);
  record_kernel(session, flight, is_finished);
  if (session->options.profile) record_profile(session, launch);
  if (has_faulted) {
    Error fault = {0};
    fail(&fault, "%s", launch->fault.text);
    use_plain_name(&fault, launch->kernel->name, flight->info.name);
    session_record(session, &(Record){.kind = RECORD_FAULT, .text = fault.message});
    error_clear(&fault);
  }
  membership_ledger()->queued--;
  ledger_end(membership_ledger(), added);
  if (arrlenu(session->flights)) begin_stretch(session, session->flights[0]->info.name);
  return flight;
}

static void explain(Session *session, GpuOutcome outcome, Error *error) {
  if (outcome == GPU_STOPPED && !cosim_explain(session->cosim, error) && !error->message)
    fail(error, "a scheduler stopped the run");
  for (size_t i = 0; outcome == GPU_FAULT && i < arrlenu(session->flights); i++) {
    const Fault *fault = &session->flights[i]->launch.fault;
    if (fault->kind && fault->kind != FAULT_ENDLESS_WAIT) fail(error, "%s", fault->text);
  }
  for (size_t i = 0; i < arrlenu(session->flights); i++)
    use_plain_name(error, session->flights[i]->as_written->name, session->flights[i]->info.name);
}

/* Sampling. Only the oldest flight can be undecided or estimated. */

/* A fork must not correct its parent's estimates. */
static LaunchSampler *sampler_of(Session *session) {
  pid_t process = membership_member()->birth.pid;
  if (session->sampling_process != process) {
    launch_sampler_destroy(session->sampler);
    session->sampler = launch_sampler_create(&session->options.config);
    session->sampling_process = process;
  }
  return session->sampler;
}

static bool decide(Session *session, Flight *flight, Error *error) {
  flight->choice = launch_sampler_choose(sampler_of(session), session->gpu, &flight->run);
  flight->is_undecided = false;
  return flight->choice.kind == CHOICE_DONE || submit(session, flight, error);
}

/* For a flight whose run has ended. */
static void learn(Session *session, Flight *flight) {
  KernelRun *run = &flight->run;
  if (flight->has_shared || flight->has_waited || flight->launch.has_read_clock)
    launch_sampler_distrust(sampler_of(session), run);
  if (flight->choice.kind == CHOICE_NONE || (run->timed && flight->has_shared)) return;
  Record record = {.kind = RECORD_CORRECTION};
  flight->uncertainty =
      launch_sampler_learn(session->sampler, &flight->choice, run, &record.correction);
  if (run->timed) session_record(session, &record);
  flight->is_estimated = !run->timed;
}

/* Another kernel that starts meanwhile cuts it short, and makes the next ones like it timed. */
static GpuOutcome pass_estimate(Session *session, Flight *flight, uint64_t until, Flight **ended) {
  uint64_t end = MAX(flight->submitted + flight->run.counters.cycles, session->now);
  if (arrlenu(session->flights) > 1)
    launch_sampler_distrust(session->sampler, &flight->run);
  else if ((session->now = MIN(end, until)) < end)
    return GPU_PAUSED;
  *ended = hand_back(session, &flight->run, true);
  return GPU_DONE;
}

GpuOutcome flights_advance(Session *session, uint64_t until, Flight **ended, Error *error) {
  Flight *first = session->flights[0];
  *ended = NULL;
  for (size_t i = 0; i < arrlenu(session->flights); i++)
    session->flights[i]->launch.is_watched = session->is_watched;
  if (first->is_undecided && !decide(session, first, error)) return GPU_NO_ROOM;
  if (first->is_estimated) return pass_estimate(session, first, until, ended);
  const GpuMoment *moment = gpu_moment(session->gpu);
  uint64_t from = moment->cycle, to = from + (until - session->now);
  KernelRun *run = NULL;
  GpuOutcome outcome = session->systemc
                           ? systemc_advance(session->systemc, session->gpu, to, &run, error)
                           : gpu_advance(session->gpu, to, &run, error);
  session->now += moment->cycle - from;
  first->has_waited |= outcome == GPU_WAITING;
  if (run && session->options.samples) learn(session, run->launch->context);
  if (first->is_estimated) return pass_estimate(session, first, until, ended);
  if (run) *ended = hand_back(session, run, outcome == GPU_DONE);
  if (outcome != GPU_DONE && outcome != GPU_PAUSED) explain(session, outcome, error);
  return outcome;
}

Flight *flights_abort(Session *session) {
  if (!arrlenu(session->flights)) return NULL;
  session->has_faulted = true;
  Flight *first = session->flights[0];
  if (first->is_undecided) first->run.timed = false;
  if (first->is_undecided || first->is_estimated)
    return hand_back(session, &first->run, first->is_estimated);
  uint64_t from = gpu_moment(session->gpu)->cycle;
  KernelRun *run = gpu_abort(session->gpu);
  session->now += gpu_moment(session->gpu)->cycle - from;
  return hand_back(session, run, false);
}
