/* The tables of docs/accuracy.md. A table of cycles has the columns set, job, warp_sched and
 * cycles, which are GPGPU-Sim's, and then Heddle's under each compiler. The first compiler is
 * judged. */
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/words.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

enum { SET, JOB, POLICY, REFERENCE, FIRST_COMPILER };
enum { MOST_MEAN = 10, MOST_WORST = 25, CLEAR_LEAD = 5 }; /* per cent */

static void print_cycles(const char *set, const char *path, char **compilers) {
  Table jobs = read_table(path);
  for (size_t row = 1; row < arrlenu(jobs.rows); row++) {
    const char *job = cell(&jobs, row, "job"), *policy = cell(&jobs, row, "warp_sched");
    printf("%s,%s,%s,%s", set, job, policy, cell(&jobs, row, "cycles"));
    for (size_t i = 0; i < arrlenu(compilers); i++) {
      /* The reference's register counts are for nvcc's code; 0 leaves each kernel its own. */
      const char *registers = strcmp(compilers[i], "nvcc") ? "0" : cell(&jobs, row, "registers");
      Run run =
          heddle_run(REFERENCE_GPU
                     " --engine model --compiler %s --warp-sched %s --set kernel.registers=%s %s",
                     compilers[i], policy, registers, job);
      printf(",%.0f", run.cycles);
    }
    putchar('\n');
  }
  table_free(&jobs);
}

bool cycles_command(char **operands, Error *error) {
  char **compilers = NULL;
  words_split(operands[0], WORDS_PLAIN, &compilers, error);
  fputs("set,job,warp_sched,cycles", stdout);
  for (size_t i = 0; i < arrlenu(compilers); i++) printf(",%s", compilers[i]);
  putchar('\n');
  for (char **operand = operands + 1; *operand && !error->message; operand++) {
    char *path = *operand, *set = strsep(&path, "=");
    if (path)
      print_cycles(set, path, compilers);
    else
      fail(error, "'%s' is not SET=JOBS.csv", set);
  }
  strings_free(compilers);
  return !error->message;
}

static double number(const Table *cycles, size_t row, int column) {
  return strtod(table_cell(cycles, row, column), NULL);
}

static double error_percent(const Table *cycles, size_t row, int compiler) {
  double reference = number(cycles, row, REFERENCE);
  return 100 * (number(cycles, row, compiler) - reference) / reference;
}

static bool same(const Table *cycles, size_t a, size_t b, int column) {
  return !strcmp(table_cell(cycles, a, column), table_cell(cycles, b, column));
}

bool errors_command(char **operands, Error *error) {
  (void)error;
  Table cycles = read_table(operands[0]), table = {0};
  add_row(&table, "job", "policy", "GPGPU-Sim");
  for (int compiler = FIRST_COMPILER; compiler < arrlen(cycles.rows[0]); compiler++) {
    table_add(&table, "%s", table_cell(&cycles, 0, compiler));
    table_add(&table, "error");
  }
  for (size_t row = 1; row < arrlenu(cycles.rows); row++) {
    table_start_row(&table);
    table_add(&table, "`%s`", table_cell(&cycles, row, JOB));
    table_add(&table, "%s", table_cell(&cycles, row, POLICY));
    table_add(&table, "%s", table_cell(&cycles, row, REFERENCE));
    for (int compiler = FIRST_COMPILER; compiler < arrlen(cycles.rows[0]); compiler++) {
      table_add(&table, "%s", table_cell(&cycles, row, compiler));
      table_add(&table, "%+.1f%%", error_percent(&cycles, row, compiler));
    }
  }
  finish_table(&table);
  table_free(&cycles);
  return true;
}

/* The rows with the same set and policy as `member`, as an stb_ds array. */
static size_t *group_of(const Table *cycles, size_t member) {
  size_t *rows = NULL;
  for (size_t row = 1; row < arrlenu(cycles->rows); row++)
    if (same(cycles, row, member, SET) && same(cycles, row, member, POLICY)) arrput(rows, row);
  return rows;
}

static void judge_group(const Table *cycles, const size_t *rows, Table *table, Error *verdict) {
  const char *set = table_cell(cycles, rows[0], SET), *policy = table_cell(cycles, rows[0], POLICY);
  add_row(table, set, policy);
  table_add(table, "%zu", arrlenu(rows));
  for (int compiler = FIRST_COMPILER; compiler < arrlen(cycles->rows[0]); compiler++) {
    double sum = 0, worst = 0;
    for (size_t i = 0; i < arrlenu(rows); i++) {
      double size = fabs(error_percent(cycles, rows[i], compiler));
      sum += size;
      worst = MAX(worst, size);
    }
    double mean = sum / (double)arrlenu(rows);
    table_add(table, "%.1f%%", mean);
    table_add(table, "%.1f%%", worst);
    if (compiler != FIRST_COMPILER) continue;
    if (!(mean <= MOST_MEAN))
      add_miss(verdict, "%s, %s: the mean error is above %d%%", set, policy, MOST_MEAN);
    if (worst > MOST_WORST)
      add_miss(verdict, "%s, %s: the worst error is above %d%%", set, policy, MOST_WORST);
  }
}

static void judge_leads(const Table *cycles, Error *verdict) {
  unsigned leads = 0, agreed = 0;
  for (size_t fast = 1; fast < arrlenu(cycles->rows); fast++)
    for (size_t slow = 1; slow < arrlenu(cycles->rows); slow++) {
      if (!same(cycles, fast, slow, JOB) ||
          100 * number(cycles, slow, REFERENCE) <=
              (100 + CLEAR_LEAD) * number(cycles, fast, REFERENCE))
        continue;
      leads++;
      if (number(cycles, fast, FIRST_COMPILER) < number(cycles, slow, FIRST_COMPILER))
        agreed++;
      else
        add_miss(verdict, "%s: %s is ahead only in the reference", table_cell(cycles, fast, JOB),
                 table_cell(cycles, fast, POLICY));
    }
  printf(
      "\nThe same policy is ahead in %u of the %u jobs where the reference has one ahead by more "
      "than %d%%.\n",
      agreed, leads, CLEAR_LEAD);
}

bool accuracy_command(char **operands, Error *error) {
  Table cycles = read_table(operands[0]), table = {0};
  if (arrlen(cycles.rows[0]) <= FIRST_COMPILER)
    add_miss(error, "%s has no compiler's cycles", operands[0]);
  add_row(&table, "set", "policy", "jobs");
  for (int compiler = FIRST_COMPILER; compiler < arrlen(cycles.rows[0]); compiler++) {
    table_add(&table, "%s, mean", table_cell(&cycles, 0, compiler));
    table_add(&table, "worst");
  }
  for (size_t row = 1; row < arrlenu(cycles.rows); row++) {
    size_t *group = group_of(&cycles, row);
    if (group && group[0] == row) judge_group(&cycles, group, &table, error);
    arrfree(group);
  }
  finish_table(&table);
  judge_leads(&cycles, error);
  table_free(&cycles);
  return !error->message;
}
