#include <math.h>

#include "base/alloc.h"
#include "sw/synth/result.h"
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
  return result_text(result, json_object_get(result, "policy") ? "policy" : "rtl");
}

static void print_title(const json_t *result, FILE *stream) {
  fprintf(stream, "%s on %s:", name_of(result), result_text(result, "target"));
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
    double area = result_number(module, "area_um2");
    fprintf(stream, "  %-24s %6.0f %10.0f %5.1f%%\n", result_text(module, "name"),
            result_number(module, "instances"), area,
            100 * area / result_number(result, "area_um2"));
  }
}

static void print_wire_model(const json_t *layout, FILE *stream) {
  const json_t *model = json_object_get(layout, "wire_model");
  print_line(stream, "model's error",
             "up to %.1f%% in area and %.1f%% in delay, on %.0f routed designs not in its fit",
             100 * result_number(model, "area_error"), 100 * result_number(model, "delay_error"),
             result_number(model, "held_out_designs"));
  if (json_is_false(json_object_get(model, "within_sizes")))
    print_line(stream, "",
               "%.0f cells is beyond the routed sizes, %.0f to %.0f: the error may be larger",
               result_number(layout, "cells"), result_number(model, "fewest_cells"),
               result_number(model, "most_cells"));
  if (json_is_false(json_object_get(model, "same_library")))
    print_line(stream, "", "only the OSU cells were routed: the error may be larger with these");
}

static void print_layout(const json_t *layout, FILE *stream) {
  fputs("\nWith wires, RAMs, clock gates and a clock tree, as estimated:\n", stream);
  print_lines(layout, stream);
  print_line(stream, "wires", "%.1f mm", result_number(layout, "wire_mm"));
  print_line(stream, "clock tree",
             "%.0f buffers, and %.0f gates for %.0f flip-flops; %.0f um2, %.3f ns",
             result_number(layout, "clock_buffers"), result_number(layout, "clock_gates"),
             result_number(layout, "gated_flip_flops"), result_number(layout, "clock_area_um2"),
             result_number(layout, "clock_latency_ns"));
  const json_t *rams = json_object_get(layout, "rams");
  for (size_t i = 0; i < json_array_size(rams); i++) {
    const json_t *ram = json_array_get(rams, i);
    print_line(
        stream, i ? "" : "RAMs", "%.0f of %.0f x %.0f bits, %.0fR%.0fW: %.0f um2, %.3f ns (%s)",
        result_number(ram, "copies"), result_number(ram, "words"), result_number(ram, "bits"),
        result_number(ram, "read_ports"), result_number(ram, "write_ports"),
        result_number(ram, "area_um2"), result_number(ram, "access_ns"), result_text(ram, "name"));
  }
  print_wire_model(layout, stream);
}

static void print_power_row(const char *name, const json_t *row, double total, FILE *stream) {
  fprintf(stream, "  %-24s %10.4f %10.4f %10.6f %10.4f\n", name, result_number(row, "dynamic_mw"),
          result_number(row, "clock_mw"), result_number(row, "leakage_mw"), total);
}

static void print_power(const json_t *result, const json_t *power, FILE *stream) {
  fprintf(stream, "\nPower at the GPU's %.0f MHz, over %s%.0f cycles of %s:\n",
          result_number(power, "clock_mhz"),
          json_is_true(json_object_get(power, "whole_run")) ? "the " : "only the first ",
          result_number(power, "cycles"), result_text(power, "program"));
  fprintf(stream, "  %-24s %10s %10s %10s %10s\n", "module", "dynamic", "clock", "leakage", "mW");
  const json_t *modules = json_object_get(power, "modules");
  for (size_t i = 0; i < json_array_size(modules); i++) {
    const json_t *row = json_array_get(modules, i);
    print_power_row(result_text(row, "name"), row, result_number(row, "power_mw"), stream);
  }
  print_power_row("in all", power, result_number(result, "power_mw"), stream);
  if (json_object_get(power, "decision_pj"))
    print_line(stream, "energy", "%.2f pJ for each of %.0f decisions",
               result_number(power, "decision_pj"), result_number(power, "decisions"));
}

static void print_process(const json_t *result, FILE *stream) {
  const json_t *scaled = json_object_get(result, "scaled"),
               *meets = json_object_get(result, "meets_clock");
  if (scaled)
    fprintf(stream, "\nScaled to the GPU's %.0f nm, not measured:\n",
            result_number(scaled, "node_nm"));
  else
    fputs("\nNot scaled, since the GPU's file has no process.node_nm.\n", stream);
  print_lines(scaled, stream);
  if (json_object_get(scaled, "sm_share"))
    print_line(stream, "share of an SM", "%.3g%%", 100 * result_number(scaled, "sm_share"));
  if (json_object_get(scaled, "power_mw"))
    print_line(stream, "power", "%.3g mW, without leakage", result_number(scaled, "power_mw"));
  if (json_object_get(scaled, "decision_pj"))
    print_line(stream, "energy", "%.3g pJ for each decision", result_number(scaled, "decision_pj"));
  if (meets)
    print_line(stream, "the GPU's clock", "%s: it needs %.1f FO4 of the %.1f in a cycle",
               json_is_true(meets) ? "met" : "NOT met", result_number(result, "layout.fo4"),
               result_number(result, "cycle_fo4"));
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
