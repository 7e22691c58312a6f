/* The table of docs/signoff.md. */
#include <string.h>

#include "base/json.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

static void add_design(Table *table, const json_t *report) {
  static const char *const covered[] = {"coverage.line.percent", "coverage.toggle.percent",
                                        "coverage.functional.percent"};
  table_start_row(table);
  table_add(table, "`%s`", json_text_at(report, "design.name"));
  table_add(table, "%.0f", number_at(report, "seed"));
  double at_size = number_at(report, "random.cycles_at_size");
  table_add(table, "%.1f + %.1f", at_size / 1e6,
            (number_at(report, "random.cycles") - at_size) / 1e6);
  for (size_t i = 0; i < sizeof covered / sizeof *covered; i++)
    table_add(table, "%.1f", number_at(report, covered[i]));
  table_add(table, "%.0f + %.0f", number_at(report, "coverage.line.waived"),
            number_at(report, "coverage.toggle.waived"));
  table_add(table, "%.0f", number_at(report, "proofs.proved"));
  table_add(table, "%.0f",
            number_at(report, "proofs.bounded") + number_at(report, "proofs.unknown"));
  table_add(table, "%.0f", number_at(report, "mutants.killed"));
  table_add(table, "%.0f + %.0f", number_at(report, "mutants.equivalent"),
            number_at(report, "mutants.equivalent_when_small"));
  table_add(table, "%.0f", number_at(report, "mutants.survived"));
  table_add(table, "%.1f", number_at(report, "mutants.percent"));
  table_add(table, "%.0f", number_at(report, "processor_seconds"));
}

bool signoff_command(char **operands, Error *error) {
  Table table = {0};
  add_row(&table, "policy", "seed", "Mcycles", "line %", "toggle %", "functional %", "waived",
          "proved", "open", "killed", "equivalent", "survived", "killed %", "CPU s");
  for (; *operands; operands++) {
    json_t *report = json_load_file(*operands, 0, NULL);
    if (json_is_true(json_object_get(report, "passed")) &&
        json_is_true(json_object_get(report, "complete")))
      add_design(&table, report);
    else
      add_miss(error, "%s is not the report of a whole sign-off that passed", *operands);
    json_decref(report);
  }
  finish_table(&table);
  return !error->message;
}
