/* The milliseconds of CPU time that heddle opt takes, for each workload and pass. */
#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

#define PTX "in.ptx"
#define PROFILE "profile.json"

enum { RUNS = 10 };
static const char *const passes[] = {"none", "list", "trace", "aco", "trace,aco"};

static void prepare(const char *workload) {
  Process compile = {0}, profile = {0};
  add_words(&compile, "heddle cc -ptx sw/workloads/%s.cu -o", workload);
  process_add(&compile, scratch_file(PTX));
  free(output_of(&compile));
  add_words(&profile, "heddle run --engine functional --opt none --profile");
  process_add(&profile, scratch_file(PROFILE), workload);
  free(output_of(&profile));
}

static Process opt_command(const char *pass) {
  Process command = {0};
  process_add(&command, "heddle", "opt", "--pass", pass, "--profile", scratch_file(PROFILE));
  process_add(&command, scratch_file(PTX), "-o", "/dev/null");
  return command;
}

/* `list` says of each region that it "kept N instructions", or reordered them. */
static long largest_region(void) {
  Process command = opt_command("list");
  process_add(&command, "--explain");
  char *text = output_of(&command);
  long largest = 0;
  for (const char *at = text; (at = strstr(at, " instructions")); at++) {
    const char *digits = at;
    while (digits > text && isdigit((unsigned char)digits[-1])) digits--;
    largest = MAX(largest, strtol(digits, NULL, 10));
  }
  free(text);
  return largest;
}

static double milliseconds(const char *pass) {
  double seconds = 0;
  for (int i = 0; i < RUNS; i++) {
    Process command = opt_command(pass);
    seconds += time_of(&command).cpu;
  }
  return 1000 * seconds / RUNS;
}

bool compile_time_command(char **operands, Error *error) {
  (void)error;
  Table table = {0};
  add_row(&table, "Program", "Largest region");
  for (size_t i = 0; i < COUNT_OF(passes); i++) table_add(&table, "%s", passes[i]);
  for (char **workload = operands; *workload; workload++) {
    prepare(*workload);
    add_row(&table, *workload);
    table_add(&table, "%ld", largest_region());
    for (size_t i = 0; i < COUNT_OF(passes); i++)
      table_add(&table, "%.0f", milliseconds(passes[i]));
  }
  finish_table(&table);
  return true;
}
