#include "sw/run/session.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "csim/ptx/liveness.h"
#include "sw/run/membership.h"
#include "sw/run/trial.h"

/* A trial of a kernel that never ends must not keep it from starting. */
#define MAX_TRIAL_INSTRUCTIONS (UINT64_C(1) << 30)

void session_announce(void) { membership_start(); }

static void record(void *context, const Record *entry) {
  Session *session = context;
  summary_add(&session->summary, entry);
  journal_add(membership_journal(), entry);
}

static void record_port(Session *session, CosimPortReport port, bool is_block_port) {
  for (unsigned i = 0; i < port.stats->count; i++)
    record(session, &(Record){RECORD_STAT, port.stats->list[i].name,
                              .stat = is_block_port * PORT_MAX_STATS + i});
  if (!port.rtl_file) return;
  char *text = xasprintf("%s\n%s", port.rtl_file, port.reference ? port.reference : "");
  record(session, &(Record){RECORD_PORT, text, .port = {is_block_port, port.rules_only}});
  free(text);
}

/* Where there are no cycles to count, no GPU issues more than its slots allow. */
static uint64_t instruction_limit(const RunOptions *options) {
  uint64_t slots = (uint64_t)options->config.gpu_sms * options->config.sm_slots;
  bool has_limit = options->max_cycles && options->max_cycles < UINT64_MAX / slots;
  return has_limit ? options->max_cycles * slots : UINT64_MAX;
}

static void check_progress(void *context, uint64_t instructions) {
  Session *session = context;
  const Ledger *ledger = membership_ledger();
  const char *option = ledger->is_concurrent ? run_options_need_order(&session->options) : NULL;
  Error error = {0};
  if (ledger->stop)
    fail_with(&error, ledger->stop, "%s is stopped, since the run has ended",
              program_invocation_short_name);
  else if (option)
    fail(&error,
         "--%s needs one order of launches, but two programs are launching at once.\n"
         "  Start each when the one before it has ended.",
         option);
  else if (!session->cosim && instructions > instruction_limit(&session->options))
    fail_with(&error, STATUS_STUCK,
              "the kernels have run more instructions than fit in --max-cycles");
  if (error.message) session_stop(session, &error);
}

static bool start(Session *session, Error *error) {
  RunOptions *options = &session->options;
  if (!membership_options(options, error) || !run_options_resolve(options, error)) return false;
  session->optimizer.options = (CompilerOptions){
      .passes = options->passes, .config = &options->config, .backend = BACKEND_CPU};
  session->memory = device_create(DEVICE_SPAN, true, error);
  if (!session->memory) return false;
  if (options->engine != ENGINE_FUNCTIONAL) {
    session->cosim = cosim_open(&options->cosim, &options->config, error);
    if (!session->cosim) return false;
    record_port(session, cosim_report(session->cosim).warp, false);
    record_port(session, cosim_report(session->cosim).block, true);
  }
  session->watch = watch_create(options, membership_journal(), check_progress, session);
  session->parts =
      (GpuParts){.config = &options->config,
                 .memory = session->memory,
                 .schedulers = session->cosim ? cosim_schedulers(session->cosim) : NULL,
                 .observer = watch_observer(session->watch),
                 .max_cycles = options->max_cycles};
  if (options->engine == ENGINE_SYSTEMC) {
    session->systemc = systemc_open(options->memory, &session->parts, error);
    if (!session->systemc) return false;
  }
  session->gpu = gpu_create(&session->parts);
  return true;
}

Session *session_open(Error *error) {
  static Session session;
  session = (Session){.started = wall_seconds()};
  return start(&session, error) ? &session : NULL;
}

void session_note_failure(Session *session, const char *reason) {
  record(session, &(Record){.kind = RECORD_FAILED_CALL, .text = reason});
}

void session_note_refusal(Session *session, const char *reason) {
  record(session, &(Record){.kind = RECORD_REFUSAL, .text = reason});
}

static uint64_t digest_of(const Launch *launch, const char *name, uint64_t place) {
  Dim3 grid = launch->grid, block = launch->block;
  uint32_t shape[] = {
      grid.x, grid.y, grid.z, block.x, block.y, block.z, launch->dynamic_shared_bytes};
  return XXH3_64bits_withSeed(name, strlen(name), XXH3_64bits_withSeed(shape, sizeof shape, place));
}

static void print_for_kernel(void *context, const char *text, size_t length) {
  Session *session = context;
  watch_hide_progress(session->watch);
  fwrite(text, 1, length, stdout);
}

static void record_kernel(Session *session, const KernelRun *run, const KernelInfo *info,
                          uint64_t start, bool is_finished) {
  const Launch *launch = run->launch;
  CosimReport checks = session->cosim ? cosim_report(session->cosim) : (CosimReport){0};
  KernelRecord kernel = {
      .launch = launch->number,
      .start = start,
      .process = membership_member()->birth,
      .grid = launch->grid,
      .block = launch->block,
      .registers = run->registers,
      .blocks_per_sm = run->blocks_per_sm,
      .shared_bytes = launch->kernel->shared_bytes + launch->dynamic_shared_bytes,
      .is_timed = run->timed,
      .is_finished = is_finished,
      .is_from_nvcc = info->is_from_nvcc,
      .digest = digest_of(launch, info->name, session->summary.launches),
      .decisions = checks.decisions - session->summary.decisions,
      .mismatches = checks.mismatches - session->summary.mismatches,
      .counters = run->counters};
  record(session, &(Record){RECORD_KERNEL, info->name, .kernel = kernel});
  if (session->cosim)
    cover_records_send(&session->covers_sent, cosim_covers(session->cosim), record, session);
}

/* Programs divide by elapsed time, so an untimed kernel takes as long as it would with no stall. */
static void advance_time(Session *session, const KernelRun *run) {
  const GpuConfig *config = &session->options.config;
  uint64_t cycles = run->timed
                        ? run->counters.cycles
                        : run->counters.warp_instructions / config->gpu_sms / config->sm_slots + 1;
  session->milliseconds += (double)cycles / config->gpu_clock_mhz / 1e3;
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
    record(session, &entry);
    entry.kind = RECORD_BRANCH;
    for (size_t n = 0; n < arrlenu(function->branches); n++) {
      entry.profile.branch = function->branches[n];
      record(session, &entry);
    }
    function->largest = (LaunchShape){0};
    arrfree(function->branches);
  }
}

bool session_measure(Session *session, const Kernel *kernel, KernelInfo *info, Error *error) {
  if (session->options.passes.count)
    kernel = optimizer_lower(&session->optimizer, info->program, kernel, &info->registers, error);
  else if (!info->registers)
    info->registers = (uint32_t)ptx_peak_registers(kernel->module, kernel->function);
  if (!kernel) return false;
  info->local_bytes = kernel->local_bytes;
  return true;
}

/* --profile is of the code as it was written, which only trials run. So it needs all of them. */
static bool optimize(Session *session, KernelRun *run, const KernelInfo *info, Error *error) {
  const RunOptions *options = &session->options;
  if (!optimizer_lower(&session->optimizer, info->program, run->launch->kernel, &(uint32_t){0},
                       error))
    return false;
  bool compiles = optimizer_wants_trial(&session->optimizer, run->launch);
  uint64_t limit = run->timed || !session->cosim ? instruction_limit(options) : UINT64_MAX;
  if (!options->profile) limit = MIN(limit, MAX_TRIAL_INSTRUCTIONS);
  if (run->timed && dim3_count(run->launch->grid) > BLOCK_MAX_GRID) limit = 0; /* to be refused */
  if ((compiles || options->profile) &&
      !trial_run(session->gpu, watch_observer(session->watch), *run, limit, error))
    return false;
  if (compiles && !optimizer_compile(&session->optimizer, info->program, run->launch, error))
    return false;
  optimizer_substitute(&session->optimizer, session->gpu, run);
  return true;
}

static GpuOutcome simulate(Session *session, KernelRun *run, Error *error) {
  GpuOutcome outcome = session->systemc ? systemc_run(session->systemc, session->gpu, run, error)
                                        : gpu_run(session->gpu, run, error);
  if (outcome == GPU_STOPPED && !cosim_explain(session->cosim, error) && !error->message)
    fail(error, "a scheduler stopped the run");
  if (outcome == GPU_FAULT) fail(error, "%s", run->launch->fault.text);
  session->has_faulted = outcome == GPU_FAULT;
  run->counters.failed_launches = outcome == GPU_FAULT;
  return outcome;
}

GpuOutcome session_launch(Session *session, Launch *launch, const KernelInfo *info, Error *error) {
  const RunOptions *options = &session->options;
  const Kernel *as_written = launch->kernel;
  Ledger *ledger = membership_ledger();
  Tally before = ledger_begin(ledger, membership_member());
  if (!ledger->is_concurrent) gpu_skip_to(session->gpu, before.cycles);
  launch->number = (ledger->is_concurrent ? session->summary.launches : before.launches) + 1;
  launch->textures = &session->textures;
  launch->clock_mhz = options->config.gpu_clock_mhz;
  launch->context = session;
  launch->print = print_for_kernel;
  KernelRun run = {.launch = launch,
                   .registers = info->registers,
                   .timed = session->cosim && launch->number >= options->first_timed &&
                            launch->number <= options->last_timed};
  watch_begin(session->watch, info->name, before);
  if (options->passes.count && !optimize(session, &run, info, error)) return GPU_STOPPED;
  GpuOutcome outcome = simulate(session, &run, error);
  Tally added = watch_end(session->watch, &run);
  launch->kernel = as_written;
  if (outcome != GPU_DONE) use_plain_name(error, as_written->name, info->name);
  if (outcome != GPU_NO_ROOM) {
    record_kernel(session, &run, info, before.cycles, outcome == GPU_DONE);
    if (options->profile) record_profile(session, launch);
    advance_time(session, &run);
  }
  if (outcome == GPU_FAULT)
    record(session, &(Record){.kind = RECORD_FAULT, .text = error->message});
  ledger_end(ledger, outcome == GPU_NO_ROOM ? (Tally){0} : added);
  return outcome;
}

void session_reset(Session *session) {
  gpu_forget_kernels(session->gpu);
  texture_table_free(&session->textures);
  session->textures = (TextureTable){0};
  if (session->has_faulted) {
    uint64_t cycle = gpu_moment(session->gpu)->cycle;
    gpu_destroy(session->gpu);
    session->gpu = gpu_create(&session->parts);
    gpu_skip_to(session->gpu, cycle);
  }
  session->has_faulted = false;
  optimizer_reset(&session->optimizer);
}

bool session_finish(Session *session, Error *error) {
  gpu_destroy(session->gpu);
  session->gpu = NULL;
  if (session->cosim && !cosim_close(session->cosim, error)) return false;
  if (membership_journal() || !session->summary.launches) return true;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  session->summary.peak_rss_bytes = (uint64_t)usage.ru_maxrss << 10;
  session->summary.seconds = wall_seconds() - session->started;
  fflush(stdout);
  summary_print(&session->summary, &session->options, stderr);
  return true;
}

void session_stop(Session *session, Error *error) {
  fflush(NULL);
  if (session && session->watch) watch_hide_progress(session->watch);
  membership_stop(error);
  _exit(error_report(error));
}
