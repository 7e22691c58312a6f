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
#undef WIRE_MODEL
#undef ROUTED
};

const RoutedDesign routed_designs[] = {
#define WIRE_MODEL(...)
#define ROUTED(...) {__VA_ARGS__},
#include "sw/synth/layout/routed.def"
    {0}};

WireEvidence wire_evidence(void) {
  WireEvidence evidence = {.fewest_cells = routed_designs->cells};
  for (const RoutedDesign *design = routed_designs; design->name; design++) {
    evidence.fewest_cells = MIN(evidence.fewest_cells, design->cells);
    evidence.most_cells = MAX(evidence.most_cells, design->cells);
    if (!design->is_held_out) continue;
    evidence.held_out++;
    evidence.area_error =
        fmax(evidence.area_error, fabs(design->estimated_um2 / design->area_um2 - 1));
    evidence.delay_error =
        fmax(evidence.delay_error, fabs(design->estimated_ns / design->delay_ns - 1));
  }
  return evidence;
}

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
