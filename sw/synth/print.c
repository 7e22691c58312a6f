#include "base/alloc.h"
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

static const char *text_of(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static void print_title(const json_t *result, FILE *stream) {
  const char *policy = text_of(result, "policy");
  fprintf(stream, "%s on %s:", policy ? policy : text_of(result, "rtl"), text_of(result, "target"));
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
    double area = number_of(module, "area_um2");
    fprintf(stream, "  %-24s %6.0f %10.0f %5.1f%%\n", text_of(module, "name"),
            number_of(module, "instances"), area, 100 * area / number_of(result, "area_um2"));
  }
}

void synth_print(const json_t *result, FILE *stream) {
  print_title(result, stream);
  for (const Line *line = lines; line < lines + COUNT_OF(lines); line++) {
    const json_t *value = json_object_get(result, line->key);
    if (json_is_string(value))
      fprintf(stream, "  %-17s %s%s\n", line->label, json_string_value(value), line->unit);
    else if (value)
      fprintf(stream, "  %-17s %.*f%s\n", line->label, line->decimals, json_number_value(value),
              line->unit);
  }
  print_modules(result, stream);
}
