#include "tb/formal/model.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/links.h"
#include "base/paths.h"
#include "tb/formal/harness.h"
#include "tb/formal/reading.h"

enum { WRITE_DEPTH = 4 };
enum { CONTRACT_LEVEL = 10, LAST_LEVEL = 100 }; /* see lemmas.svh */

typedef struct {
  Model *model;
  Property **properties;
  Assertion *assertions;
} Builder;

/* Takes the texts. */
static size_t property_of(Builder *builder, PropertyKind kind, char *name, char *place) {
  for (size_t i = 0; i < arrlenu(*builder->properties); i++) {
    const Property *known = &(*builder->properties)[i];
    if (known->kind != kind || strcmp(known->name, name) != 0 ||
        (place && (!known->place || strcmp(known->place, place) != 0)))
      continue;
    free(name);
    free(place);
    return i;
  }
  arrput(*builder->properties, ((Property){kind, name, .place = place}));
  return arrlenu(*builder->properties) - 1;
}

static void add_goal(Builder *builder, Lit broken, const char *name, Role role, size_t property) {
  Model *model = builder->model;
  static const GoalKind kinds[] = {[ROLE_LEMMA] = GOAL_LEMMA,
                                   [ROLE_CHECKED] = GOAL_WANTED,
                                   [ROLE_CLAIM] = GOAL_WANTED,
                                   [ROLE_STILL] = GOAL_ALONE,
                                   [ROLE_QUIET] = GOAL_DEFERRED};
  bool is_cover = role != ROLE_LEMMA && (*builder->properties)[property].kind == PROPERTY_COVER;
  Goal goal = {aig_and(&model->aig, model->goals.running, broken) ^ 1, name,
               .level = role == ROLE_LEMMA ? 0
                        : !is_cover && role == ROLE_CHECKED &&
                                (*builder->properties)[property].kind == PROPERTY_CONTRACT
                            ? CONTRACT_LEVEL
                            : LAST_LEVEL,
               .kind = is_cover ? GOAL_DOUBTFUL : kinds[role],
               .wants_witness = role != ROLE_LEMMA && role != ROLE_STILL && !is_cover};
  arrput(model->goals.goals, goal);
  arrput(model->purposes, ((Purpose){role, property}));
}

/* ---- Assertions ---- */

static bool is_in_library(const char *file) {
  char *library = install_path("share/heddle/rtl/"), *real = path_without_links(file);
  bool is_inside = has_prefix(file, library) || (real && has_prefix(real, library));
  free(library);
  free(real);
  return is_inside;
}

static size_t property_of_assertion(Builder *builder, const Assertion *assertion,
                                    const char *cover_suffix) {
  PropertyKind kind = assertion->is_cover || cover_suffix ? PROPERTY_COVER
                      : is_in_library(assertion->file)    ? PROPERTY_CONTRACT
                                                          : PROPERTY_ASSERTION;
  return property_of(builder, kind,
                     xasprintf("%s%s", assertion->name, cover_suffix ? cover_suffix : ""),
                     xasprintf("%s:%u", assertion->file, assertion->line));
}

/* An assertion whose antecedent is never true says nothing, so that gets a cover. */
static void add_assertion(Builder *builder, const Assertion *assertion, Lit enable, Lit value) {
  Model *model = builder->model;
  size_t property = property_of_assertion(builder, assertion, NULL);
  const char *name = (*builder->properties)[property].name;
  add_goal(builder, aig_and(&model->aig, enable, value ^ !assertion->is_cover), name, ROLE_CHECKED,
           property);
  if (assertion->is_cover || assertion->is_complaint || enable == LIT_TRUE ||
      enable == model->goals.running)
    return;
  if (enable == LIT_FALSE && is_in_library(assertion->file)) return;
  property = property_of_assertion(builder, assertion, "'s antecedent");
  add_goal(builder, enable, (*builder->properties)[property].name, ROLE_CHECKED, property);
}

/* The harness's own: in an instance `lemmas`, or with no label, it is a lemma. In an instance
 * `claims` it is what a built-in policy promises beyond the port's rules. */
static void add_harness_check(Builder *builder, const Cell *cell, Lit enable, Lit value) {
  Lit broken = aig_and(&builder->model->aig, enable, value ^ !cell->is_cover);
  const char *dot = strrchr(cell->name, '.'), *label = dot ? dot + 1 : cell->name;
  bool is_claim = strstr(cell->name, ".claims.");
  if (!is_claim && (!*label || strstr(cell->name, ".lemmas."))) {
    add_goal(builder, broken, cell->name, ROLE_LEMMA, 0);
    arrlast(builder->model->goals.goals).level = cell->level;
    return;
  }
  if (enable == LIT_FALSE) return;
  PropertyKind kind = cell->is_cover ? PROPERTY_COVER
                      : is_claim     ? PROPERTY_CONTRACT
                                     : PROPERTY_RULE;
  add_goal(builder, broken, label,
           is_claim                       ? ROLE_CLAIM
           : strcmp(label, "quiet_lasts") ? ROLE_CHECKED
                                          : ROLE_QUIET,
           property_of(builder, kind, xstrdup(label), NULL));
  arrlast(builder->model->goals.goals).is_premise = cell->is_premise;
}

static void add_checks(Builder *builder) {
  Circuit *circuit = &builder->model->circuit;
  const Cell *cells = circuit->netlist.cells;
  bool *is_used = xcalloc(arrlenu(builder->assertions) + 1, sizeof *is_used);
  for (const Cell *cell = cells; cell < cells + arrlenu(cells); cell++) {
    if (strcmp(cell->type, "$check") != 0) continue;
    Lit enable = circuit_net(circuit, cell->pins[PIN_S][0]),
        value = circuit_net(circuit, cell->pins[PIN_A][0]);
    if (cell->tag < 0 || cell->tag >= arrlen(builder->assertions)) {
      add_harness_check(builder, cell, enable, value);
    } else {
      add_assertion(builder, &builder->assertions[cell->tag], enable, value);
      is_used[cell->tag] = true;
    }
  }
  for (size_t i = 0; i < arrlenu(builder->assertions); i++) {
    const Assertion *assertion = &builder->assertions[i];
    if (is_used[i] || (!assertion->problem && is_in_library(assertion->file))) continue;
    size_t property = property_of_assertion(builder, assertion, NULL);
    char **method = &(*builder->properties)[property].method;
    if (!*method)
      *method = xstrdup(assertion->problem ? assertion->problem
                                           : "it is no part of the design at this size");
  }
  free(is_used);
}

/* ---- quiet_o ---- */

static Lit harness_bit(Model *model, const char *name) {
  Word word = circuit_wire(&model->circuit, name);
  Lit bit = word[0];
  arrfree(word);
  return bit;
}

/* The design's registers that can ever reach an output have a goal each, or an array of them one.
 * That they are not even written is easier to prove than that they do not change. */
static void add_stillness(Builder *builder) {
  Model *model = builder->model;
  Aig *aig = &model->aig;
  Lit claims_quiet = harness_bit(model, "claims_quiet"),
      may_be_skipped = harness_bit(model, "may_be_skipped");
  bool *matters = aig_cone(aig, model->outputs, arrlenu(model->outputs), true);
  struct {
    char *key;
    const char *name;
    Word changes, writes;
  } *groups = NULL;
  sh_new_strdup(groups);
  for (const Leaf *leaf = aig->leaves; leaf < aig->leaves + arrlenu(aig->leaves); leaf++) {
    if (leaf->next == LIT_NONE || !matters[leaf->self / 2] ||
        (*leaf->name && !has_prefix(leaf->name, HARNESS_DESIGN)))
      continue;
    char *key = name_without_indices(leaf->name);
    if (shgeti(groups, key) < 0) shputs(groups, ((typeof(*groups)){key, leaf->name, NULL, NULL}));
    typeof(groups) group = shgetp(groups, key);
    arrput(group->changes, aig_xor(aig, leaf->self, leaf->next));
    arrput(group->writes, aig_keeps(aig, leaf->next, leaf->self, WRITE_DEPTH) ^ 1);
    free(key);
  }
  size_t property = property_of(builder, PROPERTY_RULE, xstrdup("quiet_keeps_the_state"), NULL);
  add_goal(builder, LIT_FALSE, "", ROLE_QUIET, property);
  for (size_t i = 0; i < shlenu(groups); i++) {
    Lit changes = word_any(aig, groups[i].changes, arrlenu(groups[i].changes));
    Lit writes = word_any(aig, groups[i].writes, arrlenu(groups[i].writes));
    add_goal(builder, aig_and(aig, claims_quiet, writes), groups[i].name, ROLE_STILL, property);
    arrlast(model->goals.goals).weaker = aig_and(aig, claims_quiet, changes) ^ 1;
    add_goal(builder, aig_and(aig, may_be_skipped, changes), groups[i].name, ROLE_QUIET, property);
    arrfree(groups[i].changes);
    arrfree(groups[i].writes);
  }
  shfree(groups);
  free(matters);
}

/* ---- The model ---- */

static void group_inputs(Model *model, const Design *design) {
  Port whole = port_describe(&design->port.params);
  Word any = circuit_wire(&model->circuit, "any_i");
  const Lit *bit = any;
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    bool is_number = input->role != SIGNAL_SET && input->bits > 1 && input->bits <= 31;
    InputGroup group = {.number_bits = is_number ? input->bits : 0};
    for (unsigned i = 0; i < input->bits * input->count; i++) arrput(group.bits, *bit++);
    arrput(model->groups, group);
  }
  arrfree(any);
  arrput(model->groups, ((InputGroup){circuit_wire(&model->circuit, "followed_sm_i"), 32}));
  arrput(model->groups, ((InputGroup){circuit_wire(&model->circuit, "followed_block_i"), 32}));
}

static void add_cuts(Model *model) {
  const Wire *wires = model->circuit.netlist.wires;
  for (const Wire *wire = wires; wire < wires + arrlenu(wires); wire++)
    for (unsigned i = 0; wire->is_tagged && i < wire->width; i++) {
      Lit cut = circuit_net(&model->circuit, wire->first + i);
      arrput(model->goals.cuts, cut);
    }
}

bool model_open(Model *model, const Design *design, Property **properties, Error *error) {
  *model = (Model){.goals.aig = &model->aig};
  aig_start(&model->aig);
  Builder builder = {model, properties, NULL};
  char *rtlil = read_for_proofs(design, &builder.assertions, error);
  bool ok = rtlil && circuit_open(&model->circuit, &model->aig, rtlil, error);
  free(rtlil);
  if (ok) {
    group_inputs(model, design);
    model->goals.running = harness_bit(model, "rst_ni");
    model->goals.watched = circuit_wire(&model->circuit, "in");
    model->outputs = circuit_wire(&model->circuit, "out");
    add_checks(&builder);
    add_cuts(model);
    add_stillness(&builder);
  }
  assertions_free(builder.assertions);
  return ok;
}

void model_free(Model *model) {
  for (size_t i = 0; i < arrlenu(model->goals.goals); i++) arrfree(model->goals.goals[i].witness);
  for (size_t i = 0; i < arrlenu(model->groups); i++) arrfree(model->groups[i].bits);
  arrfree(model->goals.goals);
  arrfree(model->goals.watched);
  arrfree(model->goals.cuts);
  arrfree(model->purposes);
  arrfree(model->groups);
  arrfree(model->outputs);
  circuit_free(&model->circuit);
  aig_free(&model->aig);
}
