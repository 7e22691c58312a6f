#include "tools/routes/routed.h"

#include <jansson.h>

#include "base/file.h"
#include "base/json.h"
#include "base/output.h"
#include "sw/synth/layout/clock_tree.h"
#include "tools/routes/opensta.h"

enum { FILE_LIMIT = 1 << 28, LONG_PERIOD_NS = 100, DEF_UNITS_PER_UM = 100 };

static char *read_in(const char *folder, const char *name, Error *error) {
  char *path = xasprintf("%s/%s", folder, name), *text = file_read(path, FILE_LIMIT, NULL, error);
  free(path);
  return text;
}

static bool read_layout(Layout *layout, const char *folder, const CellLibrary *library,
                        Error *error) {
  char *path = xasprintf("%s/gated.blif", folder);
  bool ok = layout_read(layout, path, library, error);
  free(path);
  return ok &&
         (!layout->netlist.rams || fail(error, "%s has a RAM, which qflow cannot place", folder));
}

/* The ports' registers float in the block, with no pads and no clock. */
static void write_gates(const Netlist *netlist, FILE *stream) {
  fprintf(stream, ".model top\n.inputs n%u\n.outputs\n", netlist->clock);
  FOR_EACH_INSTANCE(instance, netlist) {
    fprintf(stream, ".gate %s", instance->cell->name);
    for (unsigned pin = 0; pin < instance->inputs + instance->outputs; pin++) {
      NetId net = inputs_of(netlist, instance)[pin];
      if (net > NET_HIGH && !(instance->is_port && net == netlist->clock))
        fprintf(stream, " %s=n%u", instance->cell->pins[pin].name, net);
    }
    fputc('\n', stream);
  }
  fputs(".end\n", stream);
}

/* The netlist is copied, since the cache may drop it before the fit. */
bool routed_prepare(const char *folder, const CellLibrary *library, Error *error) {
  char *json = xasprintf("%s/result.json", folder), *copy = xasprintf("%s/gated.blif", folder);
  char *gates = xasprintf("%s/top.blif", folder);
  json_t *result = json_load_file(json, 0, NULL);
  const char *source = json_text_at(result, "layout.netlist");
  char *text = source ? file_read(source, FILE_LIMIT, NULL, error) : NULL;
  if (!source) fail(error, "%s names no netlist of a layout", json);
  Layout layout = {0};
  Output output;
  bool ok = text && file_write(copy, text, strlen(text), error) &&
            read_layout(&layout, folder, library, error) &&
            output_open(&output, gates, FILE_UNGUARDED, error);
  if (ok) write_gates(&layout.netlist, output.stream);
  ok = ok && output_commit(&output, error);
  layout_free(&layout);
  json_decref(result);
  free(text);
  free(gates);
  free(copy);
  free(json);
  return ok;
}

/* A line is a net's name, its driver and its sinks, and a tree of "( OHMS PICOFARADS ...)". */
static bool read_wires(Routed *routed, const char *folder, Error *error) {
  const Netlist *netlist = &routed->layout.netlist;
  char *text = read_in(folder, "top.rc", error);
  routed->wires = xcalloc(arrlenu(netlist->nets), sizeof *routed->wires);
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
    unsigned long net = *line == 'n' ? strtoul(line + 1, NULL, 10) : NET_LOW;
    for (char *at = line; net < arrlenu(netlist->nets) && (at = strchr(at, '('));) {
      (void)strtod(at + 1, &at);
      routed->wires[net] += strtod(at, &at);
    }
  }
  free(text);
  return !error->message;
}

/* "DIEAREA ( X Y ) ( X Y ) ;" */
static bool read_area(Routed *routed, const char *folder, Error *error) {
  char *text = read_in(folder, "top.def", error), *at = text ? strstr(text, "DIEAREA") : NULL;
  double corners[4] = {0};
  for (size_t i = 0; at && i < COUNT_OF(corners); i++)
    corners[i] = strtod(at + strcspn(at, "-0123456789"), &at) / DEF_UNITS_PER_UM;
  routed->area_um2 = (corners[2] - corners[0]) * (corners[3] - corners[1]);
  free(text);
  return routed->area_um2 > 0 || fail(error, "%s has no top.def with a die's area", folder);
}

static bool measure_delay(Routed *routed, const char *folder, const char *liberty, Error *error) {
  Netlist *netlist = &routed->layout.netlist;
  for (size_t net = 0; net < arrlenu(netlist->nets); net++)
    netlist->nets[net].wire = routed->wires[net];
  clock_tree_time(netlist);
  char *slack =
      opensta_run(netlist, liberty, CLOCK_IDEAL, LONG_PERIOD_NS,
                  "puts [expr {1e9 * [[lindex [find_timing_paths] 0] slack]}]\n", folder, error);
  if (slack) routed->delay_ns = LONG_PERIOD_NS - strtod(slack, NULL);
  free(slack);
  return !error->message;
}

bool routed_read(Routed *routed, const char *folder, const CellLibrary *library,
                 const char *liberty, Error *error) {
  *routed = (Routed){0};
  return read_layout(&routed->layout, folder, library, error) &&
         read_wires(routed, folder, error) && read_area(routed, folder, error) &&
         measure_delay(routed, folder, liberty, error);
}

void routed_free(Routed *routed) {
  layout_free(&routed->layout);
  free(routed->wires);
}

double routed_cell_area(const Routed *routed) {
  double area = 0;
  FOR_EACH_INSTANCE(instance, &routed->layout.netlist) area += instance->cell->area;
  return area;
}
