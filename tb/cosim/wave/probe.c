#include "tb/cosim/wave/probe.h"

#include <string.h>

#include "base/alloc.h"
#include "tb/cosim/diagnosis/registers.h"

typedef struct {
  Probe *probe;
  char *unit; /* the scope */
  Register *registers;
  size_t declared; /* of those */
} Attachment;

static void declare(const Attachment *to, WaveGroup *group, const char *part,
                    WaveVariable variable) {
  char *scope = xasprintf("%s.%s", to->unit, part);
  wave_declare(to->probe->wave, group, scope, &variable);
  free(scope);
}

static void declare_signals(const Attachment *to, WaveGroup *group, const char *part,
                            const Signals *signals, const char *suffix) {
  FOR_EACH_SIGNAL(signal, signals) {
    for (unsigned k = 0; k < signal->count; k++) {
      char *name = signal->count > 1 ? xasprintf("%s%s[%u]", signal->name, suffix, k)
                                     : xasprintf("%s%s", signal->name, suffix);
      declare(to, group, part,
              (WaveVariable){name, signal->offset + k * signal->size, .bits = signal->bits});
      free(name);
    }
  }
}

static void declare_warps(const Attachment *to, unsigned warps) {
  for (unsigned warp = 0; warp < warps; warp++) {
    char *state = xasprintf("state%u", warp), *pc = xasprintf("pc%u", warp);
    declare(to, &to->probe->warps, "warps",
            (WaveVariable){state, offsetof(SmView, state[warp]), 8, .labels = warp_state_names});
    declare(to, &to->probe->warps, "warps",
            (WaveVariable){pc, offsetof(SmView, pc[warp]), .bits = 32});
    free(state);
    free(pc);
  }
}

/* A register with fields is shown whole as a net, and then field by field. */
static void declare_rtl(void *context, const RtlVariable *variable) {
  Attachment *to = context;
  if (!strcmp(variable->name, "clk_i")) return; /* always sampled in the same phase */
  char *part = xasprintf("rtl.%s", variable->scope);
  size_t first = to->declared;
  bool has_fields = false;
  for (; to->declared < arrlenu(to->registers) &&
         to->registers[to->declared].variable == variable->offset;
       to->declared++)
    has_fields |= *to->registers[to->declared].field;
  declare(to, &to->probe->rtl, part,
          (WaveVariable){variable->name, variable->offset, .bits = variable->bits,
                         .is_register = to->declared > first && !has_fields});
  for (size_t i = first; has_fields && i < to->declared; i++) {
    Register field = to->registers[i];
    field.name = xasprintf("%s%s", variable->name, field.field);
    char *name = register_name(&field, 0, field.bits);
    declare(to, &to->probe->rtl, part,
            (WaveVariable){name, field.offset, field.bits, .shift = field.shift, true});
    free(name), free(field.name);
  }
  free(part);
}

char *probe_scope(const Port *port, unsigned sm) {
  return port->params.kind == PORT_WARP ? xasprintf("sm%u", sm) : xstrdup("dispatcher");
}

void probe_attach(Probe *probe, Wave *wave, const UnitSetup *setup, unsigned sm, bool with_warps) {
  const Port *port = &setup->dut->design.port;
  *probe = (Probe){.wave = wave};
  Attachment to = {probe, probe_scope(port, sm), .registers = registers_list(setup)};
  declare(&to, &probe->failed, "", (WaveVariable){"failed", .bits = 1});
  declare(&to, &probe->reset, "port", (WaveVariable){"rst_ni", .bits = 1});
  declare_signals(&to, &probe->inputs, "port", &port->inputs, "_i");
  declare_signals(&to, &probe->outputs, "port", &port->outputs, "_o");
  if (setup->shim && setup->dut->reference.name && !setup->no_reference)
    declare_signals(&to, &probe->reference, "reference", &port->outputs, "_o");
  if (with_warps) declare_warps(&to, port->params.warp.warps);
  if (setup->shim) setup->shim->visit_variables(declare_rtl, &to);
  registers_free(to.registers);
  free(to.unit);
}

void probe_free(Probe *probe) {
  WaveGroup *groups[] = {&probe->failed,    &probe->reset, &probe->inputs, &probe->outputs,
                         &probe->reference, &probe->warps, &probe->rtl};
  for (size_t i = 0; i < COUNT_OF(groups); i++) wave_group_free(groups[i]);
}

void probe_sample(Probe *probe, const SchedulerUnit *unit, const PortIn *in, bool reset) {
  wave_sample(probe->wave, &probe->failed, &(bool){unit_failed(unit)});
  wave_sample(probe->wave, &probe->reset, &(bool){!reset});
  wave_sample(probe->wave, &probe->inputs, in);
  PortOut out = unit->out; /* whose quiet_o is high only if the reference's is too */
  *(unit->port->params.kind == PORT_WARP ? &out.warp.quiet : &out.block.quiet) = unit->claims_quiet;
  wave_sample(probe->wave, &probe->outputs, &out);
  wave_sample(probe->wave, &probe->reference, &unit->expected);
  if (unit->rtl) wave_sample(probe->wave, &probe->rtl, unit->setup.shim->state(unit->rtl));
  if (unit_failed(unit)) wave_mark_mismatch(probe->wave);
}

void probe_sample_warps(Probe *probe, const SmView *view) {
  wave_sample(probe->wave, &probe->warps, view);
}
