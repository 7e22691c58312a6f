#include "sw/synth/power/power.h"

#include <string.h>

static void charge(ModuleEnergy **modules, const char *name, Energy energy) {
  if (!*modules) sh_new_arena(*modules);
  if (shgeti(*modules, name) < 0) shput(*modules, name, (Energy){0});
  energy_add(&shgetp(*modules, name)->value, energy);
}

/* A register or a RAM keeps the path of its instance at the start of its name. */
static const char *module_of(const Instance *instance, const Netlist *parts) {
  ModulePath *modules = parts->modules;
  char *path = xstrdup(instance->is_port ? "" : instance->name);
  for (size_t length = strlen(path); length && shgeti(modules, path) < 0;) path[--length] = '\0';
  const char *module = shget(modules, path);
  free(path);
  return module;
}

static double part_of(double amount, double share, double shares) {
  return shares > 0 ? amount * share / shares : 0;
}

/* If none has any share, `otherwise` gets it all. */
static void divide(Power *power, Energy amount, const ModuleEnergy *shares, const char *otherwise) {
  Energy sum = {0};
  for (size_t i = 0; i < shlenu(shares); i++) energy_add(&sum, shares[i].value);
  for (const ModuleEnergy *share = shares; share < shares + shlen(shares); share++)
    charge(&power->modules, share->key,
           (Energy){part_of(amount.dynamic_pj, share->value.dynamic_pj, sum.dynamic_pj),
                    part_of(amount.clock_pj, share->value.clock_pj, sum.clock_pj),
                    part_of(amount.leakage_nw, share->value.leakage_nw, sum.leakage_nw)});
  charge(
      &power->modules, otherwise,
      (Energy){sum.dynamic_pj > 0 ? 0 : amount.dynamic_pj, sum.clock_pj > 0 ? 0 : amount.clock_pj,
               sum.leakage_nw > 0 ? 0 : amount.leakage_nw});
}

static bool share_logic(ModuleEnergy **shares, const Layout *parts, const Workload *workload,
                        Error *error) {
  Simulator *simulator = simulator_create(&parts->netlist, error);
  bool ok = simulator && workload_play(workload, &parts->netlist, simulator, &(Played){0}, error);
  FOR_EACH_INSTANCE(instance, &parts->netlist) {
    if (ok && instance->role == ROLE_LOGIC)
      charge(shares, instance->module,
             energy_of(&parts->timing, simulator_activity(simulator), instance));
  }
  simulator_free(simulator);
  return ok;
}

/* The clock tree is divided as the registers' own clock energy and leakage are. */
static void add_up(Power *power, const Layout *layout, const Activity *activity,
                   const Netlist *parts, const ModuleEnergy *logic_shares) {
  Energy logic = {0}, tree = {0};
  ModuleEnergy *registers = NULL;
  FOR_EACH_INSTANCE(instance, &layout->netlist) {
    Energy energy = energy_of(&layout->timing, activity, instance);
    energy_add(&power->total, energy);
    if (instance->role == ROLE_LOGIC) {
      energy_add(&logic, energy);
    } else if (instance->role == ROLE_CLOCK_GATE || instance->role == ROLE_CLOCK_BUFFER) {
      energy_add(&tree, energy);
    } else {
      const char *module = module_of(instance, parts);
      charge(&power->modules, module, energy);
      if (instance->role == ROLE_FLIP_FLOP) charge(&registers, module, energy);
    }
  }
  divide(power, logic, logic_shares, "unit");
  divide(power, tree, registers, "unit");
  shfree(registers);
}

bool power_measure(Power *power, const Layout *layout, const Layout *parts,
                   const Workload *workload, Error *error) {
  *power = (Power){0};
  ModuleEnergy *logic_shares = NULL;
  Simulator *simulator = simulator_create(&layout->netlist, error);
  bool ok = simulator &&
            workload_play(workload, &layout->netlist, simulator, &power->played, error) &&
            share_logic(&logic_shares, parts, workload, error);
  if (ok) {
    power->cycles = simulator_activity(simulator)->cycles;
    add_up(power, layout, simulator_activity(simulator), &parts->netlist, logic_shares);
  }
  simulator_free(simulator);
  shfree(logic_shares);
  return ok;
}

void power_free(Power *power) { shfree(power->modules); }
