#include "tb/formal/circuit/netlist.h"

#include <string.h>

#include "base/alloc.h"

typedef struct {
  Netlist *netlist;
  char *rest;   /* of the line */
  Net *initial; /* the attributes of what comes next */
  int tag;
  unsigned level;
  bool is_premise, is_lost;
} Parser;

static char *next_word(Parser *parser) {
  char *word = strtok_r(NULL, " ", &parser->rest);
  return word ? word : "";
}

static bool is(const char *word, const char *text) { return !strcmp(word, text); }
static const char *public_name(const char *name) { return *name == '\\' ? name + 1 : ""; }

/* A number, or WIDTH'BITS, where a lone x stands for all. */
static void add_constant(const char *word, Net **nets) {
  char *quote;
  long number = strtol(word, &quote, 10);
  size_t digits = strlen(quote), width = *quote ? (size_t)number : 32;
  for (size_t i = 0; i < width; i++) {
    int digit = !*quote ? '0' + (int)(number >> i & 1) : i < digits ? quote[digits - 1 - i] : 'x';
    arrput(*nets, digit == '0' ? NET_0 : digit == '1' ? NET_1 : NET_X);
  }
}

static void add_wire(Parser *parser, const char *word, Net **nets) {
  Netlist *netlist = parser->netlist;
  ptrdiff_t found = shgeti(netlist->wire_numbers, word);
  parser->is_lost |= found < 0;
  if (found < 0) return;
  const Wire *wire = &netlist->wires[netlist->wire_numbers[found].value];
  unsigned long low = 0, end = wire->width;
  if (*parser->rest == '[') {
    char *colon;
    low = strtoul(next_word(parser) + 1, &colon, 10);
    end = low + 1;
    if (*colon == ':') low = strtoul(colon + 1, NULL, 10);
  }
  for (; low < end; low++) arrput(*nets, wire->first + (Net)low);
}

static Net *read_signal(Parser *parser, const char *word) {
  Net *nets = NULL, **parts = NULL;
  if (*word == '\\' || *word == '$')
    add_wire(parser, word, &nets);
  else if (*word != '{')
    add_constant(word, &nets);
  else
    while (*(word = next_word(parser)) && *word != '}') {
      Net *part = read_signal(parser, word);
      arrput(parts, part);
    }
  for (size_t p = arrlenu(parts); p--;) {
    for (size_t i = 0; i < arrlenu(parts[p]); i++) arrput(nets, parts[p][i]);
    arrfree(parts[p]);
  }
  arrfree(parts);
  return nets;
}

static void read_attribute(Parser *parser) {
  const char *name = next_word(parser);
  if (is(name, "\\init")) add_constant(next_word(parser), &parser->initial);
  if (is(name, "\\heddle_level"))
    parser->level = (unsigned)strtoul(next_word(parser) + 1, NULL, 10);
  if (is(name, "\\heddle_premise")) parser->is_premise = true;
  if (is(name, "\\heddle_cut")) parser->tag = 0;
  if (is(name, "\\heddle_tag")) parser->tag = (int)strtol(next_word(parser) + 1, NULL, 10);
}

static void read_wire(Parser *parser) {
  Netlist *netlist = parser->netlist;
  Wire wire = {.first = (Net)arrlenu(netlist->initial), .width = 1, .is_tagged = parser->tag >= 0};
  char *word;
  while (*(word = next_word(parser)) && *word != '\\' && *word != '$')
    if (is(word, "width")) wire.width = (unsigned)strtoul(next_word(parser), NULL, 10);
  wire.name = public_name(word);
  for (size_t i = 0; i < wire.width; i++)
    arrput(netlist->initial, i < arrlenu(parser->initial) ? (uint8_t)parser->initial[i] : NET_X);
  shput(netlist->wire_numbers, word, arrlenu(netlist->wires));
  arrput(netlist->wires, wire);
}

static void read_parameter(Parser *parser, Cell *cell) {
  const char *name = next_word(parser);
  if (is(name, "signed")) name = next_word(parser);
  const char *value = next_word(parser);
  int last = *value ? value[strlen(value) - 1] : '0';
  if (is(name, "\\A_SIGNED")) cell->a_signed = last == '1';
  if (is(name, "\\B_SIGNED")) cell->b_signed = last == '1';
  if (is(name, "\\CLK_POLARITY")) cell->on_falling_edge = last == '0';
  if (is(name, "\\FLAVOR")) cell->is_cover = is(value, "\"cover\"");
}

static void read_pin(Parser *parser, Cell *cell) {
  static const struct {
    const char *name;
    Pin pin;
  } pins[] = {{"\\A", PIN_A},  {"\\D", PIN_A},       {"\\B", PIN_B}, {"\\S", PIN_S},
              {"\\EN", PIN_S}, {"\\CLK", PIN_CLOCK}, {"\\Y", PIN_Y}, {"\\Q", PIN_Y}};
  const char *name = next_word(parser);
  for (size_t i = 0; i < COUNT_OF(pins); i++)
    if (is(name, pins[i].name)) cell->pins[pins[i].pin] = read_signal(parser, next_word(parser));
}

static void read_connection(Parser *parser) {
  Cell cell = {"$buf", "", .tag = -1};
  cell.pins[PIN_Y] = read_signal(parser, next_word(parser));
  cell.pins[PIN_A] = read_signal(parser, next_word(parser));
  arrput(parser->netlist->cells, cell);
}

bool netlist_parse(Netlist *netlist, char *text, Error *error) {
  *netlist = (Netlist){.text = text};
  for (Net net = 0; net < NET_FIRST; net++) arrput(netlist->initial, NET_X);
  Parser parser = {netlist, .tag = -1};
  bool in_cell = false;
  for (char *lines, *line = strtok_r(text, "\n", &lines); line;
       line = strtok_r(NULL, "\n", &lines)) {
    const char *keyword = strtok_r(line, " ", &parser.rest);
    if (!keyword) continue;
    if (is(keyword, "attribute")) {
      read_attribute(&parser);
      continue;
    }
    if (is(keyword, "cell")) {
      Cell cell = {.type = next_word(&parser),
                   .is_premise = parser.is_premise,
                   .level = parser.level,
                   .tag = parser.tag};
      cell.name = public_name(next_word(&parser));
      arrput(netlist->cells, cell);
      in_cell = true;
    }
    if (is(keyword, "end")) in_cell = false;
    if (is(keyword, "wire")) read_wire(&parser);
    if (is(keyword, "parameter") && in_cell) read_parameter(&parser, &arrlast(netlist->cells));
    if (is(keyword, "connect") && in_cell) read_pin(&parser, &arrlast(netlist->cells));
    if (is(keyword, "connect") && !in_cell) read_connection(&parser);
    parser.is_lost |= is(keyword, "process") || is(keyword, "memory");
    arrfree(parser.initial);
    parser.tag = -1;
    parser.level = 0;
    parser.is_premise = false;
  }
  arrfree(parser.initial);
  return !parser.is_lost || fail(error, "Yosys wrote a netlist that is not flat");
}

void netlist_release(Netlist *netlist) {
  for (size_t i = 0; i < arrlenu(netlist->cells); i++)
    for (Pin pin = 0; pin < PINS; pin++) arrfree(netlist->cells[i].pins[pin]);
  arrfree(netlist->cells);
  arrfree(netlist->wires);
  arrfree(netlist->initial);
  shfree(netlist->wire_numbers);
  free(netlist->text);
}

const Wire *netlist_wire(Netlist *netlist, const char *name) {
  char *key = xasprintf("\\%s", name);
  ptrdiff_t found = shgeti(netlist->wire_numbers, key);
  free(key);
  return found < 0 ? NULL : &netlist->wires[netlist->wire_numbers[found].value];
}

const Wire *netlist_wire_of(const Netlist *netlist, Net net) {
  size_t low = 0, high = arrlenu(netlist->wires);
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(netlist->wires[middle].first <= net ? &low : &high) = middle;
  }
  return &netlist->wires[low];
}

char *name_without_indices(const char *name) {
  char *stem = xstrdup(name), *end = stem;
  for (; *name; name++)
    if (*name == '[' && strchr(name, ']'))
      name = strchr(name, ']');
    else
      *end++ = *name;
  *end = '\0';
  return stem;
}
