/* A mapped unit, flat, with a register on every port. Units are ns, pF and um2. Fields marked
 * "array" and "map" are stb_ds's. */
#pragma once

#include "sw/synth/layout/ram.h"

typedef uint32_t NetId;

enum { NET_LOW, NET_HIGH };

#define NO_INSTANCE UINT32_MAX

typedef enum {
  ROLE_LOGIC,
  ROLE_FLIP_FLOP,
  ROLE_CLOCK_GATE, /* has a flip-flop's cell: the enable is its data, the gated clock its output */
  ROLE_CLOCK_BUFFER,
  ROLE_READ_PORT,  /* of a RAM: from the address to the data, with no clock */
  ROLE_WRITE_PORT, /* its inputs are the clock, the address, the data and an enable for each bit */
} Role;

typedef struct {
  Role role;
  bool is_port;       /* a register around the unit, which is timed but is not part of its cost */
  const Cell *cell;   /* NULL for a RAM's port */
  uint32_t ram;       /* otherwise */
  uint32_t first_pin; /* the inputs, and then the outputs */
  uint32_t inputs, outputs;
  uint32_t gate;      /* the one that its clock comes through, or NO_INSTANCE */
  double lead;        /* of a gate: how long before its flip-flops it gets the clock */
  char *name;         /* NULL for logic and buffers */
  const char *module; /* the innermost that the mapping kept */
} Instance;

typedef struct {
  uint32_t driver; /* or NO_INSTANCE */
  uint32_t sinks;
  double pins[EDGES], wire; /* capacitances */
} Net;

typedef struct {
  char *name;
  RamShape shape;
  RamCost cost;
  unsigned address_bits, first_address;
} Ram;

typedef struct {
  char *key;
  NetId *value; /* array, from bit 0 */
} PortNets;

/* From an instance's path, which ends in '.', to its module. The top's path is "". */
typedef struct {
  char *key, *value;
} ModulePath;

typedef struct {
  const CellLibrary *library;
  Instance *instances; /* array */
  NetId *pins;         /* array */
  Net *nets;           /* array */
  Ram *rams;           /* array */
  PortNets *ports;     /* map, by Verilog name */
  ModulePath *modules; /* map */
  NetId clock;
  double clock_slew; /* at the flip-flops; 0 with no clock tree */
} Netlist;

#define FOR_EACH_INSTANCE(instance, netlist)      \
  for (Instance *instance = (netlist)->instances; \
       instance < (netlist)->instances + arrlen((netlist)->instances); instance++)

static inline NetId *inputs_of(const Netlist *netlist, const Instance *instance) {
  return netlist->pins + instance->first_pin;
}

static inline NetId *outputs_of(const Netlist *netlist, const Instance *instance) {
  return inputs_of(netlist, instance) + instance->inputs;
}

/* Whether its outputs follow its inputs within a cycle. */
static inline bool is_combinational(const Instance *instance) {
  return instance->role == ROLE_LOGIC || instance->role == ROLE_READ_PORT;
}

static inline bool is_clocked(const Instance *instance) {
  return !is_combinational(instance) && instance->role != ROLE_CLOCK_BUFFER;
}

/* Which input is the clock, of an instance that is clocked or is a clock buffer. */
static inline unsigned clock_input(const Instance *instance) {
  return instance->cell ? instance->cell->clock : 0;
}

/* Which is the data of a plain flip-flop, and so a gate's enable. */
static inline unsigned data_input(const Cell *flip_flop) { return !flip_flop->clock; }

NetId netlist_add_net(Netlist *netlist);

/* Its inputs are low, and its outputs drive new nets. The pointer lasts until the next is added. */
Instance *netlist_add(Netlist *netlist, Instance instance);

/* Finds each net's driver, sinks and pins' load. Call it after any change. */
void netlist_connect(Netlist *netlist);

/* The combinational instances, each after those that it reads, as an array; or fails on a loop. */
bool netlist_order(const Netlist *netlist, uint32_t **order, Error *error);

/* For each net, the combinational instances that read it: list[starts[net]] up to the next's. */
typedef struct {
  uint32_t *starts, *list;
} Readers;

Readers netlist_readers(const Netlist *netlist);
void readers_free(Readers *readers);

/* Of the cells in a role, without the ports' registers. */
double netlist_area(const Netlist *netlist, Role role);
size_t netlist_count(const Netlist *netlist, Role role);

double netlist_cell_area(const Netlist *netlist); /* in all roles */
double netlist_ram_area(const Netlist *netlist);

void netlist_free(Netlist *netlist);
