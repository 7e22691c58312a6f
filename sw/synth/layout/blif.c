#include "sw/synth/layout/blif.h"

#include "base/file.h"

enum { BLIF_LIMIT = 1 << 30 };

static uint32_t net_named(BlifModule *module, char *name) {
  ptrdiff_t known = shgeti(module->nets, name);
  if (known >= 0) return (uint32_t)known;
  uint32_t net = (uint32_t)shlenu(module->nets);
  shput(module->nets, name, net);
  return net;
}

static char *take_word(char **rest) { return *rest ? strsep(rest, " ") : ""; }

static void read_cell(BlifModule *module, char *rest) {
  BlifCell cell = {take_word(&rest), .name = ""};
  while (rest) {
    char *net = take_word(&rest), *pin = strsep(&net, "=");
    if (net) arrput(cell.pins, ((BlifPin){pin, net_named(module, net)}));
  }
  arrput(module->cells, cell);
}

static void read_ports(BlifModule *module, BlifPin **ports, char *rest) {
  for (char *name; *(name = take_word(&rest));)
    arrput(*ports, ((BlifPin){name, net_named(module, name)}));
}

static bool read_statement(BlifModule *module, const char *word, char *rest) {
  BlifCell *cell = module->cells ? &arrlast(module->cells) : NULL;
  if (!strcmp(word, ".subckt")) {
    read_cell(module, rest);
  } else if (cell && !strcmp(word, ".cname")) {
    cell->name = take_word(&rest);
  } else if (cell && !strcmp(word, ".param")) {
    const char *name = take_word(&rest);
    arrput(cell->parameters, ((BlifParameter){name, take_word(&rest)}));
  } else if (!strcmp(word, ".conn")) {
    for (int i = 0; i < 2; i++) arrput(module->joined, net_named(module, take_word(&rest)));
  } else if (!strcmp(word, ".inputs") || !strcmp(word, ".outputs")) {
    read_ports(module, word[1] == 'i' ? &module->inputs : &module->outputs, rest);
  } else {
    return !strcmp(word, ".end");
  }
  return true;
}

bool blif_read(Blif *blif, const char *path, Error *error) {
  *blif = (Blif){.text = file_read(path, BLIF_LIMIT, NULL, error)};
  BlifModule *module = NULL;
  for (char *lines = blif->text, *rest; (rest = strsep(&lines, "\n"));) {
    const char *word = take_word(&rest);
    if (!*word || *word == '#') continue;
    if (!strcmp(word, ".model")) {
      char *name = take_word(&rest);
      shput(blif->modules, name, (BlifModule){0});
      module = &shgetp(blif->modules, name)->value;
      net_named(module, "$false");
      net_named(module, "$true");
      net_named(module, "$undef");
    } else if (!module || !read_statement(module, word, rest)) {
      return fail(error, "Yosys left logic that is no cell of the library: %s %.100s", word,
                  rest ? rest : "");
    }
  }
  return blif->text;
}

void blif_free(Blif *blif) {
  for (size_t i = 0; i < shlenu(blif->modules); i++) {
    BlifModule *module = &blif->modules[i].value;
    for (size_t n = 0; n < arrlenu(module->cells); n++) {
      arrfree(module->cells[n].pins);
      arrfree(module->cells[n].parameters);
    }
    shfree(module->nets);
    arrfree(module->inputs);
    arrfree(module->outputs);
    arrfree(module->cells);
    arrfree(module->joined);
  }
  shfree(blif->modules);
  free(blif->text);
}

unsigned blif_parameter(const BlifCell *cell, const char *name) {
  for (size_t i = 0; i < arrlenu(cell->parameters); i++)
    if (!strcmp(cell->parameters[i].name, name))
      return (unsigned)strtoul(cell->parameters[i].bits, NULL, 2);
  return 0;
}
