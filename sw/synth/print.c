#include <math.h>

#include "base/alloc.h"
#include "base/json.h"
#include "sw/synth/synth.h"

/* A line of the report, printed if the result has its key. */
typedef struct {
  const char *key, *label;
  int decimals;
  const char *unit;
} Line;

static const Line lines[] = {
    {"area_um2", "area", 0, " um2"},
    {"gate_equivalents", "gate equivalents", 0, ""},
    {"luts", "LUTs", 0, ""},
    {"flip_flops", "flip-flops", 0, ""},
    {"block_rams", "block RAMs", 0, ""},
    {"dsps", "DSP slices", 0, ""},
    {"memory_bits", "memory bits", 0, ""},
    {"fmax_mhz", "Fmax", 1, " MHz"},
    {"delay_ns", "delay", 3, " ns"},
    {"fo4", "", 1, " FO4"},
    {"path_from", "critical path", 0, " ->"},
    {"path_to", "", 0, ""},
    {"note", "note", 0, ""},
    {"yosys", "Yosys", 0, ""},
    {"timing_report", "timing report", 0, ""},
    {"bitstream", "bitstream", 0, ""},
};

static void print_line(FILE *stream, const char *label, const char *format, ...) PRINTF_LIKE(3);
static void print_line(FILE *stream, const char *label, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments);
  va_end(arguments);
  fprintf(stream, "  %-17s %s\n", label, text);
  free(text);
}

/* Those of a figure's lines whose keys an object has. */
static void print_lines(const json_t *object, FILE *stream) {
  for (const Line *line = lines; line < lines + COUNT_OF(lines); line++) {
    const json_t *value = json_object_get(object, line->key);
    if (json_is_string(value))
      print_line(stream, line->label, "%s%s", json_string_value(value), line->unit);
    else if (value)
      print_line(stream, line->label, "%.*f%s", line->decimals, json_number_value(value),
                 line->unit);
  }
}

static const char *name_of(const json_t *result) {
  return json_text_at(result, json_object_get(result, "policy") ? "policy" : "rtl");
}

static void print_title(const json_t *result, FILE *stream) {
  fprintf(stream, "%s on %s:", name_of(result), json_text_at(result, "target"));
  const char *name;
  json_t *value;
  json_object_foreach(json_object_get(result, "parameters"), name, value) {
    if (json_is_integer(value)) fprintf(stream, " %s=%lld", name, json_integer_value(value));
  }
  fputc('\n', stream);
}

static void print_modules(const json_t *result, FILE *stream) {
  const json_t *modules = json_object_get(result, "modules");
  if (modules) fprintf(stream, "\n  %-24s %6s %10s %6s\n", "module", "copies", "um2", "share");
  for (size_t i = 0; i < json_array_size(modules); i++) {
    const json_t *module = json_array_get(modules, i);
    double area = json_number_at(module, "area_um2");
    fprintf(stream, "  %-24s %6.0f %10.0f %5.1f%%\n", json_text_at(module, "name"),
            json_number_at(module, "instances"), area,
            100 * area / json_number_at(result, "area_um2"));
  }
}

static void print_wire_model(const json_t *layout, FILE *stream) {
  const json_t *model = json_object_get(layout, "wire_model");
  print_line(stream, "model's error",
             "up to %.1f%% in area and %.1f%% in delay, on %.0f routed designs not in its fit",
             100 * json_number_at(model, "area_error"), 100 * json_number_at(model, "delay_error"),
             json_number_at(model, "held_out_designs"));
  if (json_is_false(json_object_get(model, "within_sizes")))
    print_line(stream, "",
               "%.0f cells is beyond the routed sizes, %.0f to %.0f: the error may be larger",
               json_number_at(layout, "cells"), json_number_at(model, "fewest_cells"),
               json_number_at(model, "most_cells"));
  if (json_is_false(json_object_get(model, "same_library")))
    print_line(stream, "", "only the OSU cells were routed: the error may be larger with these");
}

static void print_layout(const json_t *layout, FILE *stream) {
  fputs("\nWith wires, RAMs, clock gates and a clock tree, as estimated:\n", stream);
  print_lines(layout, stream);
  print_line(stream, "wires", "%.1f mm", json_number_at(layout, "wire_mm"));
  print_line(stream, "clock tree",
             "%.0f buffers, and %.0f gates for %.0f flip-flops; %.0f um2, %.3f ns",
             json_number_at(layout, "clock_buffers"), json_number_at(layout, "clock_gates"),
             json_number_at(layout, "gated_flip_flops"), json_number_at(layout, "clock_area_um2"),
             json_number_at(layout, "clock_latency_ns"));
  const json_t *rams = json_object_get(layout, "rams");
  for (size_t i = 0; i < json_array_size(rams); i++) {
    const json_t *ram = json_array_get(rams, i);
    print_line(stream, i ? "" : "RAMs",
               "%.0f of %.0f x %.0f bits, %.0fR%.0fW: %.0f um2, %.3f ns (%s)",
               json_number_at(ram, "copies"), json_number_at(ram, "words"),
               json_number_at(ram, "bits"), json_number_at(ram, "read_ports"),
               json_number_at(ram, "write_ports"), json_number_at(ram, "area_um2"),
               json_number_at(ram, "access_ns"), json_text_at(ram, "name"));
  }
  print_wire_model(layout, stream);
}

static void print_power_row(const char *name, const json_t *row, double total, FILE *stream) {
  fprintf(stream, "  %-24s %10.4f %10.4f %10.6f %10.4f\n", name, json_number_at(row, "dynamic_mw"),
          json_number_at(row, "clock_mw"), json_number_at(row, "leakage_mw"), total);
}

static void print_power(const json_t *result, const json_t *power, FILE *stream) {
  fprintf(stream, "\nPower at the GPU's %.0f MHz, over %s%.0f cycles of %s:\n",
          json_number_at(power, "clock_mhz"),
          json_is_true(json_object_get(power, "whole_run")) ? "the " : "only the first ",
          json_number_at(power, "cycles"), json_text_at(power, "program"));
  fprintf(stream, "  %-24s %10s %10s %10s %10s\n", "module", "dynamic", "clock", "leakage", "mW");
  const json_t *modules = json_object_get(power, "modules");
  for (size_t i = 0; i < json_array_size(modules); i++) {
    const json_t *row = json_array_get(modules, i);
    print_power_row(json_text_at(row, "name"), row, json_number_at(row, "power_mw"), stream);
  }
  print_power_row("in all", power, json_number_at(result, "power_mw"), stream);
  if (json_object_get(power, "decision_pj"))
    print_line(stream, "energy", "%.2f pJ for each of %.0f decisions",
               json_number_at(power, "decision_pj"), json_number_at(power, "decisions"));
}

static void print_process(const json_t *result, FILE *stream) {
  const json_t *scaled = json_object_get(result, "scaled"),
               *meets = json_object_get(result, "meets_clock");
  if (scaled)
    fprintf(stream, "\nScaled to the GPU's %.0f nm, not measured:\n",
            json_number_at(scaled, "node_nm"));
  else
    fputs("\nNot scaled, since the GPU's file has no process.node_nm.\n", stream);
  print_lines(scaled, stream);
  if (json_object_get(scaled, "sm_share"))
    print_line(stream, "share of an SM", "%.3g%%", 100 * json_number_at(scaled, "sm_share"));
  if (json_object_get(scaled, "power_mw"))
    print_line(stream, "power", "%.3g mW, without leakage", json_number_at(scaled, "power_mw"));
  if (json_object_get(scaled, "decision_pj"))
    print_line(stream, "energy", "%.3g pJ for each decision",
               json_number_at(scaled, "decision_pj"));
  if (meets)
    print_line(stream, "the GPU's clock", "%s: it needs %.1f FO4 of the %.1f in a cycle",
               json_is_true(meets) ? "met" : "NOT met", json_number_at(result, "layout.fo4"),
               json_number_at(result, "cycle_fo4"));
}

void synth_print(const json_t *result, FILE *stream) {
  const json_t *layout = json_object_get(result, "layout"),
               *power = json_object_get(result, "power");
  print_title(result, stream);
  if (json_object_get(result, "area_um2"))
    fputs("The cells alone, with no wires and every stored bit a flip-flop:\n", stream);
  print_lines(result, stream);
  print_modules(result, stream);
  if (layout) print_layout(layout, stream);
  if (power) print_power(result, power, stream);
  if (layout) print_process(result, stream);
}
