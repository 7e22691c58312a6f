#include "tb/formal/circuit/circuit.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "tb/cosim/verilator/bundled.h"

enum { UNMADE = LIT_NONE, WAITING = LIT_NONE - 1 }; /* in place of a net's value */
enum { MAX_GATES = 1 << 25, MAX_RTLIL_BYTES = 1 << 30 };

/* The same design with only one kind of register, and a wire NAME[i] for each word of a memory. */
static char *with_plain_registers(const char *rtlil, Error *error) {
  char *folder = make_scratch_folder(error);
  if (!folder) return NULL;
  char *path = xasprintf("%s/unit.il", folder);
  Process yosys = {.folder = folder};
  bool ok =
      file_write(path, rtlil, strlen(rtlil), error) && bundled_program(&yosys, "yosys", error);
  process_add(&yosys, "-q", "-p",
              "read_rtlil unit.il; memory_collect; memory_map; async2sync t:$*dff*; dffunmap;"
              " write_rtlil unit.il");
  char *text =
      ok && process_check(&yosys, error) ? file_read(path, MAX_RTLIL_BYTES, NULL, error) : NULL;
  process_free(&yosys);
  remove_scratch_folder(folder);
  free(path);
  return text;
}

bool circuit_open(Circuit *circuit, Aig *aig, const char *rtlil, Error *error) {
  *circuit = (Circuit){.aig = aig};
  char *text = with_plain_registers(rtlil, error);
  if (!text || !netlist_parse(&circuit->netlist, text, error)) return false;
  const Cell *cells = circuit->netlist.cells;
  size_t nets = arrlenu(circuit->netlist.initial);
  circuit->operations = xcalloc(arrlenu(cells), sizeof(Operation));
  circuit->drivers = xcalloc(nets, sizeof(Driver));
  circuit->values = xcalloc(nets, sizeof(Lit));
  for (Net net = 0; net < nets; net++) circuit->values[net] = net < NET_X ? net : UNMADE;
  for (uint32_t c = 0; c < arrlenu(cells); c++) {
    circuit->operations[c] = cell_operation(&cells[c]);
    for (uint32_t i = 0; i < arrlenu(cells[c].pins[PIN_Y]); i++)
      circuit->drivers[cells[c].pins[PIN_Y][i]] = (Driver){c + 1, i};
  }
  return true;
}

void circuit_free(Circuit *circuit) {
  netlist_release(&circuit->netlist);
  error_clear(&circuit->problem);
  free(circuit->operations);
  free(circuit->drivers);
  free(circuit->values);
  arrfree(circuit->unfinished);
}

static void refuse(Circuit *circuit, Net net, const char *what) {
  const char *name = netlist_wire_of(&circuit->netlist, net)->name;
  if (!circuit->problem.message)
    fail(&circuit->problem, "the proofs cannot take %s%s%s", what, *name ? ", at " : "", name);
}

static Lit value_of(Circuit *circuit, Net net) {
  Lit value = circuit->values[net];
  return value < WAITING ? value : aig_leaf(circuit->aig, "", 0);
}

/* Whether the net can be read. If not, it goes on the stack of those to be made. */
static bool is_made(Circuit *circuit, Net net, Net **stack) {
  if (circuit->values[net] == WAITING) refuse(circuit, net, "a combinational loop");
  if (net == NET_X || circuit->values[net] != UNMADE) return true;
  arrput(*stack, net);
  return false;
}

static Net operand_bit(const Net *nets, size_t position, bool is_signed) {
  size_t width = arrlenu(nets);
  return position < width ? nets[position] : is_signed && width ? nets[width - 1] : NET_0;
}

/* A multiplexer's select is made first, so that a branch which is never taken is never made. */
static void make_bit(Circuit *circuit, const Cell *cell, Operation operation, Net net,
                     Net **stack) {
  size_t position = circuit->drivers[net].position;
  Net a = operand_bit(cell->pins[PIN_A], position, cell->a_signed);
  Net b = operand_bit(cell->pins[PIN_B], position, cell->b_signed);
  Net s = operand_bit(cell->pins[PIN_S], position, true);
  if (!is_made(circuit, s, stack)) return;
  if (operation == OP_MUX && circuit->values[s] == LIT_TRUE) a = NET_0;
  if (circuit->values[s] == LIT_FALSE && operation == OP_MUX) b = NET_0;
  if (!is_made(circuit, a, stack) || !is_made(circuit, b, stack)) return;
  Lit first = value_of(circuit, a), second = value_of(circuit, b);
  circuit->values[net] = cell_bit(circuit->aig, operation, first, second, value_of(circuit, s));
}

static void make_word(Circuit *circuit, const Cell *cell, Operation operation, Net **stack) {
  bool is_ready = true;
  for (Pin pin = PIN_A; pin <= PIN_S; pin++)
    for (size_t i = 0; i < arrlenu(cell->pins[pin]); i++)
      is_ready &= is_made(circuit, cell->pins[pin][i], stack);
  if (!is_ready) return;
  Word operands[PIN_S + 1] = {0};
  for (Pin pin = PIN_A; pin <= PIN_S; pin++)
    for (size_t i = 0; i < arrlenu(cell->pins[pin]); i++)
      arrput(operands[pin], value_of(circuit, cell->pins[pin][i]));
  Word result =
      cell_word(circuit->aig, operation, cell, operands[PIN_A], operands[PIN_B], operands[PIN_S]);
  for (size_t i = 0; i < arrlenu(result); i++) circuit->values[cell->pins[PIN_Y][i]] = result[i];
  arrfree(result);
  for (Pin pin = PIN_A; pin <= PIN_S; pin++) arrfree(operands[pin]);
}

/* A latch here is a block's temporary variable, since Yosys has refused any that is read. */
static void make_leaf(Circuit *circuit, Operation operation, Net net) {
  const Wire *wire = netlist_wire_of(&circuit->netlist, net);
  circuit->values[net] = aig_leaf(circuit->aig, wire->name, net - wire->first);
  if (operation == OP_REGISTER) arrput(circuit->unfinished, net);
  if (operation == OP_UNKNOWN)
    refuse(circuit, net, circuit->netlist.cells[circuit->drivers[net].cell - 1].type);
}

static Lit make(Circuit *circuit, Net wanted) {
  Net *stack = NULL;
  is_made(circuit, wanted, &stack);
  while (arrlenu(stack) && !circuit->problem.message) {
    Net net = arrlast(stack);
    uint32_t number = circuit->drivers[net].cell;
    if (circuit->values[net] < WAITING) {
      (void)arrpop(stack);
      continue;
    }
    circuit->values[net] = WAITING;
    Operation operation = number ? circuit->operations[number - 1] : OP_LATCH;
    if (operation <= OP_MUX)
      make_bit(circuit, &circuit->netlist.cells[number - 1], operation, net, &stack);
    else if (operation >= OP_NEGATE)
      make_word(circuit, &circuit->netlist.cells[number - 1], operation, &stack);
    else
      make_leaf(circuit, operation, net);
    if (arrlenu(circuit->aig->nodes) > MAX_GATES)
      refuse(circuit, net, "more than 33 million gates");
  }
  arrfree(stack);
  return value_of(circuit, wanted);
}

static void finish_register(Circuit *circuit, Net net) {
  Driver driver = circuit->drivers[net];
  const Cell *cell = &circuit->netlist.cells[driver.cell - 1];
  const Leaf *clock = aig_leaf_of(circuit->aig, make(circuit, cell->pins[PIN_CLOCK][0]));
  if (!clock || clock->self != circuit->values[cell->pins[PIN_CLOCK][0]] ||
      strcmp(clock->name, "clk_i") != 0 || cell->on_falling_edge)
    refuse(circuit, net, "a clock other than the rising edge of clk_i");
  Lit next = make(circuit, cell->pins[PIN_A][driver.position]);
  Leaf *leaf = aig_leaf_of(circuit->aig, circuit->values[net]);
  leaf->next = next;
  if (circuit->netlist.initial[net] != NET_X) leaf->initial = circuit->netlist.initial[net];
}

Lit circuit_net(Circuit *circuit, Net net) {
  Lit value = make(circuit, net);
  while (arrlenu(circuit->unfinished)) finish_register(circuit, arrpop(circuit->unfinished));
  return value;
}

Word circuit_wire(Circuit *circuit, const char *name) {
  const Wire *wire = netlist_wire(&circuit->netlist, name);
  Word word = NULL;
  for (unsigned i = 0; wire && i < wire->width; i++) {
    Lit bit = circuit_net(circuit, wire->first + i);
    arrput(word, bit);
  }
  return word;
}
