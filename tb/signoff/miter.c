#include "tb/signoff/miter.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/formal/harness.h"
#include "tb/signoff/logic.h"

/* ---- The two designs ---- */

static void fix_wire(Circuit *circuit, const char *name, const Lit *values, size_t count) {
  const Wire *wire = netlist_wire(&circuit->netlist, name);
  for (unsigned i = 0; wire && i < wire->width && i < count; i++)
    circuit_fix(circuit, wire->first + i, values[i]);
}

/* Gives it the model's inputs, and returns its outputs in the order of the model's. */
static Word connect(Circuit *circuit, const Miter *miter) {
  Port whole = port_describe(&miter->design->port.params);
  circuit_fix(circuit, NET_X, LIT_FALSE);
  fix_wire(circuit, "clk_i", &(Lit){aig_leaf(circuit->aig, "clk_i", 0)}, 1);
  fix_wire(circuit, "rst_ni", &miter->model.goals.running, 1);
  const Lit *bits = miter->model.goals.watched;
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    char *name = xasprintf("%s_i", input->name);
    size_t width = (size_t)input->bits * input->count;
    fix_wire(circuit, name, bits, width);
    bits += width;
    free(name);
  }
  Word outputs = NULL;
  FOR_EACH_SIGNAL(output, &miter->design->port.outputs) {
    char *name = xasprintf("%s_o", output->name);
    Word word = circuit_wire(circuit, name);
    for (size_t i = 0; i < (size_t)output->bits * output->count; i++)
      arrput(outputs, i < arrlenu(word) ? word[i] : LIT_FALSE);
    arrfree(word);
    free(name);
  }
  return outputs;
}

/* Such as a second clock, which a graph would hide. */
static bool has_no_problem(const Circuit *circuit, Error *error) {
  return !circuit->problem.message || fail(error, "%s", circuit->problem.message);
}

bool miter_open_bare(Miter *miter, const Design *original, Error *error) {
  *miter = (Miter){.design = original};
  Model *model = &miter->model;
  aig_start(&model->aig);
  if (!logic_read(&model->circuit, &model->aig, original, error)) return false;
  model->goals.running = aig_leaf(&model->aig, "rst_ni", 0);
  Port whole = port_describe(&original->port.params);
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    for (unsigned i = 0; i < input->bits * input->count; i++)
      arrput(model->goals.watched, original->port.reads & input->self
                                       ? aig_leaf(&model->aig, input->name, i)
                                       : LIT_FALSE);
  }
  model->outputs = connect(&model->circuit, miter);
  return has_no_problem(&model->circuit, error);
}

/* A reset in mid-run does not bring back the values that registers are declared with. */
static void forget_initial_values(Aig *aig, const Lit *outputs, Lit running) {
  bool *matters = aig_cone(aig, outputs, arrlenu(outputs), true);
  FOR_EACH_IN(leaf, aig->leaves) {
    if (matters[leaf->self / 2] && leaf->self != running && leaf->next != leaf->self)
      leaf->initial = LIT_NONE;
  }
  free(matters);
}

bool miter_open_harnessed(Miter *miter, const Design *original, Error *error) {
  *miter = (Miter){.design = original};
  Model *model = &miter->model;
  bool ok = model_open(model, original, &miter->proofs.properties, error) &&
            has_no_problem(&model->circuit, error);
  if (ok) forget_initial_values(&model->aig, model->outputs, model->goals.running);
  return ok;
}

/* ---- Twins ---- */

static Operation driver_of(const Circuit *circuit, Net net) {
  uint32_t cell = circuit->drivers[net].cell;
  return cell ? circuit->operations[cell - 1] : OP_UNKNOWN;
}

/* The register that a net is named after, or NET_X. An asynchronous reset puts a multiplexer
 * between the two. */
static Net register_of(const Circuit *circuit, Net net) {
  Operation operation = driver_of(circuit, net);
  if (operation != OP_MUX && operation != OP_COPY) return operation == OP_REGISTER ? net : NET_X;
  Driver driver = circuit->drivers[net];
  for (Pin pin = PIN_A; pin <= PIN_B; pin++) {
    const Net *nets = circuit->netlist.cells[driver.cell - 1].pins[pin];
    Net behind = driver.position < arrlenu(nets) ? nets[driver.position] : NET_X;
    if (driver_of(circuit, behind) == OP_REGISTER &&
        !*netlist_wire_of(&circuit->netlist, behind)->name)
      return behind;
  }
  return NET_X;
}

static void add_twins(Miter *miter, Net ours, Net theirs, size_t wire, bool *is_wanted) {
  const Circuit *original = &miter->model.circuit, *mutant = &miter->mutant;
  const Aig *aig = &miter->model.aig;
  Net our_register = register_of(original, ours), their_register = register_of(mutant, theirs);
  bool is_register = our_register != NET_X && their_register != NET_X;
  Twins twins = {original->values[is_register ? our_register : ours],
                 mutant->values[is_register ? their_register : theirs], wire};
  if (twins.ours == LIT_NONE || twins.theirs == LIT_NONE || !is_wanted[twins.theirs / 2]) return;
  if (!is_register) {
    if (aig_is_gate(aig, twins.theirs) && twins.ours / 2 < twins.theirs / 2)
      arrput(miter->nets, twins);
  } else if (aig_leaf_of(aig, twins.ours)->initial == aig_leaf_of(aig, twins.theirs)->initial) {
    arrput(miter->registers, twins);
    is_wanted[twins.theirs / 2] = false;
  }
}

/* The gates before `first_node` are the original's, and stay as they are. */
static void find_twins(Miter *miter, size_t first_node) {
  bool *is_wanted = aig_cone(&miter->model.aig, &miter->wrong, 1, true);
  memset(is_wanted, false, first_node);
  const Wire *wires = miter->mutant.netlist.wires;
  for (size_t w = 0; w < arrlenu(wires); w++) {
    arrput(miter->is_apart, false);
    if (!*wires[w].name) continue;
    char *name = xasprintf("%s%s", miter->model.groups ? HARNESS_DESIGN : "", wires[w].name);
    const Wire *ours = netlist_wire(&miter->model.circuit.netlist, name);
    for (unsigned i = 0; ours && i < MIN(ours->width, wires[w].width); i++)
      add_twins(miter, ours->first + i, wires[w].first + i, w, is_wanted);
    free(name);
  }
  free(is_wanted);
}

bool miter_add_mutant(Miter *miter, const Design *mutant, Error *error) {
  Model *model = &miter->model;
  Aig *aig = &model->aig;
  size_t first_node = arrlenu(aig->nodes), bit = 0;
  if (!logic_read(&miter->mutant, aig, mutant, error)) return false;
  Word theirs = connect(&miter->mutant, miter);
  FOR_EACH_SIGNAL(output, &miter->design->port.outputs) {
    bool may_be_lower = !miter->design->built_in && !strcmp(output->name, "quiet");
    for (unsigned i = 0; i < output->bits * output->count; i++, bit++)
      miter->wrong = aig_or(aig, miter->wrong,
                            may_be_lower ? aig_and(aig, model->outputs[bit] ^ 1, theirs[bit])
                                         : aig_xor(aig, model->outputs[bit], theirs[bit]));
  }
  forget_initial_values(aig, model->outputs, model->goals.running);
  forget_initial_values(aig, theirs, model->goals.running);
  arrfree(theirs);
  if (!has_no_problem(&miter->mutant, error)) return false;
  find_twins(miter, first_node);
  return true;
}

void miter_free(Miter *miter) {
  model_free(&miter->model);
  proofs_release(&miter->proofs);
  circuit_free(&miter->mutant);
  arrfree(miter->registers);
  arrfree(miter->nets);
  arrfree(miter->is_apart);
}

/* ---- Machines ---- */

static Lit copy_of(const Lit *copies, Lit lit) { return copies[lit / 2] ^ (lit & 1); }

static void add_claim(Machine *machine, Lit when, Lit ours, Lit theirs) {
  Aig *aig = &machine->aig;
  machine->fails = aig_or(aig, machine->fails, aig_and(aig, when, aig_xor(aig, ours, theirs)));
}

/* Copies those that have no copy yet. `twins_of` is by node, or NULL. */
static void copy_gates(Machine *machine, const Aig *from, Lit *copies, const Twins **twins_of) {
  for (Lit node = 1; node < arrlenu(from->nodes); node++) {
    if (!aig_is_gate(from, 2 * node) || copies[node]) continue;
    Node gate = from->nodes[node];
    copies[node] = aig_and(&machine->aig, copy_of(copies, gate.left), copy_of(copies, gate.right));
    const Twins *twins = twins_of ? twins_of[node] : NULL;
    if (!twins) continue;
    Lit ours = copy_of(copies, twins->ours ^ (twins->theirs & 1));
    add_claim(machine, machine->started, ours, copies[node]);
    copies[node] = ours;
  }
}

/* An input with no name is an 'x. A reset starts the harness afresh. */
static void place_leaves(Machine *machine, const Miter *miter, Sharing sharing) {
  Aig *aig = &machine->aig;
  FOR_EACH_IN(leaf, miter->model.aig.leaves) {
    Lit copy = aig_leaf(aig, leaf->name, leaf->bit);
    arrlast(aig->leaves).initial = leaf->initial;
    if (!*leaf->name && leaf->next == LIT_NONE) copy = LIT_FALSE;
    machine->running[leaf->self / 2] = copy;
    machine->in_reset[leaf->self / 2] = leaf->initial == LIT_NONE ? copy : leaf->initial;
  }
  machine->resets = aig_leaf(aig, "", 0);
  machine->started = aig_leaf(aig, "", 0);
  arrlast(aig->leaves).initial = LIT_FALSE;
  arrlast(aig->leaves).next = LIT_TRUE;
  machine->in_reset[miter->model.goals.running / 2] = LIT_FALSE;
  machine->running[miter->model.goals.running / 2] = LIT_TRUE;
  FOR_EACH_IN(twins, miter->registers) {
    Lit ours = twins->ours / 2, theirs = twins->theirs / 2;
    bool is_shared = sharing >= SHARE_REGISTERS && !miter->is_apart[twins->wire];
    if (is_shared) machine->running[theirs] = machine->running[ours];
    machine->in_reset[theirs] = aig_mux(aig, is_shared ? LIT_FALSE : machine->started,
                                        machine->in_reset[theirs], machine->in_reset[ours]);
  }
  FOR_EACH_IN(input, miter->model.goals.watched) {
    if (sharing == SHARE_AND_FREE_INPUTS && aig_is_gate(&miter->model.aig, *input))
      machine->running[*input / 2] = aig_leaf(aig, "", 0);
  }
}

static void place_next_values(Machine *machine, const Miter *miter, Sharing sharing) {
  Aig *aig = &machine->aig;
  const Aig *from = &miter->model.aig;
  Lit runs = aig_and(aig, machine->started, machine->resets ^ 1);
  for (size_t i = 0; i < arrlenu(from->leaves); i++) {
    Lit next = from->leaves[i].next;
    if (next != LIT_NONE)
      aig->leaves[i].next =
          aig_mux(aig, runs, copy_of(machine->running, next), copy_of(machine->in_reset, next));
  }
  FOR_EACH_IN(twins, miter->registers) {
    if (sharing < SHARE_REGISTERS || miter->is_apart[twins->wire]) continue;
    Lit ours = aig_leaf_of(from, twins->ours)->next,
        theirs = aig_leaf_of(from, twins->theirs)->next;
    add_claim(machine, machine->started, copy_of(machine->running, ours),
              copy_of(machine->running, theirs));
    add_claim(machine, LIT_TRUE, copy_of(machine->in_reset, ours),
              copy_of(machine->in_reset, theirs));
  }
}

void machine_start(const Machine *machine, Simulation *simulation) {
  simulation_start(simulation, &machine->aig, machine->groups);
  simulation->is_grouped[machine->resets / 2] = true;
}

void machine_step(const Machine *machine, Simulation *simulation) {
  enum { OFTEN = 5, SELDOM = 10 }; /* once in 2 to these powers of cycles */
  Lanes resets = ~(Lanes)0;
  for (unsigned i = 0; i < SELDOM; i++)
    resets &= random_next(&simulation->random) | (i < OFTEN ? 0 : 0x00ff00ff00ff00ff);
  simulation->values[machine->resets / 2] = resets;
  simulation_step(simulation);
}

/* Nets are never shared in a cycle of reset, since there the state and the inputs may be any. */
void machine_build(Machine *machine, const Miter *miter, Sharing sharing) {
  const Aig *from = &miter->model.aig;
  size_t nodes = arrlenu(from->nodes);
  *machine =
      (Machine){.in_reset = xcalloc(nodes, sizeof(Lit)), .running = xcalloc(nodes, sizeof(Lit))};
  aig_start(&machine->aig);
  place_leaves(machine, miter, sharing);
  const Twins **twins_of = (const Twins **)xcalloc(nodes, sizeof *twins_of);
  FOR_EACH_IN(twins, miter->nets) {
    if (sharing == SHARE_AND_FREE_INPUTS && !miter->is_apart[twins->wire])
      twins_of[twins->theirs / 2] = twins;
  }
  copy_gates(machine, from, machine->running, twins_of);
  copy_gates(machine, from, machine->in_reset, NULL);
  free((void *)twins_of);
  place_next_values(machine, miter, sharing);
  machine->wrong = aig_and(&machine->aig, machine->started, machine_lit(machine, miter->wrong));
  machine->fails = aig_or(&machine->aig, machine->fails, machine->wrong);
  FOR_EACH_IN(group, miter->model.groups) {
    arrput(machine->groups, ((InputGroup){.number_bits = group->number_bits}));
    FOR_EACH_IN(bit, group->bits) arrput(arrlast(machine->groups).bits, machine_lit(machine, *bit));
  }
}

void machine_free(Machine *machine) {
  aig_free(&machine->aig);
  free(machine->in_reset);
  free(machine->running);
  FOR_EACH_IN(group, machine->groups) arrfree(group->bits);
  arrfree(machine->groups);
}
