#include "sw/run/session.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "base/clock.h"

/* The program may change its environment, so this is read once, before main. */
static RunOptions given;

static void record_now(const Record *record) {
  Journal journal = {.path = run_options_get(&given, "journal")};
  Error ignored = {0}; /* heddle run then finds no record, and says so */
  journal_add(&journal, record);
  journal_flush(&journal, &ignored);
  error_clear(&ignored);
  arrfree(journal.pending);
}

void session_announce(void) {
  const char *text = getenv(RUN_ENVIRONMENT);
  if (text) run_options_decode(&given, text);
  record_now(&(Record){.kind = RECORD_ARRIVAL});
}

static void record(Session *session, const Record *entry) {
  summary_add(&session->summary, entry);
  journal_add(&session->journal, entry);
}

static void record_port(Session *session, CosimPortReport port, bool is_block_port) {
  if (!port.rtl_file) return;
  char *text = xasprintf("%s\n%s", port.rtl_file, port.reference ? port.reference : "");
  record(session, &(Record){RECORD_PORT, text, .port = {is_block_port, port.rules_only}});
  free(text);
}

/* The functional engine has no cycles, but no GPU issues more than its slots allow. */
static void stop_functional_run(void *context) {
  Error error = {0};
  fail_with(&error, STATUS_STUCK,
            "the kernels have run more instructions than fit in --max-cycles");
  session_stop(context, &error);
}

static bool start(Session *session, Error *error) {
  RunOptions *options = &session->options;
  if (!run_options_resolve(options, error)) return false;
  session->journal.path = options->journal;
  const char *guide = run_options_get(options, "guide");
  if (guide && !profile_read(&session->profile, guide, error)) return false;
  session->memory = device_create(DEVICE_SPAN, true, error);
  if (!session->memory) return false;
  if (options->engine != ENGINE_FUNCTIONAL) {
    session->cosim = cosim_open(&options->cosim, &options->config, error);
    if (!session->cosim) return false;
    record_port(session, cosim_report(session->cosim).warp, false);
    record_port(session, cosim_report(session->cosim).block, true);
  }
  session->watch = watch_create(options, &session->journal);
  double slots = (double)options->config.gpu_sms * options->config.sm_slots;
  if (options->engine == ENGINE_FUNCTIONAL && options->max_cycles)
    watch_limit(session->watch, (double)options->max_cycles * slots, stop_functional_run, session);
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
  session = (Session){.options = given, .started = wall_seconds()};
  return start(&session, error) ? &session : NULL;
}

bool session_optimize(Session *session, PtxModule *module, Error *error) {
  CompilerOptions options = {.passes = session->options.passes,
                             .config = &session->options.config,
                             .profile = &session->profile,
                             .backend = BACKEND_CPU};
  return !options.passes.count || compiler_run(module, &options, error);
}

/* With passes, the profile that the user gets is the rehearsal's, of the code as it was written. */
static bool takes_profile(const Session *session) {
  return session->options.profile && !session->options.passes.count;
}

void session_note_failure(Session *session, const char *reason) {
  record(session, &(Record){.kind = RECORD_FAILED_CALL, .text = reason});
}

void session_note_refusal(Session *session, const char *reason) {
  record(session, &(Record){.kind = RECORD_REFUSAL, .text = reason});
  Error ignored = {0}; /* the journal remembers */
  journal_flush(&session->journal, &ignored);
  error_clear(&ignored);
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
                          bool is_finished) {
  const Launch *launch = run->launch;
  CosimReport checks = session->cosim ? cosim_report(session->cosim) : (CosimReport){0};
  KernelRecord kernel = {
      .launch = launch->number,
      .start = session->summary.total.cycles,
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

GpuOutcome session_launch(Session *session, Launch *launch, const KernelInfo *info, Error *error) {
  const RunOptions *options = &session->options;
  launch->number = session->summary.launches + 1;
  launch->textures = &session->textures;
  launch->context = session;
  launch->print = print_for_kernel;
  KernelRun run = {.launch = launch,
                   .registers = info->registers,
                   .timed = session->cosim && launch->number >= options->first_timed &&
                            launch->number <= options->last_timed};
  watch_begin(session->watch, info->name, launch->number, session->summary.total.cycles);
  GpuOutcome outcome = session->systemc ? systemc_run(session->systemc, session->gpu, &run, error)
                                        : gpu_run(session->gpu, &run, error);
  watch_end(session->watch, &run);
  if (outcome == GPU_STOPPED && !cosim_explain(session->cosim, error) && !error->message)
    fail(error, "a scheduler stopped the run");
  if (outcome == GPU_FAULT) fail(error, "%s", launch->fault.text);
  session->has_faulted = outcome == GPU_FAULT;
  if (outcome != GPU_DONE) use_plain_name(error, launch->kernel->name, info->name);
  if (outcome == GPU_NO_ROOM) return outcome;
  run.counters.failed_launches = outcome == GPU_FAULT;
  record_kernel(session, &run, info, outcome == GPU_DONE);
  if (outcome == GPU_FAULT)
    record(session, &(Record){.kind = RECORD_FAULT, .text = error->message});
  advance_time(session, &run);
  if (takes_profile(session)) profile_add_launch(&session->profile, launch);
  return journal_flush(&session->journal, error) ? outcome : GPU_STOPPED;
}

void session_reset(Session *session) {
  watch_record_lines(session->watch);
  gpu_forget_kernels(session->gpu);
  texture_table_free(&session->textures);
  session->textures = (TextureTable){0};
  if (!session->has_faulted) return;
  session->has_faulted = false;
  gpu_destroy(session->gpu);
  session->parts.first_cycle = session->summary.total.cycles;
  session->gpu = gpu_create(&session->parts);
}

static bool close_outputs(Session *session, Error *error) {
  if (!session->gpu) return true;
  watch_record_lines(session->watch);
  gpu_destroy(session->gpu);
  session->gpu = NULL;
  return journal_flush(&session->journal, error) &&
         (!takes_profile(session) ||
          profile_write(&session->profile, session->options.profile, error)) &&
         (!session->cosim || cosim_close(session->cosim, error));
}

bool session_finish(Session *session, Error *error) {
  if (!close_outputs(session, error)) return false;
  if (session->options.journal || !session->summary.launches) return true;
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
  record_now(&(Record){RECORD_STOP, error->message, .stop = error->status});
  Status status = (Status)error_report(error);
  if (session && !close_outputs(session, error)) error_report(error);
  _exit((int)status);
}
