#include "tb/cosim/verilator/outline.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/run.h"
#include "tb/cosim/verilator/tree.h"

typedef struct {
  Outline *outline;
  const Design *design;
  json_t *root;
  json_t *nodes;        /* the modules and types, by address */
  json_t *instantiated; /* a set of modules' addresses */
  json_t *dotted;       /* a set of the names that end a hierarchical reference */
  json_t *module;       /* the one being read */
} Reader;

static bool has_flag(const json_t *node, const char *key) {
  return json_is_true(json_object_get(node, key));
}

static json_t *follow(const Reader *reader, const json_t *node, const char *pointer) {
  return json_object_get(reader->nodes, tree_text(node, pointer));
}

static bool is_module(const json_t *node) {
  return tree_has(node, "type", "module") || tree_has(node, "type", "iface");
}

static bool index_node(void *context, json_t *node) {
  Reader *reader = context;
  if (is_module(node) || strcasestr(tree_text(node, "type"), "dtype"))
    json_object_set(reader->nodes, tree_text(node, "addr"), node);
  else if (tree_has(node, "type", "cell"))
    json_object_set(reader->instantiated, tree_text(node, "modp"), json_true());
  else if (tree_has(node, "type", "varxref"))
    json_object_set(reader->dotted, tree_text(node, "name"), json_true());
  return true;
}

/* ---- Files ---- */

static char *real_path(const Reader *reader, const json_t *file) {
  char *link = tree_bytes(file, "filename"), *path = verilator_real_paths(reader->design, link);
  free(link);
  return path;
}

/* Not Verilator's own, nor those that a `line directive only names. */
static void read_files(Reader *reader) {
  const char *letters;
  json_t *file;
  json_object_foreach(json_object_get(reader->root, "files"), letters, file) {
    char *path = real_path(reader, file);
    if (path[0] == '/' && !strstr(path, "/verilated_std") && file_exists(path))
      arrput(reader->outline->files, path);
    else
      free(path);
  }
}

/* A place reads "FILE,LINE:...". */
static char *file_of(const Reader *reader, const json_t *node) {
  const char *place = tree_text(node, "loc");
  return real_path(
      reader, json_object_getn(json_object_get(reader->root, "files"), place, strcspn(place, ",")));
}

static void read_table(Reader *reader, const json_t *call) {
  const char *place = tree_text(call, "loc");
  size_t letters = strcspn(place, ",");
  const json_t *name = tree_child(call, 0);
  if (tree_has(name, "type", "cvtpackstring")) name = tree_child(name, 0);
  arrput(reader->outline->tables,
         ((Table){tree_string(name), file_of(reader, call),
                  .line = (unsigned)strtoul(place + letters + !!place[letters], NULL, 10)}));
}

/* ---- Which variables a module uses ---- */

static bool is_used(const Reader *reader, json_t *module, const char *name);

/* A module's "used" maps each variable that it declares or refers to, to whether it refers to it.
 * Passing a signal to an instance that ignores it is no use. */
static bool note_use(void *context, json_t *node) {
  const Reader *reader = context;
  json_t *used = json_object_get(reader->module, "used");
  const char *name = tree_text(node, "name");
  if (tree_has(node, "type", "varref")) json_object_set(used, name, json_true());
  if (tree_has(node, "type", "var") && !json_object_get(used, name))
    json_object_set(used, name, json_false());
  json_t *inner = tree_has(node, "type", "cell") ? follow(reader, node, "modp") : NULL, *pin;
  for (size_t i = 0; inner && (pin = tree_child(node, i)); i++)
    if (is_used(reader, inner, tree_text(pin, "name"))) tree_walk(pin, note_use, context);
  return !inner;
}

static bool is_used(const Reader *reader, json_t *module, const char *name) {
  if (!json_object_get(module, "used")) {
    Reader inside = *reader;
    inside.module = module;
    json_object_set_new(module, "used", json_object());
    tree_walk(module, note_use, &inside);
  }
  return json_object_get(reader->dotted, name) ||
         !json_is_false(json_object_get(json_object_get(module, "used"), name));
}

/* ---- Pins and nets ---- */

static const json_t *without_names(const Reader *reader, const json_t *type) {
  while (tree_has(type, "type", "refdtype") || tree_has(type, "type", "enumdtype") ||
         tree_has(type, "type", "memberdtype"))
    type = follow(reader, type, "refDTypep");
  return type;
}

/* Of a range such as "7:0" or "[7:0]"; 1 if there is none. */
static unsigned range_length(const char *range) {
  char *colon;
  long long left = strtoll(range + (*range == '['), &colon, 10);
  return (unsigned)llabs(left - (*colon ? strtoll(colon + 1, NULL, 10) : 0)) + 1;
}

static unsigned bits_of(const Reader *reader, const json_t *type) {
  type = without_names(reader, type);
  if (tree_has(type, "type", "basicdtype")) return range_length(tree_text(type, "range"));
  if (tree_has(type, "type", "packarraydtype"))
    return range_length(tree_text(type, "declRange")) *
           bits_of(reader, follow(reader, type, "refDTypep"));
  unsigned bits = 0;
  const json_t *member;
  for (size_t i = 0; has_flag(type, "packed") && (member = tree_child(type, i)); i++)
    bits = bits_of(reader, member) + (tree_has(type, "type", "structdtype") ? bits : 0);
  return bits;
}

static void read_pin(const Reader *reader, const json_t *variable, OutlineModule *top) {
  const json_t *type = follow(reader, variable, "dtypep");
  Pin pin = {.bits = bits_of(reader, type),
             .is_unpacked = tree_has(without_names(reader, type), "type", "unpackarraydtype")};
  if (has_flag(variable, "isGParam")) {
    pin.kind = PIN_PARAMETER;
    pin.has_value = tree_integer(tree_child(variable, 0), has_flag(type, "signed"), &pin.value);
  } else if (tree_has(variable, "direction", "input")) {
    pin.kind = PIN_INPUT;
    pin.is_read = is_used(reader, reader->module, tree_text(variable, "name"));
  } else if (tree_has(variable, "direction", "") || tree_has(variable, "direction", "none")) {
    return;
  } else {
    pin.kind = tree_has(variable, "direction", "output") ? PIN_OUTPUT : PIN_INOUT;
  }
  pin.name = xstrdup(tree_text(variable, "origName"));
  arrput(top->pins, pin);
}

static void read_top(Reader *reader) {
  OutlineModule top = {.name = xstrdup(tree_text(reader->module, "name")),
                       .file = file_of(reader, reader->module)};
  const json_t *item;
  for (size_t i = 0; (item = tree_child(reader->module, i)); i++)
    if (tree_has(item, "type", "var")) read_pin(reader, item, &top);
  arrput(reader->outline->tops, top);
}

static void read_net(Reader *reader, const json_t *variable) {
  if (has_flag(variable, "isFuncLocal") || has_flag(variable, "isGParam") ||
      has_flag(variable, "isParam"))
    return;
  char *key =
      xasprintf("%s %s", tree_text(reader->module, "origName"), tree_text(variable, "origName"));
  bool is_integer = tree_has(variable, "dtypeName", "integer");
  if (is_integer || shgeti(reader->outline->nets, key) < 0)
    shput(reader->outline->nets, key, !is_integer);
  free(key);
}

static bool read_node(void *context, json_t *node) {
  Reader *reader = context;
  if (tree_has(node, "type", "readmem")) read_table(reader, node);
  if (tree_has(node, "type", "var") && reader->module) read_net(reader, node);
  if (!is_module(node)) return !tree_has(node, "type", "constpool");
  reader->module = node;
  if (tree_has(node, "type", "module") &&
      !json_object_get(reader->instantiated, tree_text(node, "addr")))
    read_top(reader);
  tree_walk(node, read_node, reader);
  reader->module = NULL;
  return false;
}

bool outline_read(Outline *outline, const Design *design, Error *error) {
  *outline = (Outline){0};
  json_t *root = tree_read(design, error);
  if (!root) return false;
  Reader reader = {outline, design, root, json_object(), json_object(), json_object(), NULL};
  sh_new_strdup(outline->nets);
  read_files(&reader);
  tree_walk(root, index_node, &reader);
  tree_walk(root, read_node, &reader);
  json_decref(reader.nodes);
  json_decref(reader.instantiated);
  json_decref(reader.dotted);
  json_decref(root);
  return (outline->files && (outline->tops || !design->top)) ||
         fail(error, "Verilator's outline of %s lacks its files or its top module", design->file);
}

void outline_free(Outline *outline) {
  for (size_t m = 0; m < arrlenu(outline->tops); m++) {
    OutlineModule *module = &outline->tops[m];
    for (size_t i = 0; i < arrlenu(module->pins); i++) free(module->pins[i].name);
    arrfree(module->pins);
    free(module->name);
    free(module->file);
  }
  arrfree(outline->tops);
  shfree(outline->nets);
  strings_free(outline->files);
  tables_free(outline->tables);
  *outline = (Outline){0};
}

const Pin *outline_pin(const OutlineModule *module, const char *name) {
  for (size_t i = 0; i < arrlenu(module->pins); i++)
    if (!strcmp(module->pins[i].name, name)) return &module->pins[i];
  return NULL;
}
