/* The table of docs/cost.md, and the points of its plot. */
#include <math.h>
#include <string.h>

#include "sw/sweep/results.h"
#include "sw/sweep/words.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

/* The study that gives each port's speed-ups. */
static const struct {
  const char *name, *list, *study, *baseline;
} ports[] = {{"warp", "warp-scheds", "weave", "gto"}, {"block", "block-scheds", "reuse", "rr"}};

/* `key` may be NULL. */
static json_t *synthesize(const char *port, const char *policy, const char *key,
                          const char *value) {
  Process command = {0};
  add_words(&command, "heddle synth --gpu gtx480 --%s-sched %s", port, policy);
  if (key) add_words(&command, "--set %s=%s", key, value);
  process_add(&command, "--json", scratch_file(REPORT));
  return report_of(&command);
}

static int find_variant(const Results *results, const char *name) {
  for (int i = 0; i < arrlen(results->variants); i++)
    if (!strcmp(results->variants[i], name)) return i;
  return -1;
}

/* The geometric mean over the study's programs, or NAN if it lacks the policy or one of its runs.
 */
static double mean_speedup(const Results *results, const char *policy, const char *baseline) {
  int ours = find_variant(results, policy), theirs = find_variant(results, baseline);
  if (ours < 0 || theirs < 0) return NAN;
  int cycles = table_column(&results->table, "cycles");
  double logs = 0;
  for (size_t program = 0; program < arrlenu(results->programs); program++)
    logs += log(results_value(results, program, (size_t)theirs, cycles) /
                results_value(results, program, (size_t)ours, cycles));
  return exp(logs / (double)arrlenu(results->programs));
}

static void add_policy(Table *table, const char *policy, const json_t *cost, double speedup) {
  table_start_row(table);
  table_add(table, "`%s`", policy);
  table_add(table, "%.3f", number_at(cost, "area_um2") / 1e6);
  table_add(table, "%.0f", number_at(cost, "flip_flops"));
  table_add(table, "%.0f", number_at(cost, "memory_bits"));
  table_add(table, "%.0f", number_at(cost, "fmax_mhz"));
  table_add(table, "%.1f", number_at(cost, "fo4"));
  if (isfinite(speedup))
    table_add(table, "%.3f", speedup);
  else
    table_add(table, "-");
}

/* The mm² of one of steal's queues, or 0 if the design has none. */
static double queue_area(const json_t *cost) {
  const json_t *modules = json_object_get(cost, "modules");
  for (size_t i = 0; i < json_array_size(modules); i++) {
    const json_t *module = json_array_get(modules, i);
    const char *name = json_string_value(json_object_get(module, "name"));
    if (name && !strcmp(name, "word_ram"))
      return number_at(module, "area_um2") / number_at(module, "instances") / 1e6;
  }
  return 0;
}

static bool is_wanted(const char *policy, char **wanted) {
  if (!*wanted) return true;
  while (*wanted && strcmp(*wanted, policy) != 0) wanted++;
  return *wanted;
}

bool cost_command(char **operands, Error *error) {
  Table table = {0};
  add_row(&table, "Policy", "Area, mm²", "Flip-flops", "Memory bits", "Fmax, MHz", "FO4",
          "Speed-up");
  double queue = 0;
  for (size_t port = 0; port < COUNT_OF(ports) && !error->message; port++) {
    char *folder = xasprintf("%s/%s", operands[0], ports[port].study);
    Results results = {0};
    char **names = results_read(&results, folder, error) ? heddle_list(ports[port].list) : NULL;
    for (size_t i = 0; i < arrlenu(names); i++) {
      if (!is_wanted(names[i], operands + 1)) continue;
      json_t *cost = synthesize(ports[port].name, names[i], NULL, NULL);
      add_policy(&table, names[i], cost, mean_speedup(&results, names[i], ports[port].baseline));
      if (!strcmp(names[i], "steal")) queue = queue_area(cost);
      json_decref(cost);
    }
    strings_free(names);
    results_free(&results);
    free(folder);
  }
  finish_table(&table);
  if (queue) printf("\nThe storage of one steal queue measures %.3f mm².\n", queue);
  return !error->message;
}

bool curves_command(char **operands, Error *error) {
  const char *port = operands[0], *key = operands[1];
  char **sizes = NULL;
  bool ok = words_split(operands[2], WORDS_PLAIN, &sizes, error);
  for (char **policy = operands + 3; ok && *policy; policy++) {
    printf("\n\n%s\n", *policy);
    for (size_t i = 0; i < arrlenu(sizes); i++) {
      json_t *cost = synthesize(port, *policy, key, sizes[i]);
      printf("%s %g %g\n", sizes[i], number_at(cost, "area_um2") / 1e6, number_at(cost, "fo4"));
      json_decref(cost);
    }
  }
  strings_free(sizes);
  return ok;
}
