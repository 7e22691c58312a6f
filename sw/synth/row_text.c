#include "sw/synth/row_text.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/json.h"
#include "base/table.h"

static const struct {
  const char *heading, *key;
  double scale;
  int decimals;
} columns[] = {
    {"Cells alone, mm²", "area_um2", 1e-6, 3},
    {"FO4", "fo4", 1, 1},
    {"Laid out, mm²", "layout.area_um2", 1e-6, 3},
    {"FO4", "layout.fo4", 1, 1},
    {"mW", "power_mw", 1, 0},
    {"Scaled, % of an SM", "scaled.sm_share", 100, 3},
    {"mW", "scaled.power_mw", 1, 2},
    {"iCE40 LUTs", "row.ice40.luts", 1, 0},
    {"MHz", "row.ice40.fmax_mhz", 1, 0},
    {"Speed-up in cycles", "row.speedup", 1, 3},
    {"In time", "row.speedup_in_time", 1, 3},
};

static void add_header(Table *table) {
  table_start_row(table);
  table_add(table, "Policy");
  for (size_t i = 0; i < COUNT_OF(columns); i++) table_add(table, "%s", columns[i].heading);
}

static void add_row(Table *table, const json_t *result) {
  const char *policy = json_text_at(result, "policy");
  table_start_row(table);
  table_add(table, "`%s`", policy ? policy : basename(json_text_at(result, "rtl")));
  for (size_t i = 0; i < COUNT_OF(columns); i++) {
    double value = columns[i].scale * json_number_at(result, columns[i].key);
    table_take(table, isnan(value) ? xstrdup("-") : xasprintf("%.*f", columns[i].decimals, value));
  }
}

void row_print_table(const json_t *results, FILE *stream) {
  Table table = {0};
  add_header(&table);
  for (size_t i = 0; i < json_array_size(results); i++) add_row(&table, json_array_get(results, i));
  table_print(&table, true, stream);
  table_free(&table);
}

void row_print_summary(const json_t *result, FILE *stream) {
  json_t *results = json_pack("[O]", result);
  fputc('\n', stream);
  row_print_table(results, stream);
  json_decref(results);
  double gain = 100 * (json_number_at(result, "row.speedup") - 1);
  fprintf(stream, "\nIt %s %.1f%% against %s", gain < 0 ? "loses" : "gains", fabs(gain),
          json_text_at(result, "row.baseline"));
  if (json_at(result, "scaled.sm_share"))
    fprintf(stream, ", for %.2g%% of an SM's area and %.2g mW as scaled",
            100 * json_number_at(result, "scaled.sm_share"),
            json_number_at(result, "scaled.power_mw"));
  const json_t *meets = json_object_get(result, "meets_clock");
  fputs(!meets                ? ".\n"
        : json_is_true(meets) ? ", and meets the clock.\n"
                              : ", and misses the clock.\n",
        stream);
}
