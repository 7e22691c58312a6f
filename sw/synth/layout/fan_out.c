#include "sw/synth/layout/fan_out.h"

/* Of a net's driver, which keeps its first few gates, and of a buffer. */
enum { DRIVER_FAN_OUT = 8, KEPT_GATES = 6, BUFFER_FAN_OUT = 16, LAST_FAN_OUT = 2 };

/* `pins` are places in the netlist's array, and are overwritten. */
static void add_tree(Netlist *netlist, const Cell *buffer, NetId net, uint32_t *pins,
                     size_t count) {
  const char *module = netlist->instances[netlist->nets[net].driver].module;
  while (count > LAST_FAN_OUT) {
    size_t buffers = (count + BUFFER_FAN_OUT - 1) / BUFFER_FAN_OUT;
    for (size_t n = 0; n < buffers; n++) {
      Instance *added =
          netlist_add(netlist, (Instance){ROLE_LOGIC, .cell = buffer, .module = module});
      *inputs_of(netlist, added) = net;
      for (size_t i = n * count / buffers; i < (n + 1) * count / buffers; i++)
        netlist->pins[pins[i]] = *outputs_of(netlist, added);
      pins[n] = added->first_pin;
    }
    count = buffers;
  }
}

typedef struct {
  unsigned kept;
  uint32_t *pins; /* stb_ds array */
} Overload;

/* A RAM's bits that share a net are one load, and stay where they are. */
static void find_overloads(const Netlist *netlist, Overload *overloads) {
  FOR_EACH_INSTANCE(instance, netlist) {
    const NetId *nets = inputs_of(netlist, instance);
    for (unsigned i = 0; i < instance->inputs; i++) {
      const Net *net = &netlist->nets[nets[i]];
      if (net->sinks <= DRIVER_FAN_OUT || net->driver == NO_INSTANCE ||
          (is_clocked(instance) && i == clock_input(instance)) ||
          (!instance->cell &&
           ((i && nets[i] == nets[i - 1]) || (i + 1 < instance->inputs && nets[i] == nets[i + 1]))))
        continue;
      if (instance->role != ROLE_LOGIC || overloads[nets[i]].kept++ >= KEPT_GATES)
        arrput(overloads[nets[i]].pins, instance->first_pin + i);
    }
  }
}

void fan_out_repair(Netlist *netlist) {
  const Cell *inverter = netlist->library->inverter;
  const Cell *buffer =
      library_buffer_for(netlist->library, BUFFER_FAN_OUT * inverter->pins->capacitance[RISE]);
  if (buffer == inverter) return;
  NetId nets = (NetId)arrlenu(netlist->nets);
  Overload *overloads = xcalloc(nets, sizeof *overloads);
  find_overloads(netlist, overloads);
  for (NetId net = 0; net < nets; net++) {
    if (overloads[net].pins)
      add_tree(netlist, buffer, net, overloads[net].pins, arrlenu(overloads[net].pins));
    arrfree(overloads[net].pins);
  }
  free(overloads);
  netlist_connect(netlist);
}
