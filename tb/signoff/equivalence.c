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

enum { ORIGINAL, MUTANT, PROMISES, PARTS, LOG_LIMIT = 16 << 20 };

/* One bit of a register. */
typedef struct {
  Lit stored; /* its leaf, which two designs may share */
  Net input;
} StateBit;

typedef struct {
  const Design *design;
  Aig aig;
  Circuit circuits[PARTS];
  Lit *unmade[PARTS]; /* their values when they were opened */
  SharedLit *shared;
  StateBit *bits[PARTS];
  Lit reset_is_over, differ, kept; /* rst_ni; some output differs; the promises are kept */
  Lit *outputs;
} Miter;

static void fix_wire(Circuit *circuit, const char *name, const Lit *values, size_t count) {
  const Wire *wire = netlist_wire(&circuit->netlist, name);
  for (unsigned i = 0; wire && i < wire->width && i < count; i++)
    circuit_fix(circuit, wire->first + i, values[i]);
}

static Lit new_register(Aig *aig) {
  Lit leaf = aig_leaf(aig, "", 0);
  aig_leaf_of(aig, leaf)->initial = LIT_FALSE;
  return leaf;
}

/* Registers of one name share a leaf. That is their value, or with `started` their first value. */
static void place_registers(Miter *miter, int part, Lit started) {
  Circuit *circuit = &miter->circuits[part];
  Aig *aig = &miter->aig;
  for (size_t c = 0; c < arrlenu(circuit->netlist.cells); c++) {
    const Cell *cell = &circuit->netlist.cells[c];
    for (size_t i = 0; circuit->operations[c] == OP_REGISTER && i < arrlenu(cell->pins[PIN_Y]);
         i++) {
      Net net = cell->pins[PIN_Y][i];
      const Wire *wire = netlist_wire_of(&circuit->netlist, net);
      char *name = xasprintf("%s %s", part == PROMISES ? "promised" : "register", wire->name);
      Lit first = shared_leaf(&miter->shared, aig, name,
                              *wire->name ? net - wire->first : arrlenu(miter->bits[part]));
      StateBit bit = {started ? new_register(aig) : first, cell->pins[PIN_A][i]};
      if (circuit->netlist.initial[net] != NET_X) first = circuit->netlist.initial[net];
      circuit_fix(circuit, net, started ? aig_mux(aig, started, bit.stored, first) : bit.stored);
      arrput(miter->bits[part], bit);
      free(name);
    }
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

/* Builds a new graph, but for the registers' next values. Over time, its first cycle is a reset. */
static void build(Miter *miter, bool over_time) {
  Aig *aig = &miter->aig;
  forget_graph(miter);
  aig_start(aig);
  Lit started = over_time ? new_register(aig) : LIT_FALSE;
  if (over_time) aig_leaf_of(aig, started)->next = LIT_TRUE;
  miter->reset_is_over = aig_and(aig, aig_leaf(aig, "", 0), over_time ? started : LIT_TRUE);
  for (int part = 0; part < PARTS; part++) {
    Circuit *circuit = &miter->circuits[part];
    memcpy(circuit->values, miter->unmade[part], arrlenu(miter->unmade[part]) * sizeof(Lit));
    logic_connect(circuit, &miter->design->port, &miter->shared);
    fix_wire(circuit, "rst_ni", &miter->reset_is_over, 1);
    place_registers(miter, part, started);
  }
  miter->differ = LIT_FALSE;
  FOR_EACH_SIGNAL(output, &miter->design->port.outputs) compare_output(miter, output);
  Word kept = circuit_wire(&miter->circuits[PROMISES], "kept_o");
  miter->kept = aig_or(aig, kept[0], miter->reset_is_over ^ 1);
  arrfree(kept);
}

/* High if the outputs differ, or the next value of a register on which they depend. */
static Lit differs_in_one_cycle(Miter *miter) {
  Aig *aig = &miter->aig;
  build(miter, false);
  Lit either = aig_leaf(aig, "", 0), differ = miter->differ;
  StateBit *differences = NULL; /* with a Lit for an input */
  for (int part = ORIGINAL; part <= MUTANT; part++)
    for (const StateBit *bit = miter->bits[part];
         bit < miter->bits[part] + arrlenu(miter->bits[part]); bit++) {
      Lit next = circuit_net(&miter->circuits[part], bit->input);
      Lit twin = aig_leaf_of(aig, bit->stored)->next;
      if (twin != LIT_NONE)
        arrput(differences, ((StateBit){bit->stored, aig_xor(aig, twin, next)}));
      aig_leaf_of(aig, bit->stored)->next =
          twin == LIT_NONE ? next : aig_mux(aig, either, twin, next);
    }
  bool *matters = aig_cone(aig, miter->outputs, arrlenu(miter->outputs), true);
  for (size_t i = 0; i < arrlenu(differences); i++)
    if (matters[differences[i].stored / 2]) differ = aig_or(aig, differ, differences[i].input);
  for (size_t i = 0; i < arrlenu(aig->leaves); i++) aig->leaves[i].next = LIT_NONE;
  free(matters);
  arrfree(differences);
  return aig_and(aig, differ, miter->kept);
}

/* A cycle that breaks a promise changes no register, so equal registers stay equal through it. */
static Lit differs_over_time(Miter *miter) {
  Aig *aig = &miter->aig;
  build(miter, true);
  for (int part = 0; part < PARTS; part++)
    for (const StateBit *bit = miter->bits[part];
         bit < miter->bits[part] + arrlenu(miter->bits[part]); bit++) {
      Lit next =
          aig_mux(aig, miter->kept, circuit_net(&miter->circuits[part], bit->input), bit->stored);
      aig_leaf_of(aig, bit->stored)->next = next;
    }
  return aig_and(aig, miter->differ, miter->kept);
}

/* ABC exits with 0 whatever it finds, and overruns its own time limits. */
static bool ask_abc(const Aig *aig, Lit differs, const char *script, unsigned seconds,
                    Equivalence if_proved, Equivalence *verdict, Error *error) {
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
  *verdict = !ok                          ? EQUIVALENCE_UNKNOWN
             : strstr(said, "Status = 1") ? if_proved
             : strstr(said, "Status = 0") ? EQUIVALENCE_REFUTED
                                          : EQUIVALENCE_UNKNOWN;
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

static bool decide(Miter *miter, unsigned seconds, Equivalence *verdict, Error *error) {
  Lit differs = differs_in_one_cycle(miter);
  *verdict = EQUIVALENCE_IDENTICAL;
  if (!is_faithful(miter, error)) return false;
  if (differs == LIT_FALSE) return true;
  if (!ask_abc(&miter->aig, differs, "comb; cone -O 0; iprove", seconds, EQUIVALENCE_EACH_CYCLE,
               verdict, error))
    return false;
  if (*verdict == EQUIVALENCE_EACH_CYCLE) return true;
  differs = differs_over_time(miter);
  return is_faithful(miter, error) &&
         ask_abc(&miter->aig, differs, "&get; &scl; &lcorr; &scorr; &put; dc2; pdr", seconds,
                 EQUIVALENCE_OVER_TIME, verdict, error);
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

bool equivalence_prove(const Design *original, const Design *mutant, unsigned seconds,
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
  ok = ok && decide(&miter, seconds, verdict, error);
  forget_graph(&miter);
  for (int part = 0; part < PARTS; part++) {
    circuit_free(&miter.circuits[part]);
    arrfree(miter.unmade[part]);
  }
  return ok;
}
