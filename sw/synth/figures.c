#include "sw/synth/figures.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/synth/census.h"
#include "sw/synth/liberty.h"

enum { REPORT_LIMIT = 256 << 20 };

typedef struct {
  const Flow *flow;
  const char *folder;
  json_t *result;
  json_t *areas; /* of the library's cells */
  Error *error;
} Reader;

static char *read_text(const Reader *reader, const char *name) {
  char *path = xasprintf("%s/%s", reader->folder, name);
  char *text = file_read(path, REPORT_LIMIT, NULL, reader->error);
  free(path);
  return text;
}

static json_t *read_report(const Reader *reader, const char *name) {
  char *text = read_text(reader, name);
  json_error_t cause;
  json_t *report = text ? json_loads(text, 0, &cause) : NULL;
  if (text && !report) fail(reader->error, "cannot read the report %s: %s", name, cause.text);
  free(text);
  return report;
}

static bool read_census(const Reader *reader, const char *name, const char *top, Census *census) {
  json_t *report = read_report(reader, name);
  bool ok = report && census_take(census, report, top, reader->error);
  json_decref(report);
  return ok;
}

static double rounded(double value, int decimals) {
  return round(value * pow(10, decimals)) / pow(10, decimals);
}

static void put(const Reader *reader, const char *key, double value, int decimals) {
  json_object_set_new(
      reader->result, key,
      decimals ? json_real(rounded(value, decimals)) : json_integer(llround(value)));
}

/* ---- Standard cells ---- */

static bool add_area(const Reader *reader, json_t *cells, double *sum) {
  const char *type;
  json_t *count;
  json_object_foreach(cells, type, count) {
    const json_t *area = json_object_get(reader->areas, type);
    if (!area) return fail(reader->error, "the cell library gives no area for %s", type);
    *sum += json_number_value(area) * json_number_value(count);
  }
  return true;
}

static bool add_own_area(const Reader *reader, const Census *census, const char *module,
                         double *sum) {
  json_t *cells = census_own_cells(census, module);
  bool ok = add_area(reader, cells, sum);
  json_decref(cells);
  return ok;
}

/* A module's instances, each "NAME$PATH", make one row. */
static char *source_name(const Reader *reader, const char *module) {
  if (!strcmp(module, "unit")) return xstrdup(reader->flow->design->top);
  return xstrndup(module, strcspn(module, "$"));
}

static double area_of_row(const json_t *row) {
  return json_number_value(json_object_get(row, "area_um2"));
}

/* The largest goes first. */
static void put_modules(const Reader *reader, json_t *areas, const json_t *copies, double scale) {
  json_t *rows = json_array(), *area;
  const char *name;
  json_object_foreach(areas, name, area) {
    double share = rounded(scale * json_number_value(area), 3);
    size_t at = 0;
    while (area_of_row(json_array_get(rows, at)) >= share && at < json_array_size(rows)) at++;
    int instances = (int)json_number_value(json_object_get(copies, name));
    if (share > 0)
      json_array_insert_new(
          rows, at,
          json_pack("{ss si sf}", "name", name, "instances", instances, "area_um2", share));
  }
  json_object_set_new(reader->result, "modules", rows);
}

/* Divides `total` as the modules' areas are when each is mapped alone. */
static bool read_modules(const Reader *reader, double total) {
  Census parts = {0};
  json_t *areas = json_object(), *copies = json_object(), *count;
  double sum = 0;
  bool ok =
      read_census(reader, "parts.json", "unit", &parts) && add_area(reader, parts.cells, &sum);
  const char *module;
  json_object_foreach(parts.copies, module, count) {
    double area = 0;
    ok = ok && add_own_area(reader, &parts, module, &area);
    char *name = source_name(reader, module);
    tally(areas, name, area * json_number_value(count));
    tally(copies, name, json_number_value(count));
    free(name);
  }
  if (ok) put_modules(reader, areas, copies, sum > 0 ? total / sum : 0);
  json_decref(areas);
  json_decref(copies);
  census_free(&parts);
  return ok;
}

static bool read_timing(const Reader *reader) {
  json_t *report = read_report(reader, "timing.json");
  if (!report) return false;
  int flip_flops;
  double delay, fo4; /* seconds */
  json_t *from, *to;
  bool ok = !json_unpack(report, "{si sF sF so so}", "flip_flops", &flip_flops, "delay", &delay,
                         "fo4", &fo4, "from", &from, "to", &to) &&
            delay > 0 && fo4 > 0;
  if (ok) {
    put(reader, "flip_flops", flip_flops, 0);
    put(reader, "fo4_ns", fo4 * 1e9, 4);
    put(reader, "delay_ns", delay * 1e9, 3);
    put(reader, "fo4", delay / fo4, 1);
    put(reader, "fmax_mhz", 1e-6 / delay, 1);
    json_object_set(reader->result, "path_from", from);
    json_object_set(reader->result, "path_to", to);
  }
  json_decref(report);
  return ok || fail(reader->error, "OpenSTA finds no delay; does the cell library give any?");
}

static bool read_asic(Reader *reader, const Census *mapped) {
  Census nand = {0};
  double area = 0, nand_area = 0;
  reader->areas = liberty_areas(reader->flow->liberty, reader->error);
  bool ok = reader->areas && read_census(reader, "yardsticks.json", "yardstick_nand", &nand) &&
            add_area(reader, nand.cells, &nand_area) && add_area(reader, mapped->cells, &area) &&
            (nand_area > 0 || fail(reader->error, "the cell library gives no areas"));
  if (ok) {
    put(reader, "area_um2", area, 6);
    put(reader, "gate_equivalents", area / nand_area, 0);
  }
  census_free(&nand);
  return ok && read_modules(reader, area) && read_timing(reader);
}

/* ---- FPGAs ---- */

/* A cell counts as `size` of a figure. A distributed RAM or a shift register is made of LUTs. */
static const struct {
  const char *types, *figure;
  int size;
} fpga_cells[] = {
    {"SB_LUT4", "luts", 1},
    {"SB_DFF*", "flip_flops", 1},
    {"SB_RAM*", "block_rams", 1},
    {"@(LUT[1-6]|INV|SRL*|RAM32X1S|RAM64X1S)", "luts", 1},
    {"@(RAM32X1D|RAM64X1D|RAM128X1S)", "luts", 2},
    {"@(RAM32M|RAM64M|RAM128X1D|RAM256X1S)", "luts", 4},
    {"FD*", "flip_flops", 1},
    {"RAMB*", "block_rams", 1},
    {"DSP48*", "dsps", 1},
    {"@(SB_CARRY|CARRY4|MUXF[78]|VCC|GND)", NULL, 0}, /* these come with the LUTs */
};

static bool count_fpga_cells(const Reader *reader, const Census *mapped) {
  json_t *sums = json_pack("{si si si}", "luts", 0, "flip_flops", 0, "block_rams", 0), *count;
  const char *name;
  bool ok = true;
  json_object_foreach(mapped->cells, name, count) {
    size_t row = 0;
    while (row < COUNT_OF(fpga_cells) && fnmatch(fpga_cells[row].types, name, FNM_EXTMATCH)) row++;
    if (row == COUNT_OF(fpga_cells))
      ok = fail(reader->error, "Yosys made a cell of type %s, which Heddle cannot count", name);
    else if (fpga_cells[row].figure)
      tally(sums, fpga_cells[row].figure, fpga_cells[row].size * json_number_value(count));
  }
  json_object_foreach(sums, name, count) put(reader, name, json_number_value(count), 0);
  json_decref(sums);
  return ok;
}

/* Yosys's `sta` has no report but its log. */
static bool read_xilinx(const Reader *reader) {
  static const char lead[] = "Latest arrival time in 'registered' is ";
  char *log = read_text(reader, "arrival.txt");
  if (!log) return false;
  const char *line = strstr(log, lead);
  double picoseconds = line ? strtod(line + strlen(lead), NULL) : 0;
  free(log);
  if (picoseconds <= 0) return fail(reader->error, "Yosys's sta gives no arrival time");
  put(reader, "fmax_mhz", 1e6 / picoseconds, 1);
  json_object_set_new(
      reader->result, "note",
      json_string("Fmax counts the cells alone, with no routing, so it is an upper bound"));
  return true;
}

static bool read_routed(const Reader *reader, json_t *report) {
  json_t *clock = json_object_iter_value(json_object_iter(json_object_get(report, "fmax")));
  double mhz = json_number_value(json_object_get(clock, "achieved"));
  put(reader, "fmax_mhz", mhz, 2);
  return mhz > 0 || fail(reader->error, "nextpnr's report gives no frequency");
}

static bool read_too_large(const Reader *reader, json_t *report) {
  int cells, all_cells, rams, all_rams;
  if (json_unpack(report, "{s{s{si si} s{si si}}}", "utilization", "ICESTORM_LC", "used", &cells,
                  "available", &all_cells, "ICESTORM_RAM", "used", &rams, "available", &all_rams))
    return fail(reader->error, "nextpnr's report does not say what the design needs");
  json_t *note = json_sprintf("needs %d of %d logic cells and %d of %d block RAMs", cells,
                              all_cells, rams, all_rams);
  json_object_set_new(reader->result, "note", note);
  if (cells > all_cells || rams > all_rams) return true;
  char *log = read_text(reader, "timing.txt");
  const char *cause = log ? strstr(log, "ERROR") : NULL;
  fail(reader->error, "nextpnr failed, though the design only %s:\n%.*s", json_string_value(note),
       cause ? (int)strcspn(cause, "\n") : 0, cause ? cause : "");
  free(log);
  return false;
}

static bool read_ice40(const Reader *reader) {
  char *bitstream = xasprintf("%s/bitstream.bin", reader->folder);
  bool fits = file_exists(bitstream);
  free(bitstream);
  json_object_set_new(reader->result, "fits", json_boolean(fits));
  json_t *report = read_report(reader, "nextpnr.json");
  bool ok = report && (fits ? read_routed : read_too_large)(reader, report);
  json_decref(report);
  return ok;
}

bool figures_read(const Flow *flow, const char *folder, json_t *result, Error *error) {
  Reader reader = {flow, folder, result, .error = error};
  Census elaborated = {0}, mapped = {0};
  bool ok = read_census(&reader, "elaborated.json", "unit", &elaborated) &&
            read_census(&reader, "mapped.json", "unit", &mapped);
  put(&reader, "memory_bits", (double)elaborated.memory_bits, 0);
  if (flow->target == SYNTH_ASIC)
    ok = ok && read_asic(&reader, &mapped);
  else
    ok = ok && count_fpga_cells(&reader, &mapped) &&
         (flow->target == SYNTH_ICE40 ? read_ice40 : read_xilinx)(&reader);
  census_free(&elaborated);
  census_free(&mapped);
  json_decref(reader.areas);
  return ok;
}
