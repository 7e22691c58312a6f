#include "tools/routes/fit.h"

#include <math.h>

enum { MOST_SINKS = 16 };

static double rounded(double value) { return round(1000 * value) / 1000; }

/* A weighted least-squares line. */
typedef struct {
  double weight, x, y, xx, xy;
} Line;

static void add_point(Line *line, double x, double y, double weight) {
  *line = (Line){line->weight + weight, line->x + weight * x, line->y + weight * y,
                 line->xx + weight * x * x, line->xy + weight * x * y};
}

static double slope_of(Line line) {
  return (line.weight * line.xy - line.x * line.y) / (line.weight * line.xx - line.x * line.x);
}

/* The mean load of a design's nets against their sinks, each weighing as its share of all wire. */
static double sinks_power_of(const Routed *design) {
  const Net *nets = design->layout.netlist.nets;
  double loads[MOST_SINKS + 1] = {0}, counts[MOST_SINKS + 1] = {0};
  for (size_t net = NET_HIGH + 1; net < arrlenu(nets); net++)
    if (nets[net].sinks <= MOST_SINKS)
      loads[nets[net].sinks] += design->wires[net], counts[nets[net].sinks]++;
  Line line = {0};
  for (unsigned sinks = 1; sinks <= MOST_SINKS; sinks++)
    if (loads[sinks] > 0)
      add_point(&line, log(sinks), log(loads[sinks] / counts[sinks]), loads[sinks]);
  return slope_of(line);
}

/* So that each design's wires add up to what was extracted. */
static void fit_lengths(WireModel *model, const Routed *designs, size_t count) {
  for (size_t i = 0; i < count; i++)
    model->sinks_power += sinks_power_of(&designs[i]) / (double)count;
  model->sinks_power = rounded(model->sinks_power);
  Line line = {0};
  for (const Routed *design = designs; design < designs + count; design++) {
    const Netlist *netlist = &design->layout.netlist;
    double load = 0, units = 0;
    for (size_t net = NET_HIGH + 1; net < arrlenu(netlist->nets); net++) {
      if (netlist->nets[net].driver == NO_INSTANCE) continue;
      load += design->wires[net];
      units +=
          wires_unit_load(netlist->library) * pow(netlist->nets[net].sinks, model->sinks_power);
    }
    add_point(&line, log(wires_size_of(netlist) / WIRE_MODEL_SIZE), log(load / units), 1);
  }
  model->size_power = fmax(rounded(slope_of(line)), 0); /* wires do not shrink as a design grows */
  model->length = rounded(exp((line.y - model->size_power * line.x) / line.weight));
}

/* So that the delays are right on average. */
static bool fit_stretch(WireModel *model, Routed *designs, size_t count, Error *error) {
  double low = 0, high = 16;
  while (high - low > 0.001) {
    double bias = 0;
    model->stretch = (low + high) / 2;
    for (Routed *design = designs; design < designs + count; design++) {
      if (!layout_estimate(&design->layout, model, error)) return false;
      bias += log(design->layout.timing.worst.period / design->delay_ns);
    }
    *(bias > 0 ? &high : &low) = model->stretch;
  }
  model->stretch = rounded(model->stretch);
  return true;
}

bool fit_wire_model(WireModel *model, Routed *designs, size_t count, Error *error) {
  *model = (WireModel){0};
  double logs = 0;
  for (size_t i = 0; i < count; i++)
    logs += log(designs[i].area_um2 / routed_cell_area(&designs[i]));
  model->floor_area = rounded(exp(logs / (double)count));
  fit_lengths(model, designs, count);
  return fit_stretch(model, designs, count, error);
}
