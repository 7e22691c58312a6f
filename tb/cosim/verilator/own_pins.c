#include "tb/cosim/verilator/own_pins.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/suggest.h"

enum { STAT_MAX_BITS = 32 };

static bool is_of_port(const Design *design, const char *name) {
  for (const Parameter *p = port_parameters(design->port.params.kind); p->name; p++) {
    char *verilog_name = parameter_verilog_name(p);
    bool is_same = !strcmp(verilog_name, name);
    free(verilog_name);
    if (is_same) return true;
  }
  return false;
}

/* One that is spelt exactly so comes before one that differs in case. */
static const char *find_own(const Design *design, const char *name) {
  const char *found = NULL;
  for (size_t i = 0; i < arrlenu(design->own_parameters); i++) {
    const char *own = design->own_parameters[i];
    if (!strcmp(own, name) || (!found && names_match(own, name))) found = own;
  }
  return found;
}

void own_parameters_take(Design *design, const OutlineModule *top) {
  for (const Pin *pin = top->pins; pin < top->pins + arrlen(top->pins); pin++)
    if (pin->kind == PIN_PARAMETER && !is_of_port(design, pin->name))
      arrput(design->own_parameters, xstrdup(pin->name));
  RtlSettings given = design->port.params.rtl, *taken = &design->port.params.rtl;
  taken->count = 0;
  for (RtlSetting *setting = given.list; setting < given.list + given.count; setting++) {
    const char *own = find_own(design, setting->name);
    if (!own) continue;
    memcpy(setting->name, own, strlen(own));
    taken->list[taken->count++] = *setting;
    arrput(design->parameters, xasprintf("%s=%d", own, setting->value));
  }
}

bool own_parameters_check(const Design *design, const OutlineModule *top, Error *error) {
  const RtlSettings *settings = &design->port.params.rtl;
  for (const RtlSetting *set = settings->list; set < settings->list + settings->count; set++) {
    const Pin *pin = outline_pin(top, set->name);
    if (pin && pin->has_value && pin->value != set->value)
      return fail(error, "the parameter %s cannot hold %d, and would be %" PRId64, set->name,
                  set->value, pin->value);
  }
  return true;
}

bool own_stat_is(const Pin *pin) {
  return pin->kind != PIN_PARAMETER && has_prefix(pin->name, "stat_") &&
         has_suffix(pin->name, "_o") && strlen(pin->name) > strlen("stat__o");
}

bool own_stat_add(Design *design, const Pin *pin, Error *error) {
  if (pin->kind != PIN_OUTPUT) return fail(error, "%s must be an output", pin->name);
  if (!pin->bits || pin->bits > STAT_MAX_BITS)
    return fail(error, "%s must be a vector of at most %d bits; Heddle adds it up over the cycles",
                pin->name, STAT_MAX_BITS);
  if (design->stats.count == PORT_MAX_STATS)
    return fail(error, "%s is one counter too many; a scheduler may have %d", pin->name,
                PORT_MAX_STATS);
  port_stats_add(&design->stats, xstrndup(pin->name, strlen(pin->name) - strlen("_o")), pin->bits);
  return true;
}
