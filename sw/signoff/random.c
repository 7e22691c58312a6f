/* Lockstep: the directed and random benches at several sizes, and real programs. */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/json.h"
#include "sw/run/subrun.h"
#include "sw/signoff/step.h"
#include "tb/stimulus/sizes.h"

#define BENCH_SHARE 0.4 /* of the time, at most, for one bench */

/* Barriers, branches, a thrashed cache and a lock; then many launches, and grids of many shapes. */
static const char *const usual_programs[PORT_KINDS][5] = {
    [PORT_WARP] = {"bitonic", "bfs", "atax", "spinlock"},
    [PORT_BLOCK] = {"jacobi", "lu", "bfs"},
};

/* ---- Benches. An item's "number" is its place in this list. ---- */

enum { AT_SIZE, AT_SMALL, BENCHES = 5 };

/* Cycles are for each minute of the sign-off. A small design is quick, and meets a given state of
 * the whole unit far more often, so it gets the most. */
static const struct {
  const char *name;
  Size size;
  uint64_t cycles, long_cycles;
} benches[BENCHES] = {
    [AT_SIZE] = {"bench", SIZES, 200000, 120000},
    [AT_SMALL] = {"bench-odd", SIZE_ODD, 300000, 900000},
    {"bench-smallest", SIZE_SMALLEST, 50000, 0},
    {"bench-fermi", SIZE_FERMI, 50000, 0},
    {"bench-largest", SIZE_LARGEST, 50000, 0},
};

static PortParams params_of(const Signoff *signoff, uint64_t number) {
  const PortParams *usual = &signoff->dut.design.port.params;
  if (number == AT_SIZE) return *usual;
  return number == AT_SMALL ? small_params(signoff) : params_at_size(usual, benches[number].size);
}

/* A design may refuse a size in an initial block. */
static bool powers_on(const UnitSetup *setup, Error *error) {
  Rtl *rtl = setup->shim->create(0, true);
  const char *why = setup->shim->step(rtl, true, &(PortIn){0}, &(PortOut){0});
  if (why) fail(error, "%s", why);
  setup->shim->destroy(rtl);
  return !why;
}

/* However short the time, the long episodes at the GPU's size wrap a 16-bit counter. */
static bool run_bench(const Signoff *signoff, json_t *item, Error *error) {
  uint64_t number = count_at(item, "number");
  PortParams params = params_of(signoff, number);
  Dut other = {0};
  const Dut *dut = number == AT_SIZE ? &signoff->dut : &other;
  Bench bench = {.unit.dut = dut,
                 .seed = signoff->request->seed,
                 .cycles = job_effort(signoff, benches[number].cycles),
                 .long_cycles = job_effort(signoff, benches[number].long_cycles)};
  if (number == AT_SIZE) bench.long_cycles = MAX(bench.long_cycles, BENCH_LONG_CYCLES);
  bool ok = (number == AT_SIZE || job_open(signoff, &params, &other, error)) &&
            (bench.unit.shim = variant_load(&dut->design, VARIANT_BENCH, error)) &&
            (number == AT_SIZE || powers_on(&bench.unit, error));
  if (!ok && number != AT_SIZE && !signoff->dut.design.built_in) {
    set_result(item, RESULT_SHORT);
    set_text(item, "message", "%s", error->message);
    set_text(item, "summary", "the design is not made for this size");
    ok = true;
  } else if (ok) {
    bench.deadline = job_deadline(signoff, BENCH_SHARE);
    ok = job_bench(signoff, &bench, benches[number].name, item, error);
    set_text(item, "summary", "%" PRIu64 " cycles", count_at(item, "cycles"));
  }
  dut_free(&other);
  return ok;
}

static void add_benches(Signoff *signoff, json_t *step, const Job *job, uint64_t first,
                        uint64_t end) {
  for (uint64_t number = first; number < end; number++) {
    PortParams params = params_of(signoff, number);
    if (number != AT_SIZE && same_size(&params, &signoff->dut.design.port.params)) continue;
    json_t *item = add_item(step, "benches");
    char *size = size_text(&params);
    set_count(item, "number", number);
    set_text(item, "size", "%s", size);
    job_add(signoff, job, item, "bench at %s", size);
    free(size);
  }
}

/* ---- Programs ---- */

static bool read_stats(const json_t *stats, json_t *item, Error *error) {
  set_count(item, "cycles", count_at(json_object_get(stats, "total"), "cycles"));
  set_count(item, "decisions", count_at(json_object_get(stats, "lockstep"), "decisions"));
  set_text(item, "summary", "%" PRIu64 " cycles", count_at(item, "cycles"));
  return count_at(item, "decisions") || fail(error, "it ran no kernel");
}

/* Two SMs are kept full by a program that would leave 80 nearly empty. */
static bool run_program(const Signoff *signoff, json_t *item, Error *error) {
  const SignoffRequest *request = signoff->request;
  Process run = subrun_begin();
  process_add(&run, "--mismatch");
  process_addf(&run, "%s/program-%s", request->folder, basename(text_at(item, "name")));
  for (size_t i = 0; i < arrlenu(request->design_words); i++)
    process_add(&run, request->design_words[i]);
  if (signoff->dut.design.port.params.kind == PORT_WARP && !request->programs)
    process_add(&run, "--set", "gpu.sms=2");
  const char *const command[] = {text_at(item, "name"), NULL};
  json_t *stats = subrun_finish(&run, command, !request->programs, error);
  if (error->status == STATUS_STUCK) error->status = STATUS_MISMATCH;
  bool ok = stats && read_stats(stats, item, error);
  json_decref(stats);
  return ok;
}

static void add_program(Signoff *signoff, json_t *step, const char *name) {
  static const Job job = {STEP_RANDOM, RANK_MEASURES, .work = run_program};
  json_t *item = add_item(step, "programs");
  set_text(item, "name", "%s", name);
  job_add(signoff, &job, item, "program %s", name);
}

void random_start(Signoff *signoff, json_t *step) {
  static const Job first = {STEP_RANDOM, RANK_FIRST, .work = run_bench};
  static const Job later = {STEP_RANDOM, RANK_FAULTS, .work = run_bench};
  add_benches(signoff, step, &first, AT_SIZE, AT_SMALL);
  add_benches(signoff, step, &later, AT_SMALL, BENCHES);
  char **given = signoff->request->programs;
  for (size_t i = 0; i < arrlenu(given); i++) add_program(signoff, step, given[i]);
  for (const char *const *name = usual_programs[signoff->dut.design.port.params.kind];
       !given && *name; name++)
    add_program(signoff, step, *name);
}

bool random_conclude(Signoff *signoff, json_t *step) {
  uint64_t cycles = 0, at_size = 0, sizes = 0, programs = 0;
  FOR_EACH_ITEM(bench, step, "benches") {
    if (count_at(bench, "number") == AT_SIZE) at_size = count_at(bench, "cycles");
    cycles += count_at(bench, "cycles");
    sizes += count_at(bench, "cycles") > 0;
    json_object_del(bench, "number");
  }
  FOR_EACH_ITEM(program, step, "programs") programs += has_result(program, RESULT_PASSED);
  set_count(step, "cycles", cycles);
  set_count(step, "cycles_at_size", at_size);
  set_text(
      step, "summary",
      "%" PRIu64 " cycles at the GPU's size, %" PRIu64 " at %" PRIu64 " other sizes, %" PRIu64
      " programs%s",
      at_size, cycles - at_size, sizes - (at_size > 0), programs,
      signoff->dut.reference.name ? "" : "; no reference, so only the port's rules are checked");
  return true;
}
