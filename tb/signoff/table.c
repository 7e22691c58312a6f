#include "tb/signoff/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

enum { FILE_LIMIT = 1 << 20, KILLED_PERCENT = 98 };

static const struct {
  const char *kind;
  unsigned percent;
} coverage_goals[] = {{"line", 100}, {"toggle", 95}, {"functional", 100}};

typedef struct {
  char *key;
  uint64_t value;
} Figure; /* a map of them is a row; one that is missing reads as 0 */

typedef struct {
  const Campaign *campaign;
  Figure *all;
  char **notes, **misses;
  uint64_t gto_speed; /* cycles a CPU second */
} Table;

static void PRINTF_LIKE(2) miss(Table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  arrput(table->misses, xvasprintf(format, arguments));
  va_end(arguments);
}

static void add(Figure **row, const char *name, uint64_t value) {
  value += shget(*row, name);
  shput(*row, name, value);
}

static char *step_path(const Campaign *campaign, const char *policy, const char *step) {
  return xasprintf("%s/%s/%s.txt", campaign->folder, policy, step);
}

static void read_step(Table *table, Figure **row, const char *policy, const char *step) {
  Error error = {0};
  char *path = step_path(table->campaign, policy, step);
  char *text = file_read(path, FILE_LIMIT, NULL, &error), *rest = text;
  if (!text) miss(table, "%s: the step '%s' failed", policy, step);
  for (char *value; (value = strsep(&rest, "\n"));) {
    const char *name = strsep(&value, " ");
    if (!value) continue;
    if (!strcmp(name, "note")) {
      arrput(table->notes, xasprintf("%s: `%s`", policy, value));
    } else {
      add(row, name, strtoull(value, NULL, 10));
      add(&table->all, name, strtoull(value, NULL, 10));
    }
  }
  error_clear(&error);
  free(text);
  free(path);
}

static bool is_needed(const Campaign *campaign, const Proof *proof) {
  for (size_t i = 0; i < campaign->policy_count; i++)
    if (proof_is_for(proof, campaign->policies[i])) return true;
  return false;
}

/* With no policy it counts for the last row, in which a proof that policies share counts once. */
static void count_proofs(Table *table, Figure **row, const char *policy) {
  const Campaign *campaign = table->campaign;
  for (size_t i = 0; i < arrlenu(campaign->proofs); i++) {
    const Proof *proof = &campaign->proofs[i];
    if (policy ? !proof_is_for(proof, policy) : !is_needed(campaign, proof)) continue;
    char *complaint = proof_complaint(proof, campaign->proofs_folder);
    add(row, "proofs", 1);
    add(row, "proved", !complaint);
    if (complaint && policy) miss(table, "%s: %s", policy, complaint);
    free(complaint);
  }
  if (policy && campaign->proofs_folder && !shget(*row, "proofs"))
    miss(table, "%s: no proof ran", policy);
}

/* Rounded down to a tenth, so that 100.0% means all. */
static double percent(Figure *row, const char *kind) {
  char *covered = xasprintf("%s_covered", kind), *total = xasprintf("%s_total", kind);
  uint64_t points = shget(row, total), tenths = points ? 1000 * shget(row, covered) / points : 0;
  free(covered);
  free(total);
  return (double)tenths / 10;
}

static void print_row(const Table *table, const char *title, Figure *row) {
  static const struct {
    const char *name;
    int width;
  } counts[] = {{"killed", 6}, {"equivalent", 10}, {"survived", 8}, {"icarus", 6}, {"netlist", 7}};
  char *proofs = table->campaign->proofs_folder
                     ? xasprintf("%" PRIu64 "/%" PRIu64, shget(row, "proved"), shget(row, "proofs"))
                     : xstrdup("-");
  printf("| %-12s | %7.1f | %7s | %5.1f%% | %5.1f%% | %9.1f%% | %6" PRIu64 " |", title,
         (double)shget(row, "cycles") / 1e6, proofs, percent(row, "line"), percent(row, "toggle"),
         percent(row, "functional"), shget(row, "line_waived") + shget(row, "toggle_waived"));
  for (size_t i = 0; i < COUNT_OF(counts); i++)
    printf(" %*" PRIu64 " |", counts[i].width, shget(row, counts[i].name));
  putchar('\n');
  free(proofs);
}

static void judge_policy(Table *table, const char *policy) {
  const Campaign *campaign = table->campaign;
  Figure *row = NULL;
  sh_new_strdup(row);
  for (size_t i = 0; i < campaign->step_count; i++)
    read_step(table, &row, policy, campaign->steps[i]);
  count_proofs(table, &row, policy);
  for (size_t i = 0; i < COUNT_OF(coverage_goals); i++)
    if (percent(row, coverage_goals[i].kind) < coverage_goals[i].percent)
      miss(table, "%s: %s coverage is below %u%%; see %s/%s/coverage/uncovered.txt", policy,
           coverage_goals[i].kind, coverage_goals[i].percent, campaign->folder, policy);
  if (!strcmp(policy, "gto")) table->gto_speed = shget(row, "cycles_per_second");
  print_row(table, policy, row);
  shfree(row);
}

static void judge_totals(Table *table) {
  uint64_t killed = shget(table->all, "killed"), judged = killed + shget(table->all, "survived");
  if (judged)
    printf("\n%.1f%% of the mutants not shown equivalent were killed.\n",
           100 * (double)killed / (double)judged);
  if (table->gto_speed)
    printf("gto ran %.2f million cycles a CPU second at the default size.\n",
           (double)table->gto_speed / 1e6);
  if (!killed || (table->campaign->proofs_folder && 100 * killed < KILLED_PERCENT * judged))
    miss(table, "too many mutants survive");
}

bool table_print(const Campaign *campaign) {
  Table table = {.campaign = campaign};
  sh_new_strdup(table.all);
  puts(
      "| policy       | Mcycles |  proofs |   line | toggle | functional "
      "| waived | killed | equivalent | survived | icarus | netlist |\n"
      "|--------------|--------:|--------:|-------:|-------:|-----------:"
      "|-------:|-------:|-----------:|---------:|-------:|--------:|");
  for (size_t i = 0; i < campaign->policy_count; i++) judge_policy(&table, campaign->policies[i]);
  count_proofs(&table, &table.all, NULL);
  print_row(&table, "all", table.all);
  judge_totals(&table);

  bool met = !table.misses;
  if (table.notes || table.misses) putchar('\n');
  for (size_t i = 0; i < arrlenu(table.notes); i++) printf("- %s\n", table.notes[i]);
  for (size_t i = 0; i < arrlenu(table.misses); i++) printf("NOT MET  %s\n", table.misses[i]);
  strings_free(table.notes);
  strings_free(table.misses);
  shfree(table.all);
  return met;
}

static void print_target(char *path) {
  puts(path);
  free(path);
}

void table_print_targets(const Campaign *campaign) {
  for (size_t p = 0; p < campaign->policy_count; p++)
    for (size_t s = 0; s < campaign->step_count; s++)
      print_target(step_path(campaign, campaign->policies[p], campaign->steps[s]));
  for (size_t i = 0; i < arrlenu(campaign->proofs); i++)
    if (is_needed(campaign, &campaign->proofs[i]))
      print_target(proof_verdict_path(&campaign->proofs[i], campaign->proofs_folder));
}
