#include "sw/synth/power/simulator.h"

#include <string.h>

#include "base/bits.h"

/* The clocked instances behind one gate, or behind none. */
typedef struct {
  uint32_t gate;
  uint32_t *members; /* stb_ds array */
} Domain;

typedef struct {
  uint32_t flip_flop;
  bool value;
} Change;

struct Simulator {
  const Netlist *netlist;
  Activity activity;
  uint8_t *values;     /* by net */
  uint8_t *states;     /* by instance, for the flip-flops */
  uint8_t **rams;      /* stb_ds array; a byte for each bit */
  uint32_t *order;     /* stb_ds array: the combinational instances, each after its inputs */
  uint32_t *places;    /* by instance: where it is in `order` */
  uint64_t *stale;     /* a bit for each place: an input has changed */
  Readers readers;     /* as places */
  Domain *domains;     /* stb_ds array */
  Change *changes;     /* stb_ds array: of the registers, at the present edge */
  uint32_t *resetting; /* stb_ds array: the flip-flops with a reset or a set that needs no clock */
};

static void mark(Simulator *simulator, uint32_t place) {
  simulator->stale[place / 64] |= bit(place % 64);
}

void simulator_set(Simulator *simulator, NetId net, bool value) {
  if (simulator->values[net] == value) return;
  simulator->values[net] = value;
  simulator->activity.toggles[net]++;
  const Readers *readers = &simulator->readers;
  for (uint32_t at = readers->starts[net]; at < readers->starts[net + 1]; at++)
    mark(simulator, readers->list[at]);
}

bool simulator_get(const Simulator *simulator, NetId net) { return simulator->values[net]; }

static unsigned number_on(const Simulator *simulator, const NetId *nets, unsigned count) {
  unsigned number = 0;
  for (unsigned i = 0; i < MIN(count, 32); i++) number |= (unsigned)simulator->values[nets[i]] << i;
  return number;
}

/* The row of a cell's truth tables. */
static unsigned row_of(const Simulator *simulator, uint32_t number) {
  const Instance *instance = &simulator->netlist->instances[number];
  return number_on(simulator, inputs_of(simulator->netlist, instance), instance->inputs) |
         (unsigned)simulator->states[number] << instance->inputs;
}

/* Or NULL, past the end. */
static uint8_t *word_at(const Simulator *simulator, const Instance *port, const NetId *address) {
  const Ram *ram = &simulator->netlist->rams[port->ram];
  size_t word = number_on(simulator, address, ram->address_bits) - ram->first_address;
  return word < ram->shape.words ? simulator->rams[port->ram] + word * ram->shape.bits : NULL;
}

static void evaluate(Simulator *simulator, uint32_t number) {
  const Instance *instance = &simulator->netlist->instances[number];
  const NetId *inputs = inputs_of(simulator->netlist, instance),
              *outputs = inputs + instance->inputs;
  if (instance->cell) {
    unsigned row = row_of(simulator, number);
    for (unsigned i = 0; i < instance->outputs; i++)
      simulator_set(simulator, outputs[i],
                    bits_has(instance->cell->pins[instance->inputs + i].function, row));
    return;
  }
  const uint8_t *word = word_at(simulator, instance, inputs);
  simulator->activity.uses[number]++;
  for (unsigned i = 0; i < instance->outputs; i++)
    simulator_set(simulator, outputs[i], word && word[i]);
}

static bool next_state(const Simulator *simulator, uint32_t number, bool is_edge) {
  const Cell *cell = simulator->netlist->instances[number].cell;
  unsigned row = row_of(simulator, number);
  if (bits_has(cell->clear | cell->preset, row)) return !bits_has(cell->clear, row);
  return is_edge ? bits_has(cell->next_state, row) : simulator->states[number];
}

static void sample(Simulator *simulator, uint32_t number, bool is_edge) {
  bool next = next_state(simulator, number, is_edge);
  if (next != simulator->states[number]) arrput(simulator->changes, ((Change){number, next}));
}

static void apply_changes(Simulator *simulator) {
  while (arrlenu(simulator->changes)) {
    Change change = arrpop(simulator->changes);
    simulator->states[change.flip_flop] = change.value;
    evaluate(simulator, change.flip_flop);
  }
}

static void propagate(Simulator *simulator) {
  for (size_t word = 0; word * 64 < arrlenu(simulator->order); word++)
    while (simulator->stale[word]) {
      size_t place = word * 64 + bits_first(simulator->stale[word]);
      simulator->stale[word] &= simulator->stale[word] - 1;
      evaluate(simulator, simulator->order[place]);
    }
}

void simulator_settle(Simulator *simulator) {
  propagate(simulator);
  for (size_t i = 0; i < arrlenu(simulator->resetting); i++)
    sample(simulator, simulator->resetting[i], false);
  if (!arrlenu(simulator->changes)) return;
  apply_changes(simulator);
  propagate(simulator);
}

/* A RAM's read ports lie just before its write ports. */
static void write_word(Simulator *simulator, uint32_t number) {
  const Netlist *netlist = simulator->netlist;
  const Instance *port = &netlist->instances[number];
  const Ram *ram = &netlist->rams[port->ram];
  const NetId *address = inputs_of(netlist, port) + 1, *data = address + ram->address_bits;
  const NetId *enables = data + ram->shape.bits;
  uint8_t *word = word_at(simulator, port, address);
  bool has_written = false;
  for (unsigned i = 0; word && i < ram->shape.bits; i++)
    if (simulator->values[enables[i]]) word[i] = simulator->values[data[i]], has_written = true;
  if (!has_written) return;
  simulator->activity.uses[number]++;
  while (netlist->instances[number].role == ROLE_WRITE_PORT) number--;
  for (unsigned i = 0; i < ram->shape.read_ports; i++, number--)
    if (word_at(simulator, port, inputs_of(netlist, &netlist->instances[number])) == word)
      mark(simulator, simulator->places[number]);
}

static bool is_open(const Simulator *simulator, const Domain *domain) {
  if (domain->gate == NO_INSTANCE) return true;
  const Instance *gate = &simulator->netlist->instances[domain->gate];
  return simulator->values[inputs_of(simulator->netlist, gate)[data_input(gate->cell)]];
}

void simulator_idle(Simulator *simulator, uint64_t cycles) {
  simulator->activity.cycles += cycles;
  for (Domain *domain = simulator->domains + 1; domain <= &arrlast(simulator->domains); domain++)
    if (is_open(simulator, domain)) simulator->activity.uses[domain->gate] += cycles;
}

void simulator_clock(Simulator *simulator) {
  simulator_idle(simulator, 1);
  for (Domain *domain = simulator->domains; domain <= &arrlast(simulator->domains); domain++)
    for (size_t i = is_open(simulator, domain) ? 0 : SIZE_MAX; i < arrlenu(domain->members); i++) {
      uint32_t number = domain->members[i];
      if (simulator->netlist->instances[number].cell)
        sample(simulator, number, true);
      else
        write_word(simulator, number);
    }
  apply_changes(simulator);
}

static void find_domains(Simulator *simulator) {
  const Netlist *netlist = simulator->netlist;
  uint32_t count = (uint32_t)arrlenu(netlist->instances),
           *domain_of = xcalloc(count, sizeof *domain_of);
  arrput(simulator->domains, ((Domain){.gate = NO_INSTANCE}));
  for (uint32_t n = 0; n < count; n++) {
    if (netlist->instances[n].role != ROLE_CLOCK_GATE) continue;
    domain_of[n] = (uint32_t)arrlenu(simulator->domains);
    arrput(simulator->domains, ((Domain){.gate = n}));
  }
  for (uint32_t n = 0; n < count; n++) {
    const Instance *instance = &netlist->instances[n];
    if (!is_clocked(instance) || instance->is_port || instance->role == ROLE_CLOCK_GATE) continue;
    Domain *domain =
        &simulator->domains[instance->gate == NO_INSTANCE ? 0 : domain_of[instance->gate]];
    arrput(domain->members, n);
    if (!instance->cell) continue;
    if (instance->cell->clear | instance->cell->preset) arrput(simulator->resetting, n);
    evaluate(simulator, n);
  }
  free(domain_of);
}

Simulator *simulator_create(const Netlist *netlist, Error *error) {
  size_t nets = arrlenu(netlist->nets), count = arrlenu(netlist->instances);
  Simulator *simulator = xmalloc(sizeof *simulator);
  *simulator = (Simulator){netlist,
                           {0, xcalloc(nets, sizeof(uint64_t)), xcalloc(count, sizeof(uint64_t))},
                           .values = xcalloc(nets, 1),
                           .states = xcalloc(count, 1),
                           .places = xcalloc(count, sizeof(uint32_t)),
                           .stale = xcalloc(count / 64 + 1, sizeof(uint64_t)),
                           .readers = netlist_readers(netlist)};
  if (!netlist_order(netlist, &simulator->order, error)) return simulator_free(simulator), NULL;
  for (uint32_t place = 0; place < arrlenu(simulator->order); place++) {
    simulator->places[simulator->order[place]] = place;
    mark(simulator, place);
  }
  for (uint32_t at = 0; at < simulator->readers.starts[nets]; at++)
    simulator->readers.list[at] = simulator->places[simulator->readers.list[at]];
  for (const Ram *ram = netlist->rams; ram < netlist->rams + arrlen(netlist->rams); ram++)
    arrput(simulator->rams, xcalloc(ram->shape.words, ram->shape.bits));
  simulator->values[NET_HIGH] = true;
  find_domains(simulator);
  return simulator;
}

void simulator_free(Simulator *simulator) {
  if (!simulator) return;
  for (size_t i = 0; i < arrlenu(simulator->rams); i++) free(simulator->rams[i]);
  for (size_t i = 0; i < arrlenu(simulator->domains); i++) arrfree(simulator->domains[i].members);
  arrfree(simulator->rams);
  arrfree(simulator->domains);
  arrfree(simulator->order);
  arrfree(simulator->changes);
  arrfree(simulator->resetting);
  readers_free(&simulator->readers);
  free(simulator->activity.toggles);
  free(simulator->activity.uses);
  free(simulator->values);
  free(simulator->states);
  free(simulator->places);
  free(simulator->stale);
  free(simulator);
}

void simulator_clear_activity(Simulator *simulator) {
  Activity *activity = &simulator->activity;
  activity->cycles = 0;
  memset(activity->toggles, 0, arrlenu(simulator->netlist->nets) * sizeof(uint64_t));
  memset(activity->uses, 0, arrlenu(simulator->netlist->instances) * sizeof(uint64_t));
}

const Activity *simulator_activity(const Simulator *simulator) { return &simulator->activity; }
