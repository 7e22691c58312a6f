#include "sw/synth/layout/wires.h"

#include <math.h>
#include <string.h>

/* pF for each um. The first is what qrouter extracts, which leaves out the neighbouring wires. With
 * them, every process has about the second. */
#define EXTRACTED_CAPACITANCE 0.000065
#define USUAL_CAPACITANCE 0.0002

const WireModel wire_model = {
#define WIRE_MODEL(...) __VA_ARGS__
#define ROUTED(...)
#include "sw/synth/layout/routed.def"
};

bool wires_are_calibrated_for(const CellLibrary *library) {
  return !strcmp(library->name, "osu018_stdcells");
}

double wires_size_of(const Netlist *netlist) {
  double area = netlist_cell_area(netlist) + netlist_ram_area(netlist);
  return fmax(area / netlist->library->yardsticks.area_um2, 1);
}

static double load_per_um(const CellLibrary *library) {
  return wires_are_calibrated_for(library) ? EXTRACTED_CAPACITANCE : USUAL_CAPACITANCE;
}

double wires_unit_load(const CellLibrary *library) {
  return sqrt(library->yardsticks.area_um2) * load_per_um(library);
}

double wires_length_um(const Netlist *netlist) {
  double load = 0;
  for (size_t net = 0; net < arrlenu(netlist->nets); net++) load += netlist->nets[net].wire;
  return load / load_per_um(netlist->library);
}

void wires_estimate(Netlist *netlist, const WireModel *model) {
  double one = wires_unit_load(netlist->library) * model->length *
               pow(wires_size_of(netlist) / WIRE_MODEL_SIZE, model->size_power);
  for (Net *net = netlist->nets; net < netlist->nets + arrlen(netlist->nets); net++)
    net->wire = net->driver == NO_INSTANCE ? 0 : one * pow(net->sinks, model->sinks_power);
}
