#include "tb/cosim/verilator/anatomy.h"

#include <regex.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/verilator/links.h"
#include "tb/cosim/verilator/tree.h"

enum { HEADER_LIMIT = 256 << 20, MOST_ELEMENTS = 1024 /* of a packed array that is split up */ };

typedef struct {
  const Design *design;
  json_t *root;
  json_t *nodes;   /* by address */
  json_t *clocked; /* a set of variables' addresses */
  FILE *config, *rows;
  json_t *module, *variable; /* those being read */
  const char *path;          /* of the scope, with a dot after each name and no indices */
} Reader;

static json_t *follow(const Reader *reader, const json_t *node, const char *pointer) {
  return json_object_get(reader->nodes, tree_text(node, pointer));
}

static json_t *first(const json_t *node, const char *key) {
  return json_array_get(json_object_get(node, key), 0);
}

static void print_string(FILE *code, const char *text) {
  fputc('"', code);
  for (; *text; text++) fprintf(code, "\\%03o", (unsigned char)*text);
  fputs("\", ", code);
}

/* As "FILE:LINE", and whether the file is one of Heddle's. */
static void print_place(FILE *code, const Design *design, const char *link, unsigned long line) {
  char *path = verilator_real_paths(design, link), *library = install_path("share/heddle/rtl/");
  char *place = xasprintf("%s:%lu", basename(path), line);
  print_string(code, place);
  fputs(has_prefix(path, library) ? "true, " : "false, ", code);
  free(place), free(library), free(path);
}

static bool write_rows(const char *folder, const char *name, char *rows, Error *error) {
  char *path = xasprintf("%s/%s", folder, name);
  bool ok = file_write(path, rows, strlen(rows), error);
  free(path), free(rows);
  return ok;
}

/* ---- Which variables are registers ---- */

static bool index_node(void *context, json_t *node) {
  json_object_set(((Reader *)context)->nodes, tree_text(node, "addr"), node);
  return true;
}

static bool note_written(void *context, json_t *node) {
  if (tree_has(node, "access", "WR"))
    json_object_set(((Reader *)context)->clocked, tree_text(node, "varp"), json_true());
  return true;
}

/* An integer that is given a blocking assignment counts a loop. */
static bool note_blocking(void *context, json_t *node) {
  json_t *variable = follow(context, node, "varp");
  return tree_has(variable, "dtypeName", "integer") || tree_has(variable, "dtypeName", "int") ||
         tree_has(variable, "lifetime", "VAUTOM") || tree_has(variable, "lifetime", "VAUTOMI") ||
         note_written(context, node);
}

static bool is_clocked(const json_t *process) {
  const json_t *sense = first(first(process, "sentreep"), "sensesp");
  return tree_has(sense, "edgeType", "POS") || tree_has(sense, "edgeType", "NEG") ||
         tree_has(process, "keyword", "always_latch");
}

static bool find_clocked(void *context, json_t *node) {
  if (tree_has(node, "type", "assigndly")) tree_walk(node, note_written, context);
  if (tree_has(node, "type", "always") && is_clocked(node)) tree_walk(node, note_blocking, context);
  return true;
}

/* ---- Their fields ---- */

/* Past typedefs, enums and unpacked dimensions. */
static json_t *element_type(const Reader *reader, json_t *type) {
  while (!tree_has(type, "type", "packarraydtype") && follow(reader, type, "refDTypep"))
    type = follow(reader, type, "refDTypep");
  return type;
}

static unsigned read_range(const char *text, long *left, long *right) {
  char *colon;
  *left = strtol(text + (*text == '['), &colon, 10);
  *right = *colon ? strtol(colon + 1, NULL, 10) : 0;
  return (unsigned)labs(*left - *right) + 1;
}

static unsigned bits_of(const Reader *reader, json_t *type) {
  long left, right;
  type = element_type(reader, type);
  if (tree_has(type, "type", "packarraydtype"))
    return read_range(tree_text(type, "declRange"), &left, &right) *
           bits_of(reader, follow(reader, type, "refDTypep"));
  if (!first(type, "membersp")) return read_range(tree_text(type, "range"), &left, &right);
  unsigned bits = 0;
  json_t *member;
  for (size_t i = 0; (member = tree_child(type, i)); i++) {
    unsigned own = bits_of(reader, member);
    bits = tree_has(type, "type", "uniondtype") ? MAX(bits, own) : bits + own;
  }
  return bits;
}

static void print_field(const Reader *reader, const char *name, const char *field, unsigned total,
                        unsigned lsb, unsigned bits) {
  const char *place = tree_text(reader->variable, "loc"); /* "FILE,LINE:COLUMN..." */
  size_t letters = strcspn(place, ",");
  char *link = tree_bytes(json_object_getn(json_object_get(reader->root, "files"), place, letters),
                          "filename");
  fputc('{', reader->rows);
  print_string(reader->rows, name);
  print_string(reader->rows, field);
  print_place(reader->rows, reader->design, link, strtoul(place + letters + 1, NULL, 10));
  fprintf(reader->rows, "%u, %u, %u},\n", total, lsb, bits);
  free(link);
}

/* Takes `field`. */
static void split_packed(const Reader *reader, const char *name, char *field, json_t *type,
                         unsigned total, unsigned lsb) {
  type = element_type(reader, type);
  json_t *part = follow(reader, type, "refDTypep");
  unsigned bits = bits_of(reader, type), part_bits = part ? bits_of(reader, part) : 0;
  if (tree_has(type, "type", "structdtype")) {
    for (size_t i = 0; (part = tree_child(type, i)); i++) {
      bits -= bits_of(reader, part);
      split_packed(reader, name, xasprintf("%s.%s", field, tree_text(part, "name")), part, total,
                   lsb + bits);
    }
  } else if (part_bits > 1 && bits / part_bits <= MOST_ELEMENTS) {
    long left, right;
    unsigned count = read_range(tree_text(type, "declRange"), &left, &right);
    for (unsigned i = 0; i < count; i++)
      split_packed(reader, name, xasprintf("%s[%ld]", field, left < right ? right - i : right + i),
                   part, total, lsb + i * part_bits);
  } else {
    print_field(reader, name, field, total, lsb, bits);
  }
  free(field);
}

/* Verilator shows each member of an unpacked struct as a variable of its own. Takes `name`. */
static void split_unpacked(const Reader *reader, char *name, json_t *type) {
  json_t *element = element_type(reader, type), *member;
  if (tree_has(element, "type", "structdtype") && !json_is_true(json_object_get(element, "packed")))
    for (size_t i = 0; (member = tree_child(element, i)); i++)
      split_unpacked(reader, xasprintf("%s.%s", name, tree_text(member, "name")), member);
  else
    split_packed(reader, name, xstrdup(""), type, bits_of(reader, type), 0);
  free(name);
}

static bool read_scope(void *context, json_t *node) {
  Reader inner = *(Reader *)context;
  const char *name = tree_text(node, "name");
  if (tree_has(node, "type", "var") && json_object_get(inner.clocked, tree_text(node, "addr"))) {
    inner.variable = node;
    /* A port that is only read would become a copy of the net that it is connected to. */
    fprintf(inner.config, "public_flat_%s -module \"%s\" -var \"%s\"\n",
            tree_has(node, "direction", "output") ? "rw" : "rd",
            tree_text(inner.module, "origName"), tree_text(node, "origName"));
    split_unpacked(&inner, xasprintf("%s%s", inner.path, name), follow(&inner, node, "dtypep"));
  }
  bool is_cell = tree_has(node, "type", "cell");
  if (!is_cell &&
      !(*name && (tree_has(node, "type", "genblock") || tree_has(node, "type", "begin"))))
    return !tree_has(node, "type", "func") && !tree_has(node, "type", "task");
  char *path = xasprintf("%s%.*s.", inner.path, (int)strcspn(name, "["), name);
  inner.path = path;
  if (is_cell) node = inner.module = follow(&inner, node, "modp");
  if (node) tree_walk(node, read_scope, &inner);
  free(path);
  return false;
}

bool anatomy_write_fields(const Design *design, const char *folder, FILE *config, Error *error) {
  json_t *root = tree_read(design, error);
  if (!root) return false;
  char *rows;
  size_t size;
  Reader reader = {design,
                   root,
                   json_object(),
                   json_object(),
                   config,
                   open_memstream(&rows, &size),
                   .module = first(root, "modulesp"),
                   .path = ""};
  tree_walk(root, index_node, &reader);
  tree_walk(root, find_clocked, &reader);
  tree_walk(reader.module, read_scope, &reader);
  fclose(reader.rows);
  json_decref(reader.nodes), json_decref(reader.clocked), json_decref(root);
  return write_rows(folder, "fields.def", rows, error);
}

/* ---- The values of 'x ---- */

/* Verilator gives each 'x a member of the model, and the decoration before it names its line. */
static void print_unknowns(FILE *code, const Design *design, char *header) {
  enum { LINK = 1, LINE, MEMBER, GROUPS };
  regex_t pattern;
  regcomp(&pattern,
          "/\\*([^*]*):([0-9]+) 0x[0-9a-f]+\\*/[A-Za-z<0-9>]+/\\*[0-9:]+\\*/ "
          "([A-Za-z0-9_]*__Vxrand[A-Za-z0-9_]*);",
          REG_EXTENDED);
  for (char *line; (line = strsep(&header, "\n"));) {
    regmatch_t at[GROUPS];
    if (!strstr(line, "__Vxrand") || regexec(&pattern, line, GROUPS, at, 0)) continue;
    line[at[LINK].rm_eo] = line[at[MEMBER].rm_eo] = '\0';
    fputs("UNKNOWN(", code);
    print_place(code, design, line + at[LINK].rm_so, strtoul(line + at[LINE].rm_so, NULL, 10));
    fprintf(code, "%s)\n", line + at[MEMBER].rm_so);
  }
  regfree(&pattern);
}

static bool owns_memory(const char *header) {
  static const char *const types[] = {"std::string", "VlQueue", "VlAssocArray"};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (strstr(header, types[i])) return true;
  return false;
}

bool anatomy_write_state(const Design *design, const char *folder, Error *error) {
  char **names = list_folder(folder, ".h"), *rows;
  size_t size;
  FILE *code = open_memstream(&rows, &size);
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(names); i++) {
    if (!has_prefix(names[i], "Vunit_") || has_prefix(names[i], "Vunit_std")) continue;
    char *path = xasprintf("%s/%s.h", folder, names[i]);
    char *header = file_read(path, HEADER_LIMIT, NULL, error);
    ok = header;
    if (ok && owns_memory(header)) fputs("#define STATE_OWNS_MEMORY\n", code);
    if (ok && !strcmp(names[i], "Vunit___024root")) print_unknowns(code, design, header);
    free(header), free(path);
  }
  fclose(code);
  strings_free(names);
  return write_rows(folder, "state.def", rows, error) && ok;
}
