/* The tables of docs/cost.md. */
#include "sw/synth/layout/routed.h"
#include "sw/synth/row_text.h"
#include "tools/tables/measure.h"
#include "tools/tables/tables.h"

bool cost_command(char **operands, Error *error) {
  json_t *results = json_array();
  for (char **path = operands; *path && !error->message; path++) {
    json_t *result = json_load_file(*path, 0, NULL);
    if (!json_object_get(result, "row"))
      fail(error, "%s is not a result of heddle synth --row", *path);
    json_array_append_new(results, result);
  }
  if (!error->message) row_print_table(results, stdout);
  json_decref(results);
  return !error->message;
}

bool routes_command(char **operands, Error *error) {
  (void)operands, (void)error;
  Table table = {0};
  add_row(&table, "Design", "In the fit", "Cells", "Routed, mm²", "Estimate", "Routed, ns",
          "Estimate", "With no wires");
  for (const RoutedDesign *design = routed_designs; design->name; design++) {
    add_row(&table, design->name, design->is_held_out ? "no" : "yes");
    table_add(&table, "%u", design->cells);
    table_add(&table, "%.3f", design->area_um2 / 1e6);
    table_add(&table, "%+.1f%%", 100 * (design->estimated_um2 / design->area_um2 - 1));
    table_add(&table, "%.2f", design->delay_ns);
    table_add(&table, "%+.1f%%", 100 * (design->estimated_ns / design->delay_ns - 1));
    table_add(&table, "%+.1f%%", 100 * (design->wireless_ns / design->delay_ns - 1));
  }
  finish_table(&table);
  return true;
}
