#include "tb/signoff/logic.h"

#include <string.h>

#include "base/alloc.h"
#include "tb/cosim/yosys/yosys.h"

Lit shared_leaf(SharedLit **map, Aig *aig, const char *name, size_t bit) {
  if (!*map) sh_new_arena(*map);
  char *key = xasprintf("%s[%zu]", name, bit);
  Lit leaf = shget(*map, key);
  if (!leaf) {
    leaf = aig_leaf(aig, strcmp(name, "clk_i") ? "" : "clk_i", 0);
    shput(*map, key, leaf);
  }
  free(key);
  return leaf;
}

bool logic_read(Circuit *circuit, Aig *aig, const Design *design, Error *error) {
  *circuit = (Circuit){0};
  char *rtlil = yosys_read(
      design, &(YosysReading){.flat = true, .no_memories = true, .unchecked = true}, error);
  bool ok = rtlil && circuit_open(circuit, aig, rtlil, error);
  free(rtlil);
  return ok;
}

static void connect_input(Circuit *circuit, const char *name, bool is_given, SharedLit **map) {
  const Wire *wire = netlist_wire(&circuit->netlist, name);
  for (unsigned i = 0; wire && i < wire->width; i++)
    circuit_fix(circuit, wire->first + i,
                is_given ? shared_leaf(map, circuit->aig, name, i) : LIT_FALSE);
}

void logic_connect(Circuit *circuit, const Port *port, SharedLit **map) {
  Port whole = port_describe(&port->params);
  circuit_fix(circuit, NET_X, LIT_FALSE);
  connect_input(circuit, "clk_i", true, map);
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    char *name = xasprintf("%s_i", input->name);
    connect_input(circuit, name, port->reads & input->self, map);
    free(name);
  }
}

bool *logic_find_moving(const Aig *aig) {
  size_t count = arrlenu(aig->nodes);
  bool *can_hold = xmalloc(2 * count); /* by Lit */
  memset(can_hold, true, 2 * count);
  can_hold[LIT_FALSE] = false;
  const Leaf *end = aig->leaves + arrlenu(aig->leaves);
  for (const Leaf *leaf = aig->leaves; leaf < end; leaf++)
    if (leaf->next != LIT_NONE) can_hold[leaf->self ^ (leaf->initial == LIT_TRUE)] = false;
  for (bool grew = true; grew;) {
    for (Lit lit = 2; lit < 2 * count; lit += 2) {
      if (!aig_is_gate(aig, lit)) continue;
      Node node = aig_node(aig, lit);
      can_hold[lit] = can_hold[node.left] && can_hold[node.right];
      can_hold[lit ^ 1] = can_hold[node.left ^ 1] || can_hold[node.right ^ 1];
    }
    grew = false;
    for (const Leaf *leaf = aig->leaves; leaf < end; leaf++)
      for (Lit flip = 0; flip < 2 && leaf->next != LIT_NONE; flip++)
        if (can_hold[leaf->next ^ flip] && !can_hold[leaf->self ^ flip])
          grew = can_hold[leaf->self ^ flip] = true;
  }
  for (size_t i = 0; i < count; i++) can_hold[i] = can_hold[2 * i] && can_hold[2 * i + 1];
  return can_hold;
}
