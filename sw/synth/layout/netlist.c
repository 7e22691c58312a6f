#include "sw/synth/layout/netlist.h"

NetId netlist_add_net(Netlist *netlist) {
  arrput(netlist->nets, ((Net){.driver = NO_INSTANCE}));
  return (NetId)arrlenu(netlist->nets) - 1;
}

Instance *netlist_add(Netlist *netlist, Instance instance) {
  if (instance.cell) instance.inputs = instance.cell->inputs;
  if (instance.cell) instance.outputs = instance.cell->outputs;
  instance.first_pin = (uint32_t)arrlenu(netlist->pins);
  instance.gate = NO_INSTANCE;
  for (uint32_t i = 0; i < instance.inputs + instance.outputs; i++)
    arrput(netlist->pins, i < instance.inputs ? NET_LOW : netlist_add_net(netlist));
  arrput(netlist->instances, instance);
  return &arrlast(netlist->instances);
}

/* A RAM's pins are buffered inside it, and it takes its clock as one flip-flop would. */
static const Pin *pin_of(const Netlist *netlist, const Instance *instance, unsigned input) {
  const Cell *flip_flop = netlist->library->flip_flop;
  if (instance->cell) return &instance->cell->pins[input];
  if (is_clocked(instance) && !input) return &flip_flop->pins[flip_flop->clock];
  return netlist->library->inverter->pins;
}

void netlist_connect(Netlist *netlist) {
  for (Net *net = netlist->nets; net < netlist->nets + arrlen(netlist->nets); net++)
    *net = (Net){.driver = NO_INSTANCE, .wire = net->wire};
  FOR_EACH_INSTANCE(instance, netlist) {
    const NetId *inputs = inputs_of(netlist, instance), *outputs = outputs_of(netlist, instance);
    for (unsigned i = 0; i < instance->outputs; i++)
      netlist->nets[outputs[i]].driver = (uint32_t)(instance - netlist->instances);
    for (unsigned i = 0; i < instance->inputs; i++) {
      if (!instance->cell && i && inputs[i] == inputs[i - 1]) continue; /* a word's one enable */
      Net *net = &netlist->nets[inputs[i]];
      net->sinks++;
      for (Edge edge = 0; edge < EDGES; edge++)
        net->pins[edge] += pin_of(netlist, instance, i)->capacitance[edge];
    }
  }
}

Readers netlist_readers(const Netlist *netlist) {
  size_t nets = arrlenu(netlist->nets);
  Readers readers = {xcalloc(nets + 1, sizeof(uint32_t)),
                     xcalloc(arrlenu(netlist->pins) + 1, sizeof(uint32_t))};
  FOR_EACH_INSTANCE(instance, netlist) {
    for (unsigned i = 0; is_combinational(instance) && i < instance->inputs; i++)
      readers.starts[inputs_of(netlist, instance)[i]]++;
  }
  for (size_t net = 0; net < nets; net++) readers.starts[net + 1] += readers.starts[net];
  FOR_EACH_INSTANCE(instance, netlist) {
    for (unsigned i = 0; is_combinational(instance) && i < instance->inputs; i++)
      readers.list[--readers.starts[inputs_of(netlist, instance)[i]]] =
          (uint32_t)(instance - netlist->instances);
  }
  return readers;
}

void readers_free(Readers *readers) {
  free(readers->starts);
  free(readers->list);
}

bool netlist_order(const Netlist *netlist, uint32_t **order, Error *error) {
  uint32_t *awaited = xcalloc(arrlenu(netlist->instances) + 1, sizeof *awaited), count = 0;
  Readers readers = netlist_readers(netlist);
  *order = NULL;
  for (uint32_t n = 0; n < arrlenu(netlist->instances); n++) {
    const Instance *instance = &netlist->instances[n];
    if (!is_combinational(instance)) continue;
    count++;
    for (unsigned i = 0; i < instance->inputs; i++) {
      uint32_t driver = netlist->nets[inputs_of(netlist, instance)[i]].driver;
      awaited[n] += driver != NO_INSTANCE && is_combinational(&netlist->instances[driver]);
    }
    if (!awaited[n]) arrput(*order, n);
  }
  for (size_t done = 0; done < arrlenu(*order); done++) {
    const Instance *instance = &netlist->instances[(*order)[done]];
    for (unsigned i = 0; i < instance->outputs; i++) {
      NetId net = outputs_of(netlist, instance)[i];
      for (uint32_t at = readers.starts[net]; at < readers.starts[net + 1]; at++)
        if (!--awaited[readers.list[at]]) arrput(*order, readers.list[at]);
    }
  }
  readers_free(&readers);
  free(awaited);
  return arrlenu(*order) == count || fail(error, "the logic has a loop with no register in it");
}

double netlist_area(const Netlist *netlist, Role role) {
  double area = 0;
  FOR_EACH_INSTANCE(instance, netlist) {
    if (instance->role == role && instance->cell && !instance->is_port)
      area += instance->cell->area;
  }
  return area;
}

size_t netlist_count(const Netlist *netlist, Role role) {
  size_t count = 0;
  FOR_EACH_INSTANCE(instance, netlist) count += instance->role == role && !instance->is_port;
  return count;
}

double netlist_cell_area(const Netlist *netlist) {
  double area = 0;
  for (Role role = 0; role < ROLE_READ_PORT; role++) area += netlist_area(netlist, role);
  return area;
}

double netlist_ram_area(const Netlist *netlist) {
  double area = 0;
  for (size_t i = 0; i < arrlenu(netlist->rams); i++) area += netlist->rams[i].cost.area_um2;
  return area;
}

void netlist_free(Netlist *netlist) {
  FOR_EACH_INSTANCE(instance, netlist) free(instance->name);
  for (size_t i = 0; i < arrlenu(netlist->rams); i++) free(netlist->rams[i].name);
  for (size_t i = 0; i < shlenu(netlist->ports); i++) arrfree(netlist->ports[i].value);
  for (size_t i = 0; i < shlenu(netlist->modules); i++) free(netlist->modules[i].value);
  arrfree(netlist->instances);
  arrfree(netlist->pins);
  arrfree(netlist->nets);
  arrfree(netlist->rams);
  shfree(netlist->ports);
  shfree(netlist->modules);
  *netlist = (Netlist){0};
}
