/* The two designs share each register that has one name in both, and the proof is that they give it
 * the same next value and have the same outputs. That is first tried from every state, and then
 * from those that can be reached. If it fails, the registers whose next values are other gates get
 * a copy in each design, and it is tried again. */
#include "tb/signoff/equivalence.h"

#include <string.h>
#include <sys/resource.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "tb/cosim/verilator/bundled.h"
#include "tb/cosim/yosys/yosys.h"
#include "tb/formal/circuit/aiger.h"
#include "tb/formal/harness.h"
#include "tb/signoff/logic.h"

enum { ORIGINAL, MUTANT, PROMISES, PARTS };
enum { NODES_A_SECOND = 15000, LOG_LIMIT = 16 << 20 };

/* One bit of a register. */
typedef struct {
  Lit stored; /* its leaf */
  Net input;
  Lit next, twins_next; /* its twin is the original's bit with the same leaf; LIT_NONE for none */
} StateBit;

typedef struct {
  const Design *design;
  Circuit circuits[PARTS];
  Lit *unmade[PARTS]; /* their values when they were opened */
  bool *is_apart;     /* for each of the mutant's bits: it has a leaf of its own */

  Aig aig;
  SharedLit *shared;
  StateBit *bits[PARTS];
  Lit *outputs;
  Lit reset_is_over, differ, kept; /* rst_ni; the designs differ; the promises have been kept */
} Miter;

static void fix_wire(Circuit *circuit, const char *name, const Lit *values, size_t count) {
  const Wire *wire = netlist_wire(&circuit->netlist, name);
  for (unsigned i = 0; wire && i < wire->width && i < count; i++)
    circuit_fix(circuit, wire->first + i, values[i]);
}

static Lit as_register(Aig *aig, Lit leaf, Lit next) {
  aig_leaf_of(aig, leaf)->initial = LIT_FALSE;
  aig_leaf_of(aig, leaf)->next = next;
  return leaf;
}

/* Until `started`, a register has its value from power-on, which is one for both designs. */
static void place_register(Miter *miter, int part, Net net, Net input, Lit started) {
  Circuit *circuit = &miter->circuits[part];
  Aig *aig = &miter->aig;
  const Wire *wire = netlist_wire_of(&circuit->netlist, net);
  size_t number = arrlenu(miter->bits[part]), position = *wire->name ? net - wire->first : number;
  char *name = xasprintf("first %d %s", part == PROMISES, wire->name);
  Lit first = circuit->netlist.initial[net];
  if (first == NET_X) first = shared_leaf(&miter->shared, aig, name, position);
  if (part == MUTANT && arrlenu(miter->is_apart) == number) arrput(miter->is_apart, false);
  Lit stored = part == MUTANT && miter->is_apart[number]
                   ? aig_leaf(aig, "", 0)
                   : shared_leaf(&miter->shared, aig, name + strlen("first"), position);
  circuit_fix(circuit, net, aig_mux(aig, started, stored, first));
  arrput(miter->bits[part], ((StateBit){stored, .input = input}));
  free(name);
}

static void place_registers(Miter *miter, int part, Lit started) {
  const Circuit *circuit = &miter->circuits[part];
  for (size_t c = 0; c < arrlenu(circuit->netlist.cells); c++) {
    Net *const *pins = circuit->netlist.cells[c].pins;
    for (size_t i = 0; circuit->operations[c] == OP_REGISTER && i < arrlenu(pins[PIN_Y]); i++)
      place_register(miter, part, pins[PIN_Y][i], pins[PIN_A][i], started);
  }
}

static void compare_output(Miter *miter, const Signal *output) {
  Aig *aig = &miter->aig;
  char *name = xasprintf("%s_o", output->name);
  Word ours = circuit_wire(&miter->circuits[ORIGINAL], name);
  Word theirs = circuit_wire(&miter->circuits[MUTANT], name);
  bool may_be_lower = !miter->design->built_in && !strcmp(output->name, "quiet");
  for (size_t i = 0; i < arrlenu(ours) && i < arrlenu(theirs); i++) {
    Lit differs =
        may_be_lower ? aig_and(aig, ours[i] ^ 1, theirs[i]) : aig_xor(aig, ours[i], theirs[i]);
    miter->differ = aig_or(aig, miter->differ, aig_and(aig, differs, miter->reset_is_over));
    arrput(miter->outputs, ours[i]);
    arrput(miter->outputs, theirs[i]);
  }
  fix_wire(&miter->circuits[PROMISES], name, ours, arrlenu(ours));
  arrfree(ours);
  arrfree(theirs);
  free(name);
}

static void forget_graph(Miter *miter) {
  aig_free(&miter->aig);
  shfree(miter->shared);
  arrfree(miter->outputs);
  for (int part = 0; part < PARTS; part++) arrfree(miter->bits[part]);
}

#define FOR_EACH_STATE_BIT(bit, miter, part) \
  for (StateBit *bit = (miter)->bits[part];  \
       bit < (miter)->bits[part] + arrlenu((miter)->bits[part]); bit++)

/* Only registers on which an output depends, in either design, need to agree. */
static void compare_registers(Miter *miter) {
  Aig *aig = &miter->aig;
  Lit either = aig_leaf(aig, "", 0);
  for (int part = 0; part < PARTS; part++) {
    FOR_EACH_STATE_BIT(bit, miter, part) {
      bit->next = circuit_net(&miter->circuits[part], bit->input);
      bit->twins_next = aig_leaf_of(aig, bit->stored)->next;
      as_register(aig, bit->stored,
                  bit->twins_next == LIT_NONE ? bit->next
                                              : aig_mux(aig, either, bit->twins_next, bit->next));
    }
  }
  bool *matters = aig_cone(aig, miter->outputs, arrlenu(miter->outputs), true);
  FOR_EACH_STATE_BIT(bit, miter, MUTANT) {
    if (bit->twins_next == LIT_NONE) continue;
    as_register(aig, bit->stored, bit->twins_next);
    if (!matters[bit->stored / 2]) bit->next = bit->twins_next;
    miter->differ = aig_or(aig, miter->differ, aig_xor(aig, bit->next, bit->twins_next));
  }
  free(matters);
}

/* Builds a new graph: of the runs that begin with a reset, or else of one cycle from any state. */
static void build(Miter *miter, bool from_reset) {
  Aig *aig = &miter->aig;
  forget_graph(miter);
  aig_start(aig);
  Lit started = from_reset ? as_register(aig, aig_leaf(aig, "", 0), LIT_TRUE) : LIT_TRUE;
  miter->reset_is_over = aig_and(aig, aig_leaf(aig, "", 0), started);
  for (int part = 0; part < PARTS; part++) {
    Circuit *circuit = &miter->circuits[part];
    memcpy(circuit->values, miter->unmade[part], arrlenu(miter->unmade[part]) * sizeof(Lit));
    logic_connect(circuit, &miter->design->port, &miter->shared);
    fix_wire(circuit, "rst_ni", &miter->reset_is_over, 1);
    place_registers(miter, part, started);
  }
  miter->differ = LIT_FALSE;
  FOR_EACH_SIGNAL(output, &miter->design->port.outputs) compare_output(miter, output);
  compare_registers(miter);

  Word kept = circuit_wire(&miter->circuits[PROMISES], "kept_o");
  Lit was_broken = aig_leaf(aig, "", 0);
  miter->kept = aig_and(aig, was_broken ^ 1, aig_or(aig, kept[0], miter->reset_is_over ^ 1));
  as_register(aig, was_broken, miter->kept ^ 1);
  arrfree(kept);
  for (size_t i = 0; !from_reset && i < arrlenu(aig->leaves); i++)
    aig->leaves[i].next = aig->leaves[i].initial = LIT_NONE;
}

/* Returns whether there were any. */
static bool set_differing_apart(Miter *miter) {
  bool any = false;
  FOR_EACH_STATE_BIT(bit, miter, MUTANT) {
    if (bit->twins_next != LIT_NONE && bit->next != bit->twins_next)
      any = miter->is_apart[bit - miter->bits[MUTANT]] = true;
  }
  return any;
}

/* ABC exits with 0 whatever it finds, and overruns its own time limits. */
static bool ask_abc(const Aig *aig, Lit differs, const char *script, unsigned seconds, bool *proved,
                    Error *error) {
  char *folder = make_scratch_folder(error), *said = NULL;
  if (!folder) return false;
  char *path = xasprintf("%s/miter.aig", folder), *log = xasprintf("%s/log.txt", folder);
  Process abc = {.folder = folder, .log = log};
  bool ok = aiger_write(aig, &differs, 1, path, error) && bundled_program(&abc, "yosys-abc", error);
  process_add(&abc, "-s", "-c");
  process_addf(&abc, "read_aiger miter.aig; %s; print_status", script);
  if (ok && (ok = process_start(&abc, error))) {
    prlimit(abc.pid, RLIMIT_CPU, &(struct rlimit){seconds, seconds}, NULL);
    process_wait(&abc);
    ok = (said = file_read(log, LOG_LIMIT, NULL, error));
  }
  *proved = ok && strstr(said, "Status = 1");
  process_free(&abc);
  free(said);
  free(log);
  free(path);
  remove_scratch_folder(folder);
  return ok;
}

/* A graph has one clock, so it would hide a change to a gated one. */
static bool is_faithful(Miter *miter, Error *error) {
  Lit clock = shared_leaf(&miter->shared, &miter->aig, "clk_i", 0);
  for (Circuit *circuit = miter->circuits; circuit < miter->circuits + PARTS; circuit++) {
    for (size_t c = 0; c < arrlenu(circuit->netlist.cells); c++) {
      const Cell *cell = &circuit->netlist.cells[c];
      if (circuit->operations[c] == OP_REGISTER &&
          (cell->on_falling_edge || circuit_net(circuit, cell->pins[PIN_CLOCK][0]) != clock))
        return fail(error, "a register has a clock other than the rising edge of clk_i");
    }
    if (circuit->problem.message) return fail(error, "%s", circuit->problem.message);
  }
  return true;
}

/* ABC would spend all its time on simplifying a larger cone. */
static bool is_within_reach(const Aig *aig, Lit differs, unsigned seconds) {
  bool *inside = aig_cone(aig, &differs, 1, true);
  size_t nodes = 0;
  for (size_t i = 0; i < arrlenu(aig->nodes); i++) nodes += inside[i];
  free(inside);
  return nodes <= (size_t)NODES_A_SECOND * seconds;
}

static bool decide(Miter *miter, EquivalenceEffort effort, Equivalence *verdict, Error *error) {
  Aig *aig = &miter->aig;
  build(miter, false);
  if (!is_faithful(miter, error)) return false;
  bool proved = miter->differ == LIT_FALSE;
  *verdict = proved ? EQUIVALENCE_IDENTICAL : EQUIVALENCE_EACH_CYCLE;
  if (!proved && !ask_abc(aig, aig_and(aig, miter->differ, miter->kept), "comb; cone -O 0; iprove",
                          effort.seconds, &proved, error))
    return false;
  for (unsigned round = 0;
       !proved && round < effort.rounds && (!round || set_differing_apart(miter)); round++) {
    *verdict = EQUIVALENCE_OVER_TIME;
    build(miter, true);
    Lit differs = aig_and(aig, miter->differ, effort.with_promises ? miter->kept : LIT_TRUE);
    if (!is_within_reach(aig, differs, effort.seconds)) break;
    if (!ask_abc(aig, differs, "&get; &scl; &put; dc2; pdr", effort.seconds, &proved, error))
      return false;
  }
  if (!proved) *verdict = EQUIVALENCE_UNKNOWN;
  return true;
}

static bool read_promises(Circuit *circuit, Aig *aig, const Design *design, Error *error) {
  char *folder = make_scratch_folder(error), **files = NULL, *rtlil = NULL;
  if (!folder) return false;
  char *text = promises_verilog(&design->port, error);
  arrput(files, xasprintf("%s/port_promises.sv", folder));
  YosysReading reading = {.flat = true, .files = files, .top = "port_promises"};
  bool ok = text && file_write(files[0], text, strlen(text), error) &&
            (rtlil = yosys_read(design, &reading, error)) &&
            circuit_open(circuit, aig, rtlil, error);
  free(rtlil);
  free(text);
  strings_free(files);
  remove_scratch_folder(folder);
  return ok;
}

bool equivalence_prove(const Design *original, const Design *mutant, EquivalenceEffort effort,
                       Equivalence *verdict, Error *error) {
  Miter miter = {.design = original};
  aig_start(&miter.aig);
  bool ok = logic_read(&miter.circuits[MUTANT], &miter.aig, mutant, error) &&
            logic_read(&miter.circuits[ORIGINAL], &miter.aig, original, error) &&
            read_promises(&miter.circuits[PROMISES], &miter.aig, original, error);
  for (int part = 0; ok && part < PARTS; part++) {
    size_t nets = arrlenu(miter.circuits[part].netlist.initial);
    memcpy(arraddnptr(miter.unmade[part], nets), miter.circuits[part].values, nets * sizeof(Lit));
  }
  ok = ok && decide(&miter, effort, verdict, error);
  forget_graph(&miter);
  arrfree(miter.is_apart);
  for (int part = 0; part < PARTS; part++) {
    circuit_free(&miter.circuits[part]);
    arrfree(miter.unmade[part]);
  }
  return ok;
}
