/* heddle verify: benches and replays, for the built-in schedulers and for a user's. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "sw/cli/gpu_options.h"
#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/replay/replay.h"
#include "tb/cosim/replay/vectors.h"
#include "tb/stimulus/bench.h"
#include "tb/stimulus/sizes.h"

enum { USUAL_SEED = 1, USUAL_CYCLES = 1000000, USUAL_EXPORTED_CYCLES = 20000 };

#define ONE_EXPORT "--export takes one scheduler at one size: name it, or give a replay"

static const char *const policy_options[PORT_KINDS] = {"warp-sched", "block-sched"};

static const Option options[] = {
    {"warp-sched", "POLICY", .help = "a warp scheduler to verify, or the reference of --rtl"},
    {"block-sched", "POLICY", .help = "a block dispatcher to verify, or the reference of --rtl"},
    {"rtl", "FILE.v", .help = "a scheduler of your own; its reference is FILE.c, if that exists"},
    {"gpu", "NAME|FILE.ini", .help = "the GPU whose sizes to use (v100)"},
    {"set", "SECTION.KEY=VALUE", .help = "change a size or a policy's constant"},
    {"all-sizes", NULL, .help = "also try the smallest size, an odd one and the largest"},
    {"seed", "N", .help = "of the stimulus, and of the registers' values at power-on (1)"},
    {"cycles", "N", .help = "for each scheduler and size (1000000; 20000 with --export)"},
    {"replay", "FILE", .help = "run the cycles of a replay file in place of the benches"},
    {"wave", "FILE.fst", .help = "with --replay, write its waveform"},
    {"export", "DIR", .help = "write the cycles as $readmemh vectors, with a plain Verilog bench"},
    {0},
};

static bool refuse(const Arguments *arguments, const char *option, const char *why, Error *error) {
  return !option_value(arguments, option) || fail(error, "--%s %s", option, why);
}

static void print_pass(const Dut *dut, const char *extent) {
  char *size = size_text(&dut->design.port.params);
  printf("%s (%s): passed %s", dut_name(dut), size, extent);
  if (!dut->reference.name)
    printf("; it has no reference, so only the port's rules were checked");
  else if (!dut->design.built_in)
    printf("; the reference was %s", basename(dut->reference.name));
  puts("");
  fflush(stdout);
  free(size);
}

static bool start_export(const char *folder, const Dut *dut, Vectors *vectors, Watcher *watcher,
                         Error *error) {
  *watcher = folder ? vectors_watcher(vectors) : (Watcher){0};
  return !folder || vectors_open(vectors, &dut->design, folder, error);
}

/* ---- Benches ---- */

typedef struct {
  PortParams params[PORT_KINDS];
  bool named[PORT_KINDS];
  bool all_sizes;
  const char *export;
  EvidencePlace place;
  Bench bench;
} Request;

static bool run_bench(const Request *request, const Dut *dut, Error *error) {
  Bench bench = request->bench;
  Vectors vectors;
  bench.unit = (UnitSetup){dut, .shim = variant_load(&dut->design, VARIANT_FAST, error)};
  if (!bench.unit.shim || !start_export(request->export, dut, &vectors, &bench.watcher, error))
    return false;
  BenchTally tally;
  bool passed = bench_run(&bench, &tally);
  if (request->export && !vectors_close(&vectors, error)) return false;
  if (!passed) return bench_explain(&bench, &tally, &request->place, error), false;
  char *extent = xasprintf("%" PRIu64 " cycles, %" PRIu64 " decisions and %" PRIu64
                           " resets with seed %" PRIu64,
                           tally.cycles, tally.decisions, tally.resets, bench.seed);
  print_pass(dut, extent);
  free(extent);
  return true;
}

/* Verifies the user's file, and sets `kind` to its port; with no file, that port's built-in. */
static bool verify_one(const Request *request, const char *file, PortKind *kind, Error *error) {
  PortParams params[PORT_KINDS] = {request->params[PORT_WARP], request->params[PORT_BLOCK]};
  for (Size next = 0;; next++) {
    Dut dut;
    bool ok = file ? dut_from_file(&dut, file, params, request->named, error)
                   : dut_built_in(&dut, &params[*kind], error);
    *kind = dut.design.port.params.kind;
    bool names_other = request->named[*kind == PORT_WARP ? PORT_BLOCK : PORT_WARP];
    if (ok && request->export && names_other) ok = fail(error, ONE_EXPORT);
    ok = ok && run_bench(request, &dut, error);
    dut_free(&dut);
    if (!ok || !request->all_sizes || next == SIZES) return ok;
    params[*kind] = params_at_size(&params[*kind], next);
  }
}

static bool read_request(const Arguments *arguments, Request *request, Error *error) {
  GpuConfig config;
  if (!gpu_options_read_with_policies(arguments, &config, error)) return false;
  *request = (Request){.all_sizes = option_value(arguments, "all-sizes"),
                       .export = option_value(arguments, "export"),
                       .place.since = place_clock(),
                       .bench.seed = USUAL_SEED};
  request->bench.cycles = request->export ? USUAL_EXPORTED_CYCLES : USUAL_CYCLES;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    request->params[kind] = port_params(&config, kind);
    request->named[kind] = option_value(arguments, policy_options[kind]);
  }
  const char *seed = option_value(arguments, "seed"), *cycles = option_value(arguments, "cycles");
  return refuse(arguments, "wave", "needs --replay; a failing bench writes mismatch.fst", error) &&
         (!seed || parse_whole("--seed", seed, 0, UINT64_MAX, &request->bench.seed, error)) &&
         (!cycles || parse_whole("--cycles", cycles, 1, INT64_MAX, &request->bench.cycles, error));
}

static bool verify_benches(const Arguments *arguments, Error *error) {
  Request request;
  if (!read_request(arguments, &request, error)) return false;
  char **files = option_values(arguments, "rtl");
  bool defaults = !files && !request.named[PORT_WARP] && !request.named[PORT_BLOCK];
  if (request.export && (defaults || request.all_sizes || arrlenu(files) > 1))
    return fail(error, ONE_EXPORT);
  if (!design_check_settings((const char *const *)files, arrlenu(files), request.params, error))
    return false;
  bool done[PORT_KINDS] = {false};
  for (size_t i = 0; i < arrlenu(files); i++) {
    PortKind kind = PORT_WARP;
    if (!verify_one(&request, files[i], &kind, error)) return false;
    done[kind] = true;
  }
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    if ((defaults || request.named[kind]) && !done[kind] &&
        !verify_one(&request, NULL, &kind, error))
      return false;
  return true;
}

/* ---- Replays ---- */

/* --rtl and the policy options replace what the replay names. */
static bool open_replayed(const Arguments *arguments, Replay *replay, Dut *dut, Error *error) {
  PortKind kind = replay->params.kind, other = kind == PORT_WARP ? PORT_BLOCK : PORT_WARP;
  const char *title = port_infos[kind].title;
  const char *policy = option_value(arguments, policy_options[kind]);
  const char *file = option_value(arguments, "rtl");
  if (option_value(arguments, policy_options[other]))
    return fail(error, "--%s does not apply to the replay of a %s", policy_options[other], title);
  if (policy && !port_set_policy(&replay->params, policy, error)) return false;
  if (!file && !(file = replay->rtl_file)) return dut_built_in(dut, &replay->params, error);

  GpuConfig config = config_default();
  PortParams params[PORT_KINDS];
  params[kind] = replay->params;
  params[other] = port_params(&config, other);
  bool named = policy || replay->has_policy;
  return dut_from_file(dut, file, params, (bool[]){named, named}, error) &&
         (dut->design.port.params.kind == kind ||
          fail(error, "the replay is of a %s, and %s is not one", title, file));
}

/* These are wanted most when the replay fails, so a problem with them is added to that failure. */
static void write_outputs(const Evidence *evidence, Vectors *vectors, const char *wave,
                          Error *error) {
  Error problem = {0};
  bool fails = error->message;
  if ((!vectors || vectors_close(vectors, &problem)) && wave)
    evidence_write_wave(evidence, fails, wave, UINT64_MAX, &problem);
  if (!problem.message) return;
  if (fails)
    error_append(error, "\n  %s", problem.message);
  else
    fail(error, "%s", problem.message);
  error_clear(&problem);
}

static bool run_replay(const Arguments *arguments, const Replay *replay, const Dut *dut,
                       Error *error) {
  const char *wave = option_value(arguments, "wave"), *export = option_value(arguments, "export");
  Evidence evidence = {
      .setup = {dut, variant_load(&dut->design, VARIANT_FAST, error), .seed = replay->seed},
      .trace = replay->trace,
      .origin = replay->origin};
  Vectors vectors;
  Watcher watcher;
  if (!evidence.setup.shim || !start_export(export, dut, &vectors, &watcher, error)) return false;
  evidence_play(&evidence, watcher, error);
  write_outputs(&evidence, export ? &vectors : NULL, wave, error);
  if (error->message) return false;
  char *extent = xasprintf("the replay's %" PRIu64 " cycles", replay->trace.steps);
  print_pass(dut, extent);
  free(extent);
  return true;
}

static bool verify_replay(const Arguments *arguments, Error *error) {
  static const char *const fixed[] = {"gpu", "set", "all-sizes", "seed", "cycles"};
  for (size_t i = 0; i < COUNT_OF(fixed); i++)
    if (!refuse(arguments, fixed[i],
                "does not apply to a replay, which has its own sizes and cycles", error))
      return false;
  const char *wave = option_value(arguments, "wave"), *export = option_value(arguments, "export");
  if (arrlenu(option_values(arguments, "rtl")) > 1 ||
      arrlenu(option_values(arguments, "replay")) > 1)
    return fail(error, "a replay is of one scheduler: give one --replay, and at most one --rtl");
  if (wave && export && same_file(wave, export))
    return fail(error, "--wave and --export both name %s", wave);
  if (!outputs_check(&(OutputRequest){"--wave", wave, FILE_WAVE}, 1, error)) return false;
  Replay replay;
  Dut dut = {0};
  bool ok = replay_read(&replay, option_value(arguments, "replay"), error) &&
            open_replayed(arguments, &replay, &dut, error) &&
            run_replay(arguments, &replay, &dut, error);
  dut_free(&dut);
  replay_free(&replay);
  return ok;
}

static int verify(const Arguments *arguments, Error *error) {
  if (arguments->operand_count)
    fail(error, "verify takes only options, not '%s'; name a file with --rtl or --replay",
         arguments->operands[0]);
  else if (option_value(arguments, "replay"))
    verify_replay(arguments, error);
  else
    verify_benches(arguments, error);
  return (int)error->status;
}

const Command verify_command = {
    .name = "verify",
    .usage = "[options]",
    .summary = "Check a scheduler's Verilog against its C reference and the port's rules.",
    .details =
        "It runs directed and random benches on each scheduler named, or else on gto and rr.\n"
        "A failure exits with 123, and leaves mismatch.replay and mismatch.fst.",
    .example = "heddle verify --rtl mine.v --all-sizes",
    .options = options,
    .run = verify,
};
