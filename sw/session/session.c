#include "sw/session/session.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/demangle.h"
#include "base/huge_pages.h"
#include "csim/exec/check/checker.h"
#include "csim/ptx/liveness.h"
#include "sw/session/membership.h"

void session_announce(void) { membership_start(); }

void session_record(Session *session, const Record *record) {
  summary_add(&session->summary, record);
  journal_add(membership_journal(), record);
}

static void record_port(Session *session, CosimPortReport port, bool is_block_port) {
  for (unsigned i = 0; i < port.stats->count; i++)
    session_record(session, &(Record){RECORD_STAT, port.stats->list[i].name,
                                      .stat = is_block_port * PORT_MAX_STATS + i});
  if (!port.rtl_file) return;
  char *text = xasprintf("%s\n%s", port.rtl_file, port.reference ? port.reference : "");
  session_record(session, &(Record){RECORD_PORT, text, .port = {is_block_port, port.rules_only}});
  free(text);
}

void session_place(Session *session, Passage *passage) {
  uint64_t time = membership_ledger()->time += session->now - session->time_told;
  session->time_told = session->now;
  passage->origin = time - session->now;
}

/* No GPU issues more than its slots allow. */
uint64_t session_instruction_limit(const Session *session) {
  const RunOptions *options = &session->options;
  uint64_t slots = (uint64_t)options->config.gpu_sms * options->config.sm_slots;
  bool has_limit = options->max_cycles && options->max_cycles < UINT64_MAX / slots;
  return has_limit ? options->max_cycles * slots : UINT64_MAX;
}

static void check_progress(void *context, uint64_t instructions) {
  Session *session = context;
  const Ledger *ledger = membership_ledger();
  const char *option = ledger->is_concurrent ? run_options_need_order(&session->options) : NULL;
  uint64_t limit = session->options.max_cycles;
  Error error = {0};
  if (ledger->stop)
    fail_with(&error, ledger->stop, "%s is stopped, since the run has ended",
              program_invocation_short_name);
  else if (option)
    fail(&error,
         "--%s needs one order of launches, but two programs are launching at once.\n"
         "  Start each when the one before it has ended.",
         option);
  else if ((!session->cosim || session->sampler) &&
           instructions > session_instruction_limit(session))
    fail_with(&error, STATUS_STUCK,
              "the kernels have run more instructions than fit in --max-cycles");
  else if (session->sampler && limit && gpu_moment(session->gpu)->cycle > limit)
    fail_with(&error, STATUS_STUCK, "the run is estimated to have passed --max-cycles");
  if (error.message) session_stop(session, &error);
}

static void report_finding(void *context, const Kernel *kernel, const char *text) {
  Session *session = context;
  char *name = demangle_name(kernel->name), *whole = xasprintf("kernel %s: %s", name, text);
  watch_hide_progress(session->watch);
  fflush(stdout);
  fprintf(stderr, "heddle: %s\n", whole);
  session_record(session, &(Record){.kind = RECORD_FINDING, .text = whole});
  free(whole);
  free(name);
}

static bool start(Session *session, Error *error) {
  RunOptions *options = &session->options;
  if (!membership_options(options, error) || !run_options_resolve(options, error)) return false;
  session->optimizer.options = (CompilerOptions){.passes = options->passes,
                                                 .config = &options->config,
                                                 .backend = BACKEND_CPU,
                                                 .threads = options->threads};
  if (options->engine >= ENGINE_RTL) huge_pages_for_heap(); /* where the Verilated units are */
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
                 .max_cycles = options->max_cycles,
                 .threads = options->threads};
  if (options->engine == ENGINE_SYSTEMC) {
    session->systemc = systemc_open(options->memory, &session->parts, error);
    if (!session->systemc) return false;
  }
  session->gpu = gpu_create(&session->parts);
  if (options->checks) session->checker = checker_create(report_finding, session);
  return true;
}

Session *session_open(Error *error) {
  static Session session;
  session = (Session){.started = wall_seconds()};
  return start(&session, error) ? &session : NULL;
}

void session_note_failure(Session *session, const char *reason) {
  session_record(session, &(Record){.kind = RECORD_FAILED_CALL, .text = reason});
}

void session_note_refusal(Session *session, const char *reason) {
  session_record(session, &(Record){.kind = RECORD_REFUSAL, .text = reason});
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
  session->queued = session->summary.launches; /* those that were dropped keep no number */
  optimizer_reset(&session->optimizer);
}

bool session_finish(Session *session, Error *error) {
  gpu_destroy(session->gpu);
  session->gpu = NULL;
  launch_sampler_destroy(session->sampler);
  session->sampler = NULL;
  checker_destroy(session->checker);
  session->checker = NULL;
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
