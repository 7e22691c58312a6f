/* Mutation testing: does the bench notice a small fault in the Verilog? */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/signoff/job.h"

enum { MUTANTS = 40, QUICK_MUTANTS = 10, LIST_LIMIT = 1 << 20 };

/* The bench and the prover take turns. Nearly every mutant is settled in the first round. */
static const struct {
  uint64_t cycles;
  unsigned proof_seconds;
} rounds[] = {{250000, 2}, {8000000, 40}};

typedef enum { KILLED, EQUIVALENT, SURVIVED, FATES } Fate;

static bool is_killed(Bench bench, uint64_t cycles) {
  bench.cycles = cycles;
  return !bench_run(&bench, &(BenchTally){0});
}

static bool prove_equivalent(const Job *job, unsigned mutant, unsigned seconds, bool *proved,
                             Error *error) {
  if (!job_yosys(job, "miter", mutant, error)) return false;
  Process abc = {.folder = job->folder};
  process_add(&abc, "yosys-abc", "-c");
  process_addf(&abc, "read_aiger miter.aig; strash; scorr; dc2; scorr; pdr -T %u", seconds);
  char *output = NULL;
  bool ran = process_run(&abc, &output, error) >= 0;
  *proved = ran && strstr(output, "Property proved");
  process_free(&abc);
  free(output);
  return ran;
}

static bool judge(const Job *job, const Bench *bench, Fate *fate, Error *error) {
  *fate = SURVIVED;
  for (size_t i = 0; *fate == SURVIVED && i < (job->quick ? 1 : COUNT_OF(rounds)); i++) {
    bool equivalent = false;
    if (is_killed(*bench, rounds[i].cycles))
      *fate = KILLED;
    else if (!prove_equivalent(job, bench->unit.mutant, rounds[i].proof_seconds, &equivalent,
                               error))
      return false;
    if (equivalent) *fate = EQUIVALENT;
  }
  return true;
}

/* The prover must not vouch for a mutant that the bench has killed. */
static bool check_prover(const Job *job, unsigned killed, Error *error) {
  bool equivalent;
  return prove_equivalent(job, killed, rounds[0].proof_seconds, &equivalent, error) &&
         (!equivalent || fail(error, "mutant %u was killed, yet proves equivalent", killed));
}

static bool judge_all(const Job *job, Bench bench, char *list, Error *error) {
  unsigned counts[FATES] = {0};
  for (char *rest, *line = strtok_r(list, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    Fate fate;
    bench.unit.mutant++;
    if (!judge(job, &bench, &fate, error)) return false;
    if (fate == KILLED && !counts[KILLED] && !check_prover(job, bench.unit.mutant, error))
      return false;
    counts[fate]++;
    if (fate == SURVIVED) printf("note mutant %u survives: %s\n", bench.unit.mutant, line);
  }
  job_figure("killed", counts[KILLED]);
  job_figure("equivalent", counts[EQUIVALENT]);
  job_figure("survived", counts[SURVIVED]);
  return true;
}

bool signoff_mutants(const Job *job, Error *error) {
  Dut mutated = job_rewritten(job, "mutants.v");
  mutated.design.has_mutants = true;
  Bench bench = {.unit.dut = &mutated, .seed = 1, .cycles = rounds[0].cycles};
  char *path = job_path(job, "mutants.txt"), *list = NULL;
  /* With no mutant switched on it must pass, or every kill would mean nothing. */
  bool ok = job_yosys(job, "mutants", job->quick ? QUICK_MUTANTS : MUTANTS, error) &&
            (list = file_read(path, LIST_LIMIT, NULL, error)) &&
            (bench.unit.shim = variant_load(&mutated.design, VARIANT_FAST, error)) &&
            job_bench(job, &bench, &(BenchTally){0}, error) && judge_all(job, bench, list, error);
  design_free(&mutated.design);
  free(list);
  free(path);
  return ok;
}
