#include "sw/synth/cells/library.h"

#include <math.h>

const Yardsticks yardsticks_at_45_nm = {0.798, 17.39, 0.0214, 0.00170};

enum { SETTLING_STAGES = 8 };

const Cell *library_find(const CellLibrary *library, const char *name) {
  NamedCell *cells = library->cells;
  ptrdiff_t index = shgeti(cells, name);
  return index < 0 ? NULL : &cells[index].value;
}

static bool is_gate(const Cell *cell, unsigned inputs, Truth function) {
  return !cell->is_flip_flop && cell->inputs == inputs && cell->outputs == 1 &&
         cell->pins[inputs].function == function && cell->pins[inputs].arcs && cell->area > 0;
}

static bool is_inverter(const Cell *cell) { return is_gate(cell, 1, ~truth_of_variable(0)); }

static bool is_nand(const Cell *cell) {
  return is_gate(cell, 2, ~(truth_of_variable(0) & truth_of_variable(1)));
}

static bool is_plain_flip_flop(const Cell *cell) {
  return cell->is_flip_flop && cell->inputs == 2 && !cell->is_on_falling_edge;
}

/* Of two alike in area, the one with the lighter input. */
static const Cell *smallest(const CellLibrary *library, bool (*is_wanted)(const Cell *)) {
  const Cell *best = NULL;
  for (size_t i = 0; i < shlenu(library->cells); i++) {
    const Cell *cell = &library->cells[i].value;
    if (is_wanted(cell) && (!best || cell->area < best->area ||
                            (cell->area == best->area &&
                             cell->pins->capacitance[RISE] < best->pins->capacitance[RISE])))
      best = cell;
  }
  return best;
}

/* The mean of a rising and a falling stage, once the edges have their natural slope. */
static double measure_fo4(const Cell *inverter) {
  const Arc *arc = inverter->pins[1].arcs;
  double slew = 0, delays[EDGES] = {0};
  for (unsigned stage = 0; stage < SETTLING_STAGES; stage++) {
    Edge edge = stage % EDGES;
    double load = 4 * inverter->pins->capacitance[edge];
    delays[edge] = lookup_at(&arc->delay[edge], slew, load);
    slew = lookup_at(&arc->slew[edge], slew, load);
  }
  return (delays[RISE] + delays[FALL]) / EDGES;
}

static bool find_yardsticks(CellLibrary *library, Error *error) {
  const Cell *nand = smallest(library, is_nand);
  library->inverter = smallest(library, is_inverter);
  library->flip_flop = smallest(library, is_plain_flip_flop);
  const char *missing = !library->inverter    ? "inverter with an area and delay tables"
                        : !nand               ? "two-input NAND"
                        : !library->flip_flop ? "plain flip-flop"
                        : library->volts <= 0 ? "nom_voltage"
                                              : NULL;
  if (missing)
    return fail(error, "the cell library has no %s; is one of its files missing?", missing);
  library->yardsticks =
      (Yardsticks){nand->area, nand->leakage, measure_fo4(library->inverter),
                   library->inverter->pins->capacitance[RISE] * pow(library->volts, 2)};
  return library->yardsticks.fo4_ns > 0 || fail(error, "the cell library gives no delays");
}

bool library_read(CellLibrary *library, const char *path, Error *error) {
  *library = (CellLibrary){0};
  Liberty text;
  bool ok = liberty_read(&text, path, error);
  const Liberty *conditions = ok ? liberty_find(&text, "operating_conditions") : NULL;
  library->name = xstrdup(liberty_title(&text));
  library->volts = ok ? liberty_number(&text, "nom_voltage", 0) : 0;
  if (!library->volts && conditions) library->volts = liberty_number(conditions, "voltage", 0);
  FOR_EACH_STATEMENT(group, &text) {
    Cell cell;
    if (!ok || !liberty_is(group, "cell")) continue;
    if (cell_read(&cell, group, &text) && shgeti(library->cells, cell.name) < 0)
      shput(library->cells, cell.name, cell);
    else
      cell_free(&cell);
  }
  liberty_free(&text);
  return ok && find_yardsticks(library, error);
}

void library_free(CellLibrary *library) {
  for (size_t i = 0; i < shlenu(library->cells); i++) cell_free(&library->cells[i].value);
  shfree(library->cells);
  free(library->name);
}

const Cell *library_buffer_for(const CellLibrary *library, double load) {
  const Cell *best = library->inverter;
  double least = INFINITY, slew;
  for (size_t i = 0; i < shlenu(library->cells); i++) {
    const Cell *cell = &library->cells[i].value;
    if (!is_gate(cell, 1, truth_of_variable(0))) continue;
    double delay = cell_delay(cell, library->yardsticks.fo4_ns, load, &slew);
    if (cell->area * delay * delay < least) least = cell->area * delay * delay, best = cell;
  }
  return best;
}
