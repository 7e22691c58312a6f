#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "tools/tables/tables.h"

static const struct {
  const char *name;
  TablesCommand *run;
  int least_operands;
  const char *operands, *summary;
} commands[] = {
    {"fill", fill_command, 2, "PAGE NAME", "puts stdin between <!-- NAME --> and <!-- end -->"},
    {"studies", studies_command, 2, "RESULTS PAGE...", "rewrites each <!-- table ... -->"},
    {"engines", engines_command, 1, "JOBS.csv [OPTIONS]", "every engine's speed, and $PEER's"},
    {"threads", threads_command, 1, "JOBS.csv", "all cores against one, and the serial share"},
    {"growth", growth_command, 1, "PAIRS.csv", "fails if time grows faster than the input"},
    {"policies", policies_command, 2, "ROUNDS JOB", "lockstep's speed under each warp policy"},
    {"sampling", sampling_command, 1, "JOBS.csv [OPTIONS]", "sampled runs against full ones"},
    {"cycles", cycles_command, 2, "COMPILERS SET=JOBS.csv...", "ours and GPGPU-Sim's, as CSV"},
    {"errors", errors_command, 1, "CYCLES.csv", "each job's error"},
    {"accuracy", accuracy_command, 1, "CYCLES.csv", "their summary; fails if they are too large"},
    {"signoff", signoff_command, 1, "SIGNOFF.json...", "a row for each design"},
    {"cost", cost_command, 1, "ROW.json...", "the rows that heddle synth --row measured"},
    {"routes", routes_command, 0, "", "the wire model against the routed designs"},
    {"compile-time", compile_time_command, 1, "WORKLOAD...", "CPU time of each pass"},
};

int main(int argc, char **argv) {
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (argc < 2 + commands[i].least_operands || strcmp(argv[1], commands[i].name) != 0) continue;
    Error error = {0};
    bool ok = commands[i].run(argv + 2, &error);
    if (fflush(stdout) != 0) ok = fail(&error, "cannot write the output");
    return ok ? STATUS_OK : error_report(&error);
  }
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(stderr, "tables %-12s %-26s %s\n", commands[i].name, commands[i].operands,
            commands[i].summary);
  return STATUS_UNABLE;
}
