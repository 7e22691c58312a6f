#include "sw/synth/layout/timer.h"

#include <math.h>

#include "base/file.h"

static double load_on(const Timing *timing, NetId id, Edge edge) {
  const Net *net = &timing->netlist->nets[id];
  return net->pins[edge] + timing->stretch * net->wire;
}

/* The slew is the worst of any cause, not only the latest's. */
static void follow_arc(Timing *timing, const Arc *arc, Arrival cause, NetId to, Edge edge) {
  if (!arc->delay[edge].values || isinf(cause.time)) return;
  Arrival *arrival = &timing->arrivals[to][edge];
  double load = load_on(timing, to, edge);
  cause.time += lookup_at(&arc->delay[edge], cause.slew, load);
  cause.slew = fmax(arrival->slew, lookup_at(&arc->slew[edge], cause.slew, load));
  if (cause.time > arrival->time) *arrival = cause;
  arrival->slew = cause.slew;
}

static Arrival cause_on(const Timing *timing, NetId net, Edge edge) {
  const Arrival *arrival = &timing->arrivals[net][edge];
  return (Arrival){arrival->time, arrival->slew, net, edge};
}

static void time_cell(Timing *timing, const Instance *instance) {
  const NetId *nets = inputs_of(timing->netlist, instance);
  Arrival clock = {.slew = timing->netlist->clock_slew};
  for (unsigned pin = instance->inputs; pin < instance->inputs + instance->outputs; pin++) {
    const Arc *arcs = instance->cell->pins[pin].arcs;
    for (const Arc *arc = arcs; arc < arcs + arrlen(arcs); arc++)
      for (Edge edge = 0; edge < EDGES; edge++) {
        if (is_clocked(instance)) {
          if (arc->from == clock_input(instance)) follow_arc(timing, arc, clock, nets[pin], edge);
          continue;
        }
        if (arc->sense != SENSE_OPPOSITE)
          follow_arc(timing, arc, cause_on(timing, nets[arc->from], edge), nets[pin], edge);
        if (arc->sense != SENSE_SAME)
          follow_arc(timing, arc, cause_on(timing, nets[arc->from], !edge), nets[pin], edge);
      }
  }
}

/* The data follow the address, or the clock of a write. An inverter stands for the output's driver,
 * whose unloaded delay is part of the access time. */
static void time_read(Timing *timing, const Instance *port) {
  const Netlist *netlist = timing->netlist;
  const Cell *driver = netlist->library->inverter;
  Arrival cause = {0};
  for (unsigned i = 0; i < port->inputs; i++)
    for (Edge edge = 0; edge < EDGES; edge++) {
      Arrival address = cause_on(timing, inputs_of(netlist, port)[i], edge);
      if (address.time > cause.time) cause = address;
    }
  cause.time += netlist->rams[port->ram].cost.access_ns - cell_delay(driver, 0, 0, &cause.slew);
  for (unsigned i = 0; i < port->outputs; i++)
    for (Edge edge = 0; edge < EDGES; edge++)
      follow_arc(timing, driver->pins[1].arcs, cause, outputs_of(netlist, port)[i], edge);
}

Endpoint timing_at(const Timing *timing, const Instance *instance) {
  const Netlist *netlist = timing->netlist;
  const Cell *plain = netlist->library->flip_flop;
  Endpoint worst = {.period = -INFINITY};
  for (unsigned i = 0; i < instance->inputs; i++) {
    const Pin *pin = instance->cell ? &instance->cell->pins[i] : &plain->pins[data_input(plain)];
    NetId net = inputs_of(netlist, instance)[i];
    for (Edge edge = 0; edge < EDGES && i != clock_input(instance); edge++) {
      const Arrival *arrival = &timing->arrivals[net][edge];
      double period = arrival->time + instance->lead +
                      lookup_at(&pin->setup[edge], arrival->slew, netlist->clock_slew);
      if (period > worst.period) worst = (Endpoint){instance, net, edge, period};
    }
  }
  return worst;
}

bool timing_analyse(Timing *timing, const Netlist *netlist, double stretch, Error *error) {
  size_t nets = arrlenu(netlist->nets);
  *timing = (Timing){netlist, stretch, .arrivals = xcalloc(nets, sizeof *timing->arrivals)};
  for (size_t net = 0; net < nets; net++)
    for (Edge edge = 0; edge < EDGES; edge++) timing->arrivals[net][edge].time = -INFINITY;
  FOR_EACH_INSTANCE(instance, netlist) {
    if (instance->role == ROLE_FLIP_FLOP) time_cell(timing, instance);
  }
  uint32_t *order;
  bool ok = netlist_order(netlist, &order, error);
  for (size_t i = 0; ok && i < arrlenu(order); i++) {
    const Instance *instance = &netlist->instances[order[i]];
    (instance->cell ? time_cell : time_read)(timing, instance);
  }
  arrfree(order);
  FOR_EACH_INSTANCE(instance, netlist) {
    Endpoint end = is_clocked(instance) ? timing_at(timing, instance) : (Endpoint){0};
    if (end.period > timing->worst.period) timing->worst = end;
  }
  return ok &&
         (timing->worst.instance ||
          fail(error, "no path leads from one register to another; are all outputs constant?"));
}

void timing_free(Timing *timing) { free(timing->arrivals); }

const Instance *timing_start(const Timing *timing) {
  Arrival step = {.from = timing->worst.net, .from_edge = timing->worst.edge};
  while (timing->arrivals[step.from][step.from_edge].from != NET_LOW)
    step = timing->arrivals[step.from][step.from_edge];
  return &timing->netlist->instances[timing->netlist->nets[step.from].driver];
}

char *instance_rtl_name(const Instance *instance) {
  if (instance->role == ROLE_CLOCK_GATE) return xstrdup("a clock gate");
  return xstrndup(instance->name,
                  strlen(instance->name) - (has_suffix(instance->name, ".ff") ? 3 : 0));
}

char *timing_describe(const Timing *timing) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  const Endpoint *end = &timing->worst;
  Arrival *steps = NULL, step = {.from = end->net, .from_edge = end->edge};
  for (; step.from != NET_LOW; step = timing->arrivals[step.from][step.from_edge])
    arrput(steps, step);
  fputs("Fan-out  Load, fF  Delay, ns  Time, ns  Edge  Cell\n", stream);
  double before = 0;
  while (arrlenu(steps)) {
    step = arrpop(steps);
    const Net *net = &timing->netlist->nets[step.from];
    const Instance *driver = &timing->netlist->instances[net->driver];
    double time = timing->arrivals[step.from][step.from_edge].time;
    fprintf(stream, "%7u %9.1f %10.3f %9.3f  %s  %s %s\n", net->sinks,
            1e3 * load_on(timing, step.from, step.from_edge), time - before, time,
            step.from_edge == RISE ? "rise" : "fall", driver->cell ? driver->cell->name : "RAM",
            driver->name ? driver->name : "");
    before = time;
  }
  fprintf(stream, "%28.3f %9.3f        set-up of %s\n", end->period - before, end->period,
          end->instance->role == ROLE_CLOCK_GATE ? "a clock gate" : end->instance->name);
  arrfree(steps);
  fclose(stream);
  return text;
}
