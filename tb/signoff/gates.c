#include "tb/signoff/gates.h"

#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/random.h"
#include "tb/cosim/verilator/bundled.h"
#include "tb/cosim/yosys/yosys.h"
#include "tb/formal/circuit/aig.h"

enum { FILE_LIMIT = 1 << 30 };

/* One bit of the port. */
typedef struct {
  Lit lit;
  unsigned position; /* in the port's struct */
} PortBit;

/* Nodes are numbered as in AIGER: the constant, the inputs, the flip-flops and then the gates. */
struct Gates {
  const Port *port;
  uint32_t input_count;
  Lit *nexts;
  Node *ands;
  Lit reset; /* rst_ni */
  PortBit *inputs, *outputs;
  uint64_t *values, *clocked; /* a bit for each copy: of each node, and of each flip-flop to come */
  Random random;
};

size_t gates_count(const Gates *gates) { return arrlenu(gates->ands); }
size_t gates_flip_flops(const Gates *gates) { return arrlenu(gates->nexts); }

/* ---- Reading binary AIGER. The file is ABC's, so it is taken to be well formed. ---- */

static Lit take_line(char **at) { return (Lit)strtoul(strsep(at, "\n"), NULL, 10); }

static Lit take_delta(char **at) {
  Lit delta = 0;
  for (unsigned shift = 0;; shift += 7) {
    unsigned char byte = (unsigned char)*(*at)++;
    delta |= (byte & 127u) << shift;
    if (byte < 128) return delta;
  }
}

/* A symbol is NAME_i or NAME_o, and then [BIT] if there are several. */
static void name_bit(const Signals *signals, PortBit **bits, char *symbol, Lit lit) {
  size_t length = strcspn(symbol, "[");
  unsigned index = symbol[length] ? (unsigned)strtoul(symbol + length + 1, NULL, 10) : 0;
  symbol[MAX(length, 2) - 2] = '\0';
  const Signal *signal = signals_find(signals, symbol);
  if (!signal) return;
  unsigned byte = signal->offset + index / signal->bits * signal->size;
  arrput(*bits, ((PortBit){lit, 8 * byte + index % signal->bits}));
}

/* "iNUMBER SYMBOL" or "oNUMBER SYMBOL...". */
static void read_symbols(Gates *gates, char *line, const Lit *outputs) {
  const char *head = strsep(&line, " ");
  Lit number = *head ? (Lit)strtoul(head + 1, NULL, 10) : 0;
  for (char *symbol; (symbol = strsep(&line, " "));)
    if (*head == 'i' && !strcmp(symbol, "rst_ni"))
      gates->reset = 2 * (number + 1);
    else if (*head == 'i')
      name_bit(&gates->port->inputs, &gates->inputs, symbol, 2 * (number + 1));
    else if (*head == 'o' && number < arrlenu(outputs))
      name_bit(&gates->port->outputs, &gates->outputs, symbol, outputs[number]);
}

/* An output that was not found would never be compared. */
static bool has_every_output(const Gates *gates, Error *error) {
  size_t bits = 0;
  FOR_EACH_SIGNAL(output, &gates->port->outputs) bits += (size_t)output->bits * output->count;
  return bits == arrlenu(gates->outputs) ||
         fail(error, "the netlist names %zu of the port's %zu output bits", arrlenu(gates->outputs),
              bits);
}

static void read_aiger(Gates *gates, char *at, char *map) {
  enum { ALL, INPUTS, FLIP_FLOPS, OUTPUTS, ANDS, COUNTS };
  Lit counts[COUNTS], *outputs = NULL;
  char *header = strsep(&at, "\n") + strlen("aig");
  for (int i = 0; i < COUNTS; i++) counts[i] = (Lit)strtoul(header, &header, 10);
  gates->input_count = counts[INPUTS];
  for (Lit i = 0; i < counts[FLIP_FLOPS]; i++) arrput(gates->nexts, take_line(&at));
  for (Lit i = 0; i < counts[OUTPUTS]; i++) arrput(outputs, take_line(&at));
  for (Lit node = 1 + counts[ALL] - counts[ANDS]; node <= counts[ALL]; node++) {
    Lit right = 2 * node - take_delta(&at);
    arrput(gates->ands, ((Node){right - take_delta(&at), right}));
  }
  for (char *line; (line = strsep(&map, "\n"));) read_symbols(gates, line, outputs);
  gates->values = xcalloc(counts[ALL] + 1, sizeof(uint64_t));
  gates->clocked = xcalloc(counts[FLIP_FLOPS] + 1, sizeof(uint64_t));
  arrfree(outputs);
}

/* ---- Synthesis ---- */

static char *tied_inputs(const Design *design) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  Port whole = port_describe(&design->port.params);
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    if (design->declared & ~design->port.reads & input->self)
      fprintf(stream, "%s%s_i", ftell(stream) ? " " : "", input->name);
  }
  fclose(stream);
  return text;
}

static bool write_in(const char *folder, const char *name, const char *text, Error *error) {
  char *path = xasprintf("%s/%s", folder, name);
  bool ok = file_write(path, text, strlen(text), error);
  free(path);
  return ok;
}

static char *read_in(const char *folder, const char *name, Error *error) {
  char *path = xasprintf("%s/%s", folder, name), *text = file_read(path, FILE_LIMIT, NULL, error);
  free(path);
  return text;
}

/* The script is copied, since Tcl garbles a path that is not ASCII. */
static bool synthesize_in(const char *folder, const Design *design, const char *rtlil,
                          Error *error) {
  char *installed = install_path("share/heddle/tb/signoff/gates.tcl"), *tied = tied_inputs(design);
  char *script = file_read(installed, FILE_LIMIT, NULL, error);
  Process yosys = {.folder = folder}, abc = yosys;
  bool ok = script && write_in(folder, "gates.tcl", script, error) &&
            write_in(folder, "unit.il", rtlil, error) && bundled_program(&yosys, "yosys", error) &&
            bundled_program(&abc, "yosys-abc", error);
  process_add(&yosys, "-q", "-c", "gates.tcl");
  process_setenv(&yosys, "TIED", tied);
  process_add(&abc, "-s", "-c", "read_aiger mapped.aig; scleanup; dc2; write_aiger gates.aig");
  ok = ok && process_check(&yosys, error) && process_check(&abc, error);
  process_free(&yosys);
  process_free(&abc);
  free(installed);
  free(tied);
  free(script);
  return ok;
}

Gates *gates_synthesize(const Design *design, uint64_t seed, Error *error) {
  /* The checks only word a fault well. In a built-in policy it is lint's to name. */
  YosysReading reading = {.flat = true, .no_memories = true, .unchecked = design->built_in};
  char *rtlil = yosys_read(design, &reading, error);
  if (!rtlil && has_prefix(error->message, YOSYS_REFUSAL)) error->status = STATUS_MISMATCH;
  char *folder = rtlil ? make_scratch_folder(error) : NULL;
  char *aiger = NULL, *map = NULL;
  bool ok = folder && synthesize_in(folder, design, rtlil, error) &&
            (aiger = read_in(folder, "gates.aig", error)) &&
            (map = read_in(folder, "ports.txt", error));
  Gates *gates = ok ? xmalloc(sizeof *gates) : NULL;
  if (gates) {
    *gates = (Gates){&design->port, .random = {seed}};
    read_aiger(gates, aiger, map);
    if (!has_every_output(gates, error)) gates_free(gates), gates = NULL;
  }
  remove_scratch_folder(folder);
  free(aiger);
  free(map);
  free(rtlil);
  return gates;
}

void gates_free(Gates *gates) {
  if (!gates) return;
  arrfree(gates->nexts);
  arrfree(gates->ands);
  arrfree(gates->inputs);
  arrfree(gates->outputs);
  free(gates->values);
  free(gates->clocked);
  free(gates);
}

/* ---- Simulation ---- */

static uint64_t value_of(const uint64_t *values, Lit lit) {
  return values[lit / 2] ^ -(uint64_t)(lit & 1);
}

/* A word with this bit of a port's struct for every copy. */
static uint64_t spread(const uint64_t *words, unsigned position) {
  return -(words[position / 64] >> position % 64 & 1);
}

static void settle(Gates *gates, bool reset) {
  uint64_t *values = gates->values, *state = values + 1 + gates->input_count;
  size_t flip_flops = arrlenu(gates->nexts), count = arrlenu(gates->ands);
  if (gates->reset) values[gates->reset / 2] = reset ? 0 : UINT64_MAX;
  memcpy(state, gates->clocked, flip_flops * sizeof *state);
  for (size_t i = 0; i < count; i++)
    state[flip_flops + i] =
        value_of(values, gates->ands[i].left) & value_of(values, gates->ands[i].right);
  for (size_t i = 0; i < flip_flops; i++) gates->clocked[i] = value_of(values, gates->nexts[i]);
}

void gates_power_on(Gates *gates) {
  memset(gates->clocked, 0, arrlenu(gates->nexts) * sizeof(uint64_t));
  for (uint32_t i = 1; i <= gates->input_count; i++) gates->values[i] = random_next(&gates->random);
  settle(gates, true);
}

bool gates_step(Gates *gates, const Step *step, const PortOut *expected, PortOut *actual,
                unsigned *wrong) {
  for (const PortBit *in = gates->inputs; in < gates->inputs + arrlenu(gates->inputs); in++)
    gates->values[in->lit / 2] = spread(step->in.words, in->position);
  settle(gates, step->reset);
  const PortBit *end = gates->outputs + arrlenu(gates->outputs);
  uint64_t copies = 0;
  for (const PortBit *out = gates->outputs; !step->reset && out < end; out++)
    copies |= value_of(gates->values, out->lit) ^ spread(expected->words, out->position);
  if (!copies) return true;
  *wrong = bits_count(copies);
  *actual = *expected;
  for (const PortBit *out = gates->outputs; out < end; out++)
    actual->words[out->position / 64] =
        bits_with(actual->words[out->position / 64], out->position % 64,
                  bits_has(value_of(gates->values, out->lit), bits_first(copies)));
  return false;
}
