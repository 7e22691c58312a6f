#include "sw/synth/row_text.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "sw/synth/result.h"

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

void row_print_header(FILE *stream) {
  fputs("| Policy |", stream);
  for (size_t i = 0; i < COUNT_OF(columns); i++) fprintf(stream, " %s |", columns[i].heading);
  fputs("\n|---|", stream);
  for (size_t i = 0; i < COUNT_OF(columns); i++) fputs("--:|", stream);
  fputc('\n', stream);
}

void row_print(const json_t *result, FILE *stream) {
  const char *policy = result_text(result, "policy");
  fprintf(stream, "| `%s` |", policy ? policy : basename(result_text(result, "rtl")));
  for (size_t i = 0; i < COUNT_OF(columns); i++) {
    double value = columns[i].scale * result_number(result, columns[i].key);
    if (isnan(value))
      fputs(" - |", stream);
    else
      fprintf(stream, " %.*f |", columns[i].decimals, value);
  }
  fputc('\n', stream);
}

void row_print_summary(const json_t *result, FILE *stream) {
  fputc('\n', stream);
  row_print_header(stream);
  row_print(result, stream);
  double gain = 100 * (result_number(result, "row.speedup") - 1);
  fprintf(stream, "\nIt %s %.1f%% against %s", gain < 0 ? "loses" : "gains", fabs(gain),
          result_text(result, "row.baseline"));
  if (result_find(result, "scaled.sm_share"))
    fprintf(stream, ", for %.2g%% of an SM's area and %.2g mW as scaled",
            100 * result_number(result, "scaled.sm_share"),
            result_number(result, "scaled.power_mw"));
  const json_t *meets = json_object_get(result, "meets_clock");
  fputs(!meets                ? ".\n"
        : json_is_true(meets) ? ", and meets the clock.\n"
                              : ", and misses the clock.\n",
        stream);
}
