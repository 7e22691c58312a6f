#include "sw/synth/layout/flatten.h"

#include "base/file.h"
#include "sw/synth/layout/blif.h"

typedef struct {
  Blif blif;
  Netlist *netlist;
  NetId *same; /* stb_ds array: for each net, itself or a lower one that it is joined to */
  Error *error;
} Flattener;

/* One copy of a module. Its net n is the netlist's first_net + n. */
typedef struct {
  const char *path, *module;
  NetId first_net;
} Scope;

static NetId find_net(Flattener *flattener, NetId net) {
  while (arrlenu(flattener->same) <= net) {
    NetId next = (NetId)arrlenu(flattener->same);
    arrput(flattener->same, next);
  }
  NetId *same = flattener->same;
  while (same[net] != net) net = same[net] = same[same[net]];
  return net;
}

static void join(Flattener *flattener, NetId a, NetId b) {
  a = find_net(flattener, a);
  b = find_net(flattener, b);
  flattener->same[MAX(a, b)] = MIN(a, b);
}

/* Yosys's own flattening leaves "$flatten\a.\b.$name" for what had no name in the Verilog. */
static char *full_name(const Scope *scope, const char *name) {
  char *full = xasprintf("%s%s", scope->path, name + (has_prefix(name, "$flatten") ? 8 : 0));
  char *kept = full;
  for (const char *at = full; *at; at++)
    if (*at != '\\') *kept++ = *at;
  *kept = '\0';
  return full;
}

static bool add_cell(Flattener *flattener, const Scope *scope, const BlifCell *source) {
  Netlist *netlist = flattener->netlist;
  bool is_gate = !strcmp(source->type, "heddle_clock_gate");
  const Cell *cell =
      is_gate ? netlist->library->flip_flop : library_find(netlist->library, source->type);
  if (!cell)
    return fail(flattener->error, "Heddle cannot model the cell %s; leave it out with --dont-use",
                source->type);
  Role role = is_gate ? ROLE_CLOCK_GATE : cell->is_flip_flop ? ROLE_FLIP_FLOP : ROLE_LOGIC;
  char *name = cell->is_flip_flop ? full_name(scope, source->name) : NULL;
  NetId *nets = inputs_of(netlist, netlist_add(netlist, (Instance){role, .cell = cell, .name = name,
                                                                   .module = scope->module}));
  for (const BlifPin *pin = source->pins; pin < source->pins + arrlen(source->pins); pin++) {
    int number = !is_gate                    ? cell_find_pin(cell, pin->name)
                 : !strcmp(pin->name, "CLK") ? (int)cell->clock
                 : !strcmp(pin->name, "EN")  ? (int)data_input(cell)
                                             : (int)cell->inputs;
    if (number >= 0) nets[number] = scope->first_net + pin->net;
  }
  return true;
}

/* Takes port number `port`'s share of a bus that all the ports have together. */
static NetId *connect_bus(NetId *nets, const Scope *scope, const BlifCell *source, const char *bus,
                          unsigned port, unsigned width) {
  size_t length = strlen(bus);
  for (const BlifPin *pin = source->pins; pin < source->pins + arrlen(source->pins); pin++) {
    if (strcspn(pin->name, "[") != length || !has_prefix(pin->name, bus)) continue;
    unsigned long index = pin->name[length] ? strtoul(pin->name + length + 1, NULL, 10) : 0;
    if (index / width == port) nets[index % width] = scope->first_net + pin->net;
  }
  return nets + width;
}

static void add_ram(Flattener *flattener, const Scope *scope, const BlifCell *source) {
  Netlist *netlist = flattener->netlist;
  RamShape shape = {blif_parameter(source, "SIZE"), blif_parameter(source, "WIDTH"),
                    blif_parameter(source, "RD_PORTS"), blif_parameter(source, "WR_PORTS")};
  Ram ram = {full_name(scope, source->name), shape, ram_cost(shape, &netlist->library->yardsticks),
             blif_parameter(source, "ABITS"), blif_parameter(source, "OFFSET")};
  Instance reading = {ROLE_READ_PORT, .ram = (uint32_t)arrlenu(netlist->rams),
                      .inputs = ram.address_bits, .outputs = shape.bits, .module = scope->module};
  Instance writing = {ROLE_WRITE_PORT, .ram = reading.ram,
                      .inputs = 1 + ram.address_bits + 2 * shape.bits, .module = scope->module};
  arrput(netlist->rams, ram);
  for (unsigned port = 0; port < shape.read_ports; port++) {
    reading.name = xstrdup(ram.name);
    Instance *added = netlist_add(netlist, reading);
    NetId *nets = inputs_of(netlist, added);
    nets = connect_bus(nets, scope, source, "RD_ADDR", port, ram.address_bits);
    connect_bus(nets, scope, source, "RD_DATA", port, shape.bits);
  }
  for (unsigned port = 0; port < shape.write_ports; port++) {
    writing.name = xstrdup(ram.name);
    Instance *added = netlist_add(netlist, writing);
    NetId *nets = connect_bus(inputs_of(netlist, added), scope, source, "WR_CLK", port, 1);
    nets = connect_bus(nets, scope, source, "WR_ADDR", port, ram.address_bits);
    nets = connect_bus(nets, scope, source, "WR_DATA", port, shape.bits);
    connect_bus(nets, scope, source, "WR_EN", port, shape.bits);
  }
}

static bool add_module(Flattener *flattener, const char *type, const char *path, NetId *first_net);

static bool add_child(Flattener *flattener, const Scope *scope, const BlifCell *source) {
  char *name = full_name(scope, source->name), *path = xasprintf("%s.", name);
  NetId first_net;
  bool ok = add_module(flattener, source->type, path, &first_net);
  BlifModule *child = &shgetp(flattener->blif.modules, source->type)->value;
  for (const BlifPin *pin = source->pins; pin < source->pins + arrlen(source->pins); pin++)
    if (shgeti(child->nets, pin->name) >= 0)
      join(flattener, scope->first_net + pin->net, first_net + shget(child->nets, pin->name));
  free(path);
  free(name);
  return ok;
}

/* A module's copies are named "NAME$PATH". */
static bool add_module(Flattener *flattener, const char *type, const char *path, NetId *first_net) {
  Netlist *netlist = flattener->netlist;
  const BlifModule *module = &shgetp(flattener->blif.modules, type)->value;
  char *name = xstrndup(type, strcspn(type, "$"));
  Scope scope = {path, name, *first_net = (NetId)arrlenu(netlist->nets)};
  shput(netlist->modules, path, name);
  for (size_t i = 0; i < shlenu(module->nets); i++) netlist_add_net(netlist);
  join(flattener, scope.first_net + BLIF_FALSE, NET_LOW);
  join(flattener, scope.first_net + BLIF_TRUE, NET_HIGH);
  join(flattener, scope.first_net + BLIF_UNDEFINED, NET_LOW);
  for (size_t i = 0; i < arrlenu(module->joined); i += 2)
    join(flattener, scope.first_net + module->joined[i], scope.first_net + module->joined[i + 1]);
  bool ok = true;
  for (BlifCell *cell = module->cells; ok && cell < module->cells + arrlen(module->cells); cell++) {
    if (!strcmp(cell->type, "$mem_v2"))
      add_ram(flattener, &scope, cell);
    else if (shgeti(flattener->blif.modules, cell->type) >= 0)
      ok = add_child(flattener, &scope, cell);
    else
      ok = add_cell(flattener, &scope, cell);
  }
  return ok;
}

static void add_register(Netlist *netlist, const char *name, NetId net, bool is_input) {
  const Cell *cell = netlist->library->flip_flop;
  Instance *added =
      netlist_add(netlist, (Instance){ROLE_FLIP_FLOP, true, cell, .name = xstrdup(name),
                                      .module = shget(netlist->modules, "")});
  NetId *nets = inputs_of(netlist, added);
  nets[cell->clock] = netlist->clock;
  nets[is_input ? cell->inputs : data_input(cell)] = net;
}

/* Only a bit that is used gets a register. */
static void add_ports(Flattener *flattener, const BlifPin *bits, NetId first_net, bool is_input) {
  Netlist *netlist = flattener->netlist;
  for (const BlifPin *pin = bits; pin < bits + arrlen(bits); pin++) {
    NetId net = find_net(flattener, first_net + pin->net);
    char *name = xstrndup(pin->name, strcspn(pin->name, "["));
    NetId *nets = shget(netlist->ports, name);
    arrput(nets, net);
    shput(netlist->ports, name, nets);
    free(name);
    if (is_input ? net != netlist->clock && netlist->nets[net].sinks : net > NET_HIGH)
      add_register(netlist, pin->name, net, is_input);
  }
}

static bool flatten(Flattener *flattener) {
  Netlist *netlist = flattener->netlist;
  NetId first_net;
  if (shgeti(flattener->blif.modules, "unit") < 0)
    return fail(flattener->error, "Yosys's netlist lacks the module unit");
  if (!add_module(flattener, "unit", "", &first_net)) return false;
  BlifModule *top = &shgetp(flattener->blif.modules, "unit")->value;
  for (size_t i = 0; i < arrlenu(netlist->pins); i++)
    netlist->pins[i] = find_net(flattener, netlist->pins[i]);
  netlist->clock = shgeti(top->nets, "clk_i") < 0
                       ? netlist_add_net(netlist)
                       : find_net(flattener, first_net + shget(top->nets, "clk_i"));
  add_ports(flattener, top->outputs, first_net, false);
  netlist_connect(netlist);
  add_ports(flattener, top->inputs, first_net, true);
  netlist_connect(netlist);
  return true;
}

bool netlist_read(Netlist *netlist, const char *path, const CellLibrary *library, Error *error) {
  *netlist = (Netlist){.library = library};
  sh_new_arena(netlist->ports);
  sh_new_arena(netlist->modules);
  netlist_add_net(netlist); /* the two constants */
  netlist_add_net(netlist);
  Flattener flattener = {.netlist = netlist, .error = error};
  bool ok = blif_read(&flattener.blif, path, error) && flatten(&flattener);
  blif_free(&flattener.blif);
  arrfree(flattener.same);
  return ok;
}
