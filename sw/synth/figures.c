#include "sw/synth/figures.h"

#include <fnmatch.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "sw/synth/asic_figures.h"
#include "sw/synth/census.h"
#include "sw/synth/layout/flatten.h"
#include "sw/synth/result.h"

enum { REPORT_LIMIT = 256 << 20, ICE40_CELLS = 7680 };

typedef struct {
  const Flow *flow;
  const char *folder;
  json_t *result;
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

static void put(const Reader *reader, const char *key, double value, int decimals) {
  result_put(reader->result, key, value, decimals);
}

/* ---- Standard cells ---- */

bool figures_write_timing(const Timing *timing, const char *folder, Error *error) {
  char *path = xasprintf("%s/timing.txt", folder), *text = timing_describe(timing);
  bool ok = file_write(path, text, strlen(text), error);
  free(text);
  free(path);
  return ok;
}

static bool read_netlist(const Reader *reader, const char *name, Netlist *netlist) {
  char *path = xasprintf("%s/%s", reader->folder, name);
  bool ok = netlist_read(netlist, path, reader->flow->library, reader->error);
  free(path);
  return ok;
}

static bool read_asic(const Reader *reader) {
  Netlist cells = {0}, parts = {0};
  Timing timing = {0};
  bool ok = read_netlist(reader, "cells.blif", &cells) &&
            timing_analyse(&timing, &cells, 0, reader->error) &&
            figures_write_timing(&timing, reader->folder, reader->error) &&
            read_netlist(reader, "parts.blif", &parts);
  if (ok) put_cell_figures(reader->result, &timing, &parts, reader->flow->design->top);
  timing_free(&timing);
  netlist_free(&cells);
  netlist_free(&parts);
  return ok;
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

static bool has_file(const Reader *reader, const char *name) {
  char *path = xasprintf("%s/%s", reader->folder, name);
  bool exists = file_exists(path);
  free(path);
  return exists;
}

static bool read_ice40(const Reader *reader) {
  bool fits = has_file(reader, "bitstream.bin");
  json_object_set_new(reader->result, "fits", json_boolean(fits));
  if (!fits && !has_file(reader, "nextpnr.json"))
    return !json_object_set_new(reader->result, "note",
                                json_sprintf("needs over %.0f of %d logic cells",
                                             json_number_at(reader->result, "luts"), ICE40_CELLS));
  json_t *report = read_report(reader, "nextpnr.json");
  bool ok = report && (fits ? read_routed : read_too_large)(reader, report);
  json_decref(report);
  return ok;
}

bool figures_read(const Flow *flow, const char *folder, json_t *result, Error *error) {
  Reader reader = {flow, folder, result, .error = error};
  Census elaborated = {0}, mapped = {0};
  bool ok = read_census(&reader, "elaborated.json", "unit", &elaborated);
  put(&reader, "memory_bits", (double)elaborated.memory_bits, 0);
  if (flow->target == SYNTH_ASIC)
    ok = ok && read_asic(&reader);
  else
    ok = ok && read_census(&reader, "mapped.json", "unit", &mapped) &&
         count_fpga_cells(&reader, &mapped) &&
         (flow->target == SYNTH_ICE40 ? read_ice40 : read_xilinx)(&reader);
  census_free(&elaborated);
  census_free(&mapped);
  return ok;
}
