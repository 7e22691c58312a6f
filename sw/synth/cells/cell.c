#include "sw/synth/cells/cell.h"

#include "base/file.h"

typedef struct {
  Cell *cell;
  const Liberty *library;
  Variable *variables; /* stb_ds array */
  const char *supply;  /* the first that an internal power named */
  bool is_bad;
} Reader;

int cell_find_pin(const Cell *cell, const char *name) {
  for (int i = 0; i < arrlen(cell->pins); i++)
    if (!strcmp(cell->pins[i].name, name)) return i;
  return -1;
}

static bool text_is(const Liberty *group, const char *name, const char *value) {
  const char *text = liberty_text(group, name);
  return text && !strcmp(text, value);
}

static unsigned add_pins(Cell *cell, const Liberty *group, const char *direction) {
  size_t before = arrlenu(cell->pins);
  FOR_EACH_STATEMENT(pin, group) {
    if (!liberty_is(pin, "pin") || !text_is(pin, "direction", direction)) continue;
    for (size_t i = 0; i < arrlenu(pin->values); i++)
      arrput(cell->pins, ((Pin){.name = xstrdup(pin->values[i])}));
  }
  return (unsigned)(arrlenu(cell->pins) - before);
}

static Truth read_function(Reader *reader, const Liberty *group, const char *name) {
  const char *text = liberty_text(group, name);
  Truth truth = 0;
  reader->is_bad |=
      text && !function_parse(text, reader->variables, arrlenu(reader->variables), &truth);
  return truth;
}

static void read_tables(Reader *reader, Lookup tables[EDGES], const Liberty *group,
                        const char *rise, const char *fall) {
  for (Edge edge = 0; edge < EDGES; edge++) {
    lookup_free(&tables[edge]);
    reader->is_bad |= !lookup_read(&tables[edge], liberty_find(group, edge == RISE ? rise : fall),
                                   reader->library);
  }
}

/* Those of the cell's inputs that a group's related_pin lists. */
static bool is_related(const Liberty *group, const Pin *input) {
  const char *list = liberty_text(group, "related_pin");
  for (size_t length; list && *(list += strspn(list, " ")); list += length) {
    length = strcspn(list, " ");
    if (length == strlen(input->name) && !strncmp(list, input->name, length)) return true;
  }
  return false;
}

static void read_timing(Reader *reader, Pin *pin, const Liberty *group) {
  const Cell *cell = reader->cell;
  const char *type = liberty_text(group, "timing_type");
  if (type && has_prefix(type, "setup_"))
    read_tables(reader, pin->setup, group, "rise_constraint", "fall_constraint");
  bool is_edge = type && has_suffix(type, "_edge");
  if (type && !is_edge && !has_prefix(type, "combinational")) return;
  for (unsigned from = 0; from < cell->inputs; from++) {
    if (!is_related(group, &cell->pins[from])) continue;
    Arc arc = {from, .sense = SENSE_EITHER};
    if (!is_edge && text_is(group, "timing_sense", "positive_unate")) arc.sense = SENSE_SAME;
    if (!is_edge && text_is(group, "timing_sense", "negative_unate")) arc.sense = SENSE_OPPOSITE;
    read_tables(reader, arc.delay, group, "cell_rise", "cell_fall");
    read_tables(reader, arc.slew, group, "rise_transition", "fall_transition");
    arrput(pin->arcs, arc);
  }
}

static void read_power(Reader *reader, unsigned number, const Liberty *group) {
  Cell *cell = reader->cell;
  const char *supply = liberty_text(group, "related_pg_pin");
  if (!reader->supply) reader->supply = supply;
  if (supply && strcmp(supply, reader->supply) != 0) cell->supplies = 2;
  bool is_one = liberty_find(group, "power"), is_for_all = !liberty_find(group, "related_pin");
  for (unsigned from = 0; from < cell->inputs; from++) {
    if (number < cell->inputs ? from != number
                              : !is_for_all && !is_related(group, &cell->pins[from]))
      continue;
    InternalPower power = {.from = from};
    read_tables(reader, power.energy, group, is_one ? "power" : "rise_power",
                is_one ? "power" : "fall_power");
    arrput(cell->pins[number].powers, power);
  }
}

static void read_pin(Reader *reader, unsigned number, const Liberty *group) {
  Pin *pin = &reader->cell->pins[number];
  double capacitance = liberty_number(group, "capacitance",
                                      liberty_number(reader->library, "default_input_pin_cap", 0));
  pin->capacitance[RISE] = liberty_number(group, "rise_capacitance", capacitance);
  pin->capacitance[FALL] = liberty_number(group, "fall_capacitance", capacitance);
  pin->function = read_function(reader, group, "function");
  reader->is_bad |= liberty_find(group, "three_state") != NULL;
  FOR_EACH_STATEMENT(child, group) {
    if (liberty_is(child, "timing")) read_timing(reader, pin, child);
    if (liberty_is(child, "internal_power")) read_power(reader, number, child);
  }
}

static void read_flip_flop(Reader *reader, const Liberty *group) {
  Cell *cell = reader->cell;
  Truth state = truth_of_variable(cell->inputs);
  for (size_t i = 0; i < arrlenu(group->values); i++)
    arrput(reader->variables, ((Variable){group->values[i], i ? ~state : state}));
  cell->next_state = read_function(reader, group, "next_state");
  cell->clear = read_function(reader, group, "clear");
  cell->preset = read_function(reader, group, "preset");
  Truth clock = read_function(reader, group, "clocked_on");
  while (cell->clock < cell->inputs && truth_of_variable(cell->clock) != clock &&
         truth_of_variable(cell->clock) != ~clock)
    cell->clock++;
  reader->is_bad |= cell->clock == cell->inputs;
  cell->is_on_falling_edge = clock & 1;
}

/* Where a cell has no one figure: those without a condition, or else the mean of the states'. */
static double read_leakage(const Liberty *group, const Liberty *library) {
  double always = 0, states = 0, count = 0;
  FOR_EACH_STATEMENT(child, group) {
    double value = liberty_is(child, "leakage_power") ? liberty_number(child, "value", 0) : 0;
    if (value && liberty_find(child, "when"))
      states += value, count++;
    else
      always += value;
  }
  double otherwise =
      count ? states / count : liberty_number(library, "default_cell_leakage_power", 0);
  return liberty_number(group, "cell_leakage_power", always ? always : otherwise);
}

bool cell_read(Cell *cell, const Liberty *group, const Liberty *library) {
  const Liberty *flip_flop = liberty_find(group, "ff");
  *cell = (Cell){.name = xstrdup(liberty_title(group)),
                 .area = liberty_number(group, "area", 0),
                 .leakage = read_leakage(group, library),
                 .supplies = 1,
                 .is_flip_flop = flip_flop};
  cell->inputs = add_pins(cell, group, "input");
  cell->outputs = add_pins(cell, group, "output");
  if (cell->inputs + cell->is_flip_flop > TRUTH_VARIABLES || !cell->outputs) return false;
  Reader reader = {.cell = cell, .library = library};
  for (unsigned i = 0; i < cell->inputs; i++)
    arrput(reader.variables, ((Variable){cell->pins[i].name, truth_of_variable(i)}));
  if (flip_flop) read_flip_flop(&reader, flip_flop);
  FOR_EACH_STATEMENT(pin, group) {
    for (size_t i = 0; liberty_is(pin, "pin") && i < arrlenu(pin->values); i++) {
      int number = cell_find_pin(cell, pin->values[i]);
      if (number >= 0) read_pin(&reader, (unsigned)number, pin);
    }
  }
  arrfree(reader.variables);
  return !reader.is_bad;
}

static void free_tables(Lookup tables[EDGES]) {
  for (Edge edge = 0; edge < EDGES; edge++) lookup_free(&tables[edge]);
}

void cell_free(Cell *cell) {
  for (Pin *pin = cell->pins; pin < cell->pins + arrlen(cell->pins); pin++) {
    for (size_t i = 0; i < arrlenu(pin->arcs); i++) {
      free_tables(pin->arcs[i].delay);
      free_tables(pin->arcs[i].slew);
    }
    for (size_t i = 0; i < arrlenu(pin->powers); i++) free_tables(pin->powers[i].energy);
    free_tables(pin->setup);
    arrfree(pin->arcs);
    arrfree(pin->powers);
    free(pin->name);
  }
  arrfree(cell->pins);
  free(cell->name);
}

double cell_delay(const Cell *cell, double input_slew, double load, double *output_slew) {
  const Arc *arc = cell->pins[cell->inputs].arcs;
  double delay = 0, slew = 0;
  for (Edge edge = 0; arc && edge < EDGES; edge++) {
    delay += lookup_at(&arc->delay[edge], input_slew, load) / EDGES;
    slew += lookup_at(&arc->slew[edge], input_slew, load) / EDGES;
  }
  *output_slew = slew;
  return delay;
}
