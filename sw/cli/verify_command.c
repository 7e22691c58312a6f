/* heddle verify: benches and replays, for the built-in schedulers and for a user's. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "sw/cli/gpu_options.h"
#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/replay/replay.h"
#include "tb/cosim/replay/vectors.h"
#include "tb/cosim/verilator/covers.h"
#include "tb/stimulus/bench.h"
#include "tb/stimulus/sizes.h"

enum {
  USUAL_SEED = 1,
  SHORT_CYCLES = 600000, /* a bench has a long episode only past these */
  USUAL_CYCLES = SHORT_CYCLES + BENCH_LONG_CYCLES,
  OTHER_SIZE_CYCLES = 400000,
  USUAL_EXPORTED_CYCLES = 20000,
};

#define ONE_EXPORT "--export takes one scheduler at one size: name it, or give a replay"

static const char *const policy_options[PORT_KINDS] = {"warp-sched", "block-sched"};

static const Option options[] = {
    {"warp-sched", "POLICY", .help = "a warp scheduler to verify, or the reference of --rtl"},
    {"block-sched", "POLICY", .help = "a block dispatcher to verify, or the reference of --rtl"},
    {"rtl", "FILE.v|sv|f",
     .help = "a scheduler of your own; its reference is FILE.c, if that exists"},
    {"gpu", "NAME|FILE.ini", .help = "the GPU whose sizes to use (v100)"},
    {"set", "SECTION.KEY=VALUE", .help = "change a size or a policy's constant"},
    {"all-sizes", NULL, .help = "also try the smallest size and the largest"},
    {"seed", "N", .help = "of the stimulus, of power-on state and of each 'x (1)"},
    {"cycles", "N", .help = "a bench of this length, at the GPU's size only (20000 with --export)"},
    {"replay", "FILE", .help = "run the cycles of a replay file in place of the benches"},
    {"wave", "FILE.fst", .help = "with --replay, write its waveform"},
    {"export", "DIR", .help = "write the cycles as $readmemh vectors, with a plain Verilog bench"},
    {0},
};

static bool refuse(const Arguments *arguments, const char *option, const char *why, Error *error) {
  return !option_value(arguments, option) || fail(error, "--%s %s", option, why);
}

static void print_pass(const Dut *dut, const Shim *shim, const char *extent) {
  char *size = size_text(&dut->design.port.params);
  printf("%s (%s): passed %s", dut_name(dut), size, extent);
  if (!dut->reference.name)
    printf("; it has no reference, so only the port's rules were checked");
  else if (!dut->design.built_in)
    printf("; the reference was %s", basename(dut->reference.name));
  puts("");
  Cover *covers = covers_read(shim, &dut->design);
  covers_print(covers, stdout);
  covers_free(covers);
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
  uint64_t seed, cycles; /* 0 cycles for the usual benches */
} Request;

static void print_stuck(const Activity *activity) {
  char **stuck = activity_stuck(activity);
  if (stuck) puts("  upper bits that never moved, so that a wrap or a limit there is untested:");
  for (size_t i = 0; i < arrlenu(stuck); i++) printf("    %s\n", stuck[i]);
  strings_free(stuck);
}

static Bench plan_bench(const Request *request, bool is_gpus_size) {
  uint64_t cycles = request->cycles ? request->cycles
                    : is_gpus_size  ? USUAL_CYCLES
                                    : OTHER_SIZE_CYCLES;
  uint64_t rest = cycles - MIN(cycles, SHORT_CYCLES);
  uint64_t long_cycles = MIN(rest, MAX(cycles / 2, BENCH_LONG_CYCLES));
  return (Bench){.seed = request->seed, .cycles = cycles - long_cycles, .long_cycles = long_cycles};
}

static bool run_bench(const Request *request, const UnitSetup *unit, bool is_gpus_size,
                      Error *error) {
  Bench bench = plan_bench(request, is_gpus_size);
  bench.unit = *unit;
  Vectors vectors;
  if (!start_export(request->export, unit->dut, &vectors, &bench.watcher, error)) return false;
  if (is_gpus_size && bench.long_cycles) bench.activity = activity_create(unit);
  BenchTally tally;
  bool passed = bench_run(&bench, &tally);
  bool ok = !request->export || vectors_close(&vectors, error);
  if (ok && !passed) bench_explain(&bench, &tally, &request->place, error);
  if (ok && passed) {
    char *extent = xasprintf("%" PRIu64 " cycles, %" PRIu64 " decisions and %" PRIu64
                             " resets with seed %" PRIu64,
                             tally.cycles, tally.decisions, tally.resets, bench.seed);
    print_pass(unit->dut, unit->shim, extent);
    if (bench.activity) print_stuck(bench.activity);
    fflush(stdout);
    free(extent);
  }
  if (bench.activity) activity_free(bench.activity);
  return ok && passed;
}

/* The user's file; with no file, the built-in of the port `kind`. Leaves `dut` to be freed. */
static bool open_unit(const Request *request, const char *file, const PortParams params[PORT_KINDS],
                      PortKind kind, Dut *dut, UnitSetup *unit, Error *error) {
  *unit = (UnitSetup){.dut = dut};
  if (file ? !dut_from_file(dut, file, params, request->named, error)
           : !dut_built_in(dut, &params[kind], error))
    return false;
  bool is_warp = dut->design.port.params.kind == PORT_WARP;
  if (request->export && request->named[is_warp ? PORT_BLOCK : PORT_WARP])
    return fail(error, ONE_EXPORT);
  return (unit->shim = variant_load(&dut->design, VARIANT_BENCH, error));
}

/* An initial block may refuse the parameters. */
static bool powers_on(const UnitSetup *unit, Error *error) {
  Rtl *rtl = unit->shim->create(0, true);
  const char *stop = unit->shim->step(rtl, true, &(PortIn){0}, &(PortOut){0});
  if (stop) fail(error, "%s", stop);
  unit->shim->destroy(rtl);
  return !stop;
}

/* A size that was not asked for is passed over if the design is not made for it. */
static bool verify_other_size(const Request *request, const char *file, const Design *own,
                              Size size, Error *error) {
  PortKind kind = own->port.params.kind;
  PortParams params[PORT_KINDS] = {request->params[PORT_WARP], request->params[PORT_BLOCK]};
  params[kind] = params_at_size(&params[kind], size);
  if (same_size(&params[kind], &own->port.params)) return true;
  Dut dut = {0};
  UnitSetup unit;
  bool fits = request->all_sizes || design_takes_size(own, &params[kind], error);
  fits = fits && open_unit(request, file, params, kind, &dut, &unit, error) &&
         (request->all_sizes || powers_on(&unit, error));
  if (fits) run_bench(request, &unit, false, error);
  if (!fits && file && !request->all_sizes) {
    char *text = size_text(&params[kind]);
    printf("%s (%s): not tried: %s\n", basename(file), text, error->message);
    error_clear(error);
    free(text);
  }
  dut_free(&dut);
  return !error->message;
}

/* Sets `kind` to the port of the user's file, if there is one. */
static bool verify_one(const Request *request, const char *file, PortKind *kind, Error *error) {
  Dut dut;
  UnitSetup unit;
  bool ok = open_unit(request, file, request->params, *kind, &dut, &unit, error) &&
            run_bench(request, &unit, true, error);
  *kind = dut.design.port.params.kind;
  for (Size size = 0; ok && size < SIZES; size++)
    if (request->all_sizes || (!request->cycles && (size == SIZE_ODD || size == SIZE_FERMI)))
      ok = verify_other_size(request, file, &dut.design, size, error);
  dut_free(&dut);
  return ok;
}

static bool read_request(const Arguments *arguments, Request *request, Error *error) {
  GpuConfig config;
  if (!gpu_options_read_with_policies(arguments, &config, error)) return false;
  *request = (Request){.all_sizes = option_value(arguments, "all-sizes"),
                       .export = option_value(arguments, "export"),
                       .place.since = place_clock(),
                       .seed = USUAL_SEED};
  if (request->export) request->cycles = USUAL_EXPORTED_CYCLES;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    request->params[kind] = port_params(&config, kind);
    request->named[kind] = option_value(arguments, policy_options[kind]);
  }
  const char *seed = option_value(arguments, "seed"), *cycles = option_value(arguments, "cycles");
  return refuse(arguments, "wave", "needs --replay; a failing bench writes mismatch.fst", error) &&
         (!seed || parse_whole("--seed", seed, 0, UINT64_MAX, &request->seed, error)) &&
         (!cycles || parse_whole("--cycles", cycles, 1, INT64_MAX, &request->cycles, error));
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
  bool fails = error->message, is_exported = !vectors || vectors_close(vectors, &problem);
  evidence_review(evidence, is_exported ? wave : NULL, error, &problem);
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
  Evidence evidence = {.setup = {dut, variant_load(&dut->design, VARIANT_BENCH, error),
                                 .skips_quiet = replay->skips_quiet, .seed = replay->seed},
                       .trace = replay->trace,
                       .origin = replay->origin};
  Vectors vectors;
  Watcher watcher;
  if (!evidence.setup.shim || !start_export(export, dut, &vectors, &watcher, error)) return false;
  evidence_play(&evidence, watcher, error);
  write_outputs(&evidence, export ? &vectors : NULL, wave, error);
  if (error->message) return false;
  char *extent = xasprintf("the replay's %" PRIu64 " cycles", replay->trace.steps);
  print_pass(dut, evidence.setup.shim, extent);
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
        "It runs directed, random and long benches on each scheduler named, or else on gto and "
        "rr,\n"
        "at the GPU's size and two others. A failure exits with 123, names the registers behind\n"
        "it, and leaves mismatch.replay and mismatch.fst.",
    .example = "heddle verify --rtl mine.v --all-sizes",
    .options = options,
    .run = verify,
};
