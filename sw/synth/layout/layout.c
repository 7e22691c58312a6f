#include "sw/synth/layout/layout.h"

#include <math.h>

#include "sw/synth/layout/clock_tree.h"
#include "sw/synth/layout/fan_out.h"
#include "sw/synth/layout/flatten.h"

enum { MULTIPLEXER_NANDS = 2 };

#define TOLERATED_SLOWING 1.02

bool layout_estimate(Layout *layout, const WireModel *model, Error *error) {
  wires_estimate(&layout->netlist, model);
  layout->clock_latency_ns = clock_tree_time(&layout->netlist);
  timing_free(&layout->timing);
  return timing_analyse(&layout->timing, &layout->netlist, model->stretch, error);
}

bool layout_read(Layout *layout, const char *path, const CellLibrary *library, Error *error) {
  *layout = (Layout){0};
  if (!netlist_read(&layout->netlist, path, library, error)) return false;
  fan_out_repair(&layout->netlist);
  clock_tree_build(&layout->netlist);
  return layout_estimate(layout, &wire_model, error);
}

void layout_free(Layout *layout) {
  timing_free(&layout->timing);
  netlist_free(&layout->netlist);
  *layout = (Layout){0};
}

double layout_area(const Layout *layout) {
  return wire_model.floor_area * netlist_cell_area(&layout->netlist) +
         netlist_ram_area(&layout->netlist);
}

unsigned layout_gate_group(const CellLibrary *library) {
  return (unsigned)(library->flip_flop->area / (MULTIPLEXER_NANDS * library->yardsticks.area_um2)) +
         1;
}

char *layout_late_flip_flops(const Layout *layout) {
  const Netlist *netlist = &layout->netlist;
  double otherwise = 0;
  FOR_EACH_INSTANCE(instance, netlist) {
    if (is_clocked(instance) && instance->role != ROLE_CLOCK_GATE)
      otherwise = fmax(otherwise, timing_at(&layout->timing, instance).period);
  }
  char *names;
  size_t size;
  FILE *stream = open_memstream(&names, &size);
  FOR_EACH_INSTANCE(instance, netlist) {
    if (instance->role == ROLE_FLIP_FLOP && instance->gate != NO_INSTANCE &&
        timing_at(&layout->timing, &netlist->instances[instance->gate]).period >
            TOLERATED_SLOWING * otherwise)
      fprintf(stream, "unit/%s\n", instance->name);
  }
  fclose(stream);
  return names;
}
