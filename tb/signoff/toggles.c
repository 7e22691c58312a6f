#include "tb/signoff/toggles.h"

#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "tb/signoff/logic.h"

/* An array of more bits is a memory. Its words change seldom, so they are looked at seldom. */
enum { MEMORY_BITS = 1024, MEMORY_PERIOD = 32 };

typedef struct {
  char *name, *family;
  const Declaration *declaration;
  size_t offset;
  unsigned bits;
  size_t memory; /* for a word of one, the number of its first word's variable and 1 more */
  Word lits;     /* NULL if Yosys has no such net */
} Variable;

typedef struct {
  const Variable *variable;
  unsigned bit;
} Point;

/* A word of the state that holds points. */
typedef struct {
  size_t index;
  uint64_t last, rose, fell;
} Watched;

struct Toggles {
  const SourceMap *map;
  Variable *variables;
  Point *points;
  Watched *words, *memories; /* those with a point that is not yet covered */
  uint64_t *uncovered;       /* such points in each word of the state */
  uint64_t samples;
};

/* ---- Points ---- */

static char *with_indices_as(const char *name, const char *mark) {
  char *text = xmalloc(strlen(name) + 1), *end = text;
  for (size_t length; *name; name += length + !!name[length]) {
    length = strcspn(name, *name == '[' ? "]" : "[");
    end = *name == '[' ? stpcpy(end, mark) : mempcpy(end, name, length);
    if (name[length] == '[') length--;
  }
  *end = '\0';
  return text;
}

static void add_variable(void *context, const RtlVariable *found) {
  Toggles *toggles = context;
  char *name = xasprintf("%s%s%s", found->scope, *found->scope ? "." : "", found->name);
  char *key = with_indices_as(name, "");
  const Declaration *declaration = source_map_find(toggles->map, key);
  if (declaration)
    arrput(toggles->variables, ((Variable){name, with_indices_as(name, "[*]"), declaration,
                                           found->offset, .bits = found->bits}));
  else
    free(name);
  free(key);
}

/* An array is a memory to Yosys, with a wire for each word, or else one wide wire. */
static void find_lits(Variable *variable, Circuit *circuit) {
  const Wire *wire = netlist_wire(&circuit->netlist, variable->name);
  size_t first = 0;
  char *index = strrchr(variable->name, '[');
  if (!wire && index && index[strcspn(index, "]") + 1] == '\0') {
    char *array = xstrndup(variable->name, (size_t)(index - variable->name));
    wire = netlist_wire(&circuit->netlist, array);
    first =
        (size_t)labs(strtol(index + 1, NULL, 10) - variable->declaration->right) * variable->bits;
    free(array);
  }
  for (unsigned i = 0; wire && first + variable->bits <= wire->width && i < variable->bits; i++) {
    Lit lit = circuit_net(circuit, wire->first + (Net)first + i);
    arrput(variable->lits, lit);
  }
}

/* The best name of a bit comes first: the user's, then its register's, then the outermost. */
static int name_rank(const Variable *variable, unsigned bit, const Aig *aig) {
  const Leaf *leaf = aig_leaf_of(aig, variable->lits[bit]);
  bool is_register = leaf && !strcmp(leaf->name, variable->name);
  int rank = 1000 * variable->declaration->is_library + 100 * !is_register;
  for (const char *at = variable->name; (at = strchr(at, '.')); at++) rank++;
  return rank;
}

static void choose_points(Toggles *toggles, const Aig *aig, Lit clock) {
  bool *moves = logic_find_moving(aig);
  Point *best = xcalloc(arrlenu(aig->nodes), sizeof *best);
  const Variable *end = toggles->variables + arrlenu(toggles->variables);
  moves[clock / 2] = false;
  for (const Variable *variable = toggles->variables; variable < end; variable++)
    for (unsigned bit = 0; bit < arrlenu(variable->lits); bit++) {
      Point *point = &best[variable->lits[bit] / 2];
      if (!point->variable ||
          name_rank(variable, bit, aig) < name_rank(point->variable, point->bit, aig))
        *point = (Point){variable, bit};
    }
  for (const Variable *variable = toggles->variables; variable < end; variable++)
    for (unsigned bit = 0; bit < arrlenu(variable->lits); bit++) {
      size_t node = variable->lits[bit] / 2;
      if (moves[node] && best[node].variable == variable && best[node].bit == bit)
        arrput(toggles->points, best[node]);
    }
  free(best);
  free(moves);
}

static bool find_points(Toggles *toggles, const Design *design, Error *error) {
  Aig aig;
  Circuit circuit;
  SharedLit *inputs = NULL;
  aig_start(&aig);
  bool ok = logic_read(&circuit, &aig, design, error);
  if (ok) logic_connect(&circuit, &design->port, &inputs);
  for (size_t i = 0; ok && i < arrlenu(toggles->variables); i++)
    find_lits(&toggles->variables[i], &circuit);
  ok = ok && (!circuit.problem.message || fail(error, "%s", circuit.problem.message));
  if (ok) choose_points(toggles, &aig, shared_leaf(&inputs, &aig, "clk_i", 0));
  shfree(inputs);
  circuit_free(&circuit);
  aig_free(&aig);
  return ok;
}

/* The words of an array are visited in a row. */
static void find_memories(Variable *variables) {
  for (size_t first = 0, end = 0; first < arrlenu(variables); first = end) {
    const char *name = variables[first].name, *index = strrchr(name, '[');
    size_t stem = index && !strchr(index, '.') ? (size_t)(index - name) + 1 : 0;
    for (end++; stem && end < arrlenu(variables) && !strncmp(variables[end].name, name, stem);)
      end++;
    for (size_t i = first; stem && i < end && (end - first) * variables[first].bits > MEMORY_BITS;
         i++)
      variables[i].memory = first + 1;
  }
}

static size_t position_of(const Point *point) { return 8 * point->variable->offset + point->bit; }

Toggles *toggles_create(const Design *design, const SourceMap *map, const Shim *variant,
                        Error *error) {
  Toggles *toggles = xcalloc(1, sizeof *toggles);
  toggles->map = map;
  variant->visit_variables(add_variable, toggles);
  if (!find_points(toggles, design, error)) return toggles_free(toggles), NULL;
  find_memories(toggles->variables);
  for (const Point *point = toggles->points; point < toggles->points + arrlenu(toggles->points);
       point++) {
    size_t position = position_of(point), index = position / 64;
    while (arrlenu(toggles->uncovered) <= index) arrput(toggles->uncovered, 0);
    Watched **list = point->variable->memory ? &toggles->memories : &toggles->words;
    if (!toggles->uncovered[index]) arrput(*list, (Watched){.index = index});
    toggles->uncovered[index] |= bit(position % 64);
  }
  return toggles;
}

void toggles_free(Toggles *toggles) {
  if (!toggles) return;
  for (size_t i = 0; i < arrlenu(toggles->variables); i++) {
    free(toggles->variables[i].name);
    free(toggles->variables[i].family);
    arrfree(toggles->variables[i].lits);
  }
  arrfree(toggles->variables);
  arrfree(toggles->points);
  arrfree(toggles->words);
  arrfree(toggles->memories);
  arrfree(toggles->uncovered);
  free(toggles);
}

/* ---- Counting. A word whose points are all covered is looked at no more. ---- */

static void sample(Watched *words, uint64_t *uncovered, const void *state, bool is_new_instance) {
  for (size_t i = arrlenu(words); i--;) {
    Watched *word = &words[i];
    uint64_t now, last = is_new_instance ? 0 : word->last;
    memcpy(&now, (const uint64_t *)state + word->index, sizeof now);
    word->last = now;
    if (now == last) continue;
    word->rose |= now & ~last;
    word->fell |= last & ~now;
    if (!(uncovered[word->index] &= ~(word->rose & word->fell))) arrdelswap(words, i);
  }
}

void toggles_sample(Toggles *toggles, const void *state, bool is_new_instance) {
  sample(toggles->words, toggles->uncovered, state, is_new_instance);
  if (is_new_instance || ++toggles->samples % MEMORY_PERIOD == 0)
    sample(toggles->memories, toggles->uncovered, state, is_new_instance);
}

TogglePoint *toggles_list(const Toggles *toggles) {
  TogglePoint *list = NULL;
  struct {
    size_t key, value;
  } *columns = NULL; /* the place in the list of each bit of a memory's words, and 1 more */
  for (const Point *point = toggles->points; point < toggles->points + arrlenu(toggles->points);
       point++) {
    const Variable *variable = point->variable;
    size_t position = position_of(point), column = variable->memory << 32 | point->bit;
    size_t place = variable->memory ? hmget(columns, column) : 0;
    if (!place) {
      arrput(list, ((TogglePoint){variable->family, variable->declaration->file,
                                  variable->declaration->line, point->bit, false}));
      place = arrlenu(list);
      if (variable->memory) hmput(columns, column, place);
    }
    list[place - 1].covered |= !bits_has(toggles->uncovered[position / 64], position % 64);
  }
  hmfree(columns);
  return list;
}
