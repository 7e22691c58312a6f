#include "tb/dpi/heddle_check.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/dpi/settings.h"
#include "tb/stimulus/noise.h"
#include "tb/stimulus/stimulus.h"

enum { RESET_PERIOD = 2000 }; /* of the drawn inputs, in cycles on average */

typedef struct {
  Dut dut;
  SchedulerUnit unit;
  Error error;
  char **names;
  PortIn in, before, drawn;
  PortOut out;
  const Signal *unknown; /* an output that is x or z in this cycle */
  bool has_reset;
  uint64_t edges, cycles, decisions;

  void *stimulus;
  Random random;
  Noise noise;
} Check;

/* ---- The unit's Verilog is the simulator's, whose outputs have been put already. ---- */

static const char *take_outputs(Rtl *check, bool reset, const void *in, void *out) {
  (void)reset, (void)in;
  *(PortOut *)out = ((Check *)check)->out;
  return NULL;
}

static void leave_alone(Rtl *check) { (void)check; }

static const Shim outside = {.step = take_outputs, .destroy = leave_alone};

void *heddle_open(const char *port, const char *reference, const char *settings) {
  Check *check = xaligned(sizeof *check);
  if (!outside_dut(&check->dut, port, reference, settings, &check->error)) return check;
  unit_start(&check->unit, &(UnitSetup){.dut = &check->dut});
  check->unit.setup.shim = &outside;
  check->unit.rtl = (Rtl *)check;
  FOR_EACH_SIGNAL(s, &check->unit.port->inputs) arrput(check->names, xasprintf("%s_i", s->name));
  FOR_EACH_SIGNAL(s, &check->unit.port->outputs) arrput(check->names, xasprintf("%s_o", s->name));
  return check;
}

void heddle_close(void *handle) {
  Check *check = handle;
  if (check->unit.port) unit_end(&check->unit);
  dut_free(&check->dut);
  error_clear(&check->error);
  strings_free(check->names);
  free(check->stimulus);
  free(check);
}

const char *heddle_failure(void *handle) {
  const Check *check = handle;
  return check->error.message ? check->error.message : "";
}

/* ---- Signals ---- */

const char *heddle_signal(void *handle, int index) {
  const Check *check = handle;
  return index >= 0 && index < arrlen(check->names) ? check->names[index] : "";
}

static const Signal *find(const Check *check, const char *name) {
  return check->unit.port ? signal_named(check->unit.port, name) : NULL;
}

int heddle_bits(void *handle, const char *name) {
  const Signal *signal = find(handle, name);
  return signal ? (int)(signal->bits * signal->count) : 0;
}

/* Where a bit of the Verilog's vector lies in the port's struct, in bits. */
static size_t place_of(const Signal *signal, unsigned bit) {
  return 8 * (signal->offset + (size_t)(bit / signal->bits) * signal->size) + bit % signal->bits;
}

static unsigned bits_in_word(const Signal *signal, int word) {
  unsigned bits = signal ? signal->bits * signal->count : 0;
  return word < 0 || (unsigned)word > bits / 64 ? 0 : MIN(64, bits - 64 * (unsigned)word);
}

void heddle_put(void *handle, const char *name, int word, unsigned long long value,
                unsigned long long unknown) {
  Check *check = handle;
  const Signal *signal = find(check, name);
  bool is_output = has_suffix(name, "_o");
  uint8_t *record = is_output ? (uint8_t *)&check->out : (uint8_t *)&check->in;
  for (unsigned i = 0; i < bits_in_word(signal, word); i++) {
    size_t place = place_of(signal, 64 * (unsigned)word + i);
    record[place / 8] &= (uint8_t)~(1u << place % 8);
    record[place / 8] |= (uint8_t)(((value & ~unknown) >> i & 1) << place % 8);
    if (is_output && unknown >> i & 1) check->unknown = signal;
  }
}

unsigned long long heddle_get(void *handle, const char *name, int word) {
  const Check *check = handle;
  const Signal *signal = has_suffix(name, "_i") ? find(check, name) : NULL;
  unsigned long long value = 0;
  for (unsigned i = 0; i < bits_in_word(signal, word); i++) {
    size_t place = place_of(signal, 64 * (unsigned)word + i);
    value |= (unsigned long long)(((const uint8_t *)&check->drawn)[place / 8] >> place % 8 & 1)
             << i;
  }
  return value;
}

/* ---- A cycle ---- */

/* A reference may assume the promises, and a verdict on inputs that break one would mean nothing.
 */
static bool check_promises(Check *check, const char *when) {
  PortIn legal = check->in;
  monitor_repair(&check->unit.monitor, &check->before, &legal);
  FOR_EACH_SIGNAL(input, &check->unit.port->inputs) {
    if (!signal_matters(input, &check->in) ||
        !memcmp((char *)&legal + input->offset, (char *)&check->in + input->offset,
                (size_t)input->size * input->count))
      continue;
    char *given = signal_format(input, &check->in), *kept = signal_format(input, &legal);
    fail(&check->error, "the testbench breaks a promise of the port with %s_i %s", input->name,
         when);
    if (input->count == 1)
      error_append(&check->error, "\n  it is %s, and could be %s", given, kept);
    free(given);
    free(kept);
    return false;
  }
  check->in = legal;
  return true;
}

static void check_cycle(Check *check) {
  char when[32];
  snprintf(when, sizeof when, "at cycle %" PRIu64, check->edges);
  if (check->unknown) {
    fail(&check->error, "%s_o is x or z %s", check->unknown->name, when);
  } else if (check_promises(check, when) && !unit_step(&check->unit, &check->in)) {
    char *who = xasprintf("the %s", check->unit.port->info->title);
    char *explanation = unit_explain(&check->unit, &check->in, who, when);
    fail(&check->error, "%s", explanation);
    free(explanation);
    free(who);
  }
  check->cycles++;
  check->decisions += unit_decisions(&check->unit);
}

int heddle_clock(void *handle, int reset) {
  Check *check = handle;
  if (check->error.message) return 0;
  if (reset)
    unit_reset(&check->unit, &check->in);
  else if (check->has_reset)
    check_cycle(check);
  check->has_reset = check->has_reset || reset;
  check->before = reset ? (PortIn){0} : check->in;
  check->unknown = NULL;
  check->edges++;
  return !check->error.message;
}

long long heddle_cycles(void *handle) { return (long long)((Check *)handle)->cycles; }
long long heddle_decisions(void *handle) { return (long long)((Check *)handle)->decisions; }

/* Each reset starts a new mix of odds. */
int heddle_draw(void *handle, int seed) {
  Check *check = handle;
  if (check->error.message) return 1;
  const Port *port = check->unit.port;
  const Stimulus *kind = port->params.kind == PORT_WARP ? &warp_stimulus : &block_stimulus;
  if (!check->stimulus) check->random.state = (uint64_t)seed;
  if (check->stimulus && random_below(&check->random, RESET_PERIOD) &&
      kind->next(check->stimulus, &check->unit, &check->drawn)) {
    noise_next(&check->noise, &check->random, &check->drawn);
    monitor_repair(&check->unit.monitor, &check->before, &check->drawn);
    return 0;
  }
  free(check->stimulus);
  check->stimulus = kind->create(port, kind->scenario_count, random_next(&check->random));
  noise_start(&check->noise, port, kind->shaped, &check->random);
  check->drawn = (PortIn){0};
  return 1;
}
