#include "tb/signoff/source_map.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/links.h"
#include "tb/cosim/verilator/tree.h"
#include "tb/signoff/mutants.h"
#include "tb/signoff/visible.h"

enum { SOURCE_LIMIT = 16 << 20 };

typedef struct {
  SourceMap *map;
  const Design *design;
  json_t *root, *nodes; /* by address; and the lines that have been noted, as "FILE,LINE" */
  const char *path;     /* of the scope, with a dot after each name */
} Reader;

static bool is_routine(const json_t *node) {
  return tree_has(node, "type", "func") || tree_has(node, "type", "task");
}

static bool index_node(void *context, json_t *node) {
  json_object_set(context, tree_text(node, "addr"), node);
  return true;
}

/* A place reads "FILE,LINE:COLUMN...". The caller frees the file's path. */
static char *place_of(const Reader *reader, const json_t *node, unsigned *line) {
  const char *place = tree_text(node, "loc");
  size_t letters = strcspn(place, ",");
  char *link = tree_bytes(json_object_getn(json_object_get(reader->root, "files"), place, letters),
                          "filename");
  char *file = verilator_real_paths(reader->design, link);
  *line = (unsigned)strtoul(place + letters + !!place[letters], NULL, 10);
  free(link);
  return file;
}

/* ---- Declarations ---- */

static void declare(const Reader *reader, const json_t *variable) {
  const json_t *type = json_object_get(reader->nodes, tree_text(variable, "dtypep"));
  const char *colon = strchr(tree_text(type, "declRange"), ':');
  char *key = xasprintf("%s%s", reader->path, tree_text(variable, "name"));
  if (!source_map_find(reader->map, key)) {
    Declaration declaration = {key, .right = colon ? strtol(colon + 1, NULL, 10) : 0};
    declaration.file = place_of(reader, variable, &declaration.line);
    declaration.is_library = is_library_file(reader->design, declaration.file);
    shputs(reader->map->declarations, declaration);
  }
  free(key);
}

static bool read_scope(void *context, json_t *node) {
  Reader inner = *(Reader *)context;
  const char *name = tree_text(node, "name");
  if (tree_has(node, "type", "var")) declare(&inner, node);
  bool is_cell = tree_has(node, "type", "cell");
  if (!is_cell &&
      !(*name && (tree_has(node, "type", "genblock") || tree_has(node, "type", "begin"))))
    return !is_routine(node);
  char *path = xasprintf("%s%.*s.", inner.path, (int)strcspn(name, "["), name);
  inner.path = path;
  if (is_cell) node = json_object_get(inner.nodes, tree_text(node, "modp"));
  if (node) tree_walk(node, read_scope, &inner);
  free(path);
  return false;
}

/* ---- Idle code ---- */

static void note_line(const Reader *reader, const json_t *node, json_t *lines) {
  const char *place = tree_text(node, "loc");
  size_t length = strcspn(place, ":");
  if (lines == reader->map->built_lines && json_object_getn(reader->nodes, place, length)) return;
  json_object_setn_new(reader->nodes, place, length, json_true());
  unsigned line;
  char *file = place_of(reader, node, &line), *key = xasprintf("%s:%u", file, line);
  json_object_set_nocheck(lines, key, json_true());
  free(key);
  free(file);
}

static bool has_line(const json_t *lines, const char *file, unsigned line) {
  char *key = xasprintf("%s:%u", file, line);
  bool has = json_object_get(lines, key);
  free(key);
  return has;
}

static bool note_final(void *context, json_t *node) {
  note_line(context, node, ((const Reader *)context)->map->final_lines);
  return true;
}

static bool note_code(void *context, json_t *node) {
  const Reader *reader = context;
  note_line(reader, node, reader->map->built_lines);
  if (is_routine(node)) note_line(reader, node, reader->map->routines);
  if (tree_has(node, "type", "final") && note_final(context, node))
    tree_walk(node, note_final, context);
  return true;
}

/* The tree has lost each function that nothing calls, so its extent comes from the text. */
static bool in_lost_routine(const SourceMap *map, const char *file, const char *text,
                            unsigned line) {
  Token *tokens = visible_tokens(text, map->defines);
  unsigned at = 1;
  bool is_lost = false;
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    for (; text < token->start; text++) at += *text == '\n';
    if (at > line) break;
    if (token_among(token, "function task"))
      is_lost = token == tokens || token[-1].kind != TOKEN_STRING; /* not an import */
    if (is_lost && has_line(map->routines, file, at)) is_lost = false;
    if (at < line && token_among(token, "endfunction endtask endmodule endinterface"))
      is_lost = false;
  }
  arrfree(tokens);
  return is_lost;
}

bool source_map_read(SourceMap *map, const Design *design, Error *error) {
  json_t *root = tree_read(design, error);
  if (!root) return false;
  sh_new_arena(map->declarations);
  map->defines = design->defines;
  map->routines = json_object();
  map->built_lines = json_object();
  map->final_lines = json_object();
  Reader reader = {map, design, root, json_object(), ""};
  tree_walk(root, index_node, reader.nodes);
  tree_walk(json_array_get(json_object_get(root, "modulesp"), 0), read_scope, &reader);
  tree_walk(root, note_code, &reader);
  json_decref(reader.nodes);
  json_decref(root);
  return true;
}

void source_map_free(SourceMap *map) {
  for (size_t i = 0; i < shlenu(map->declarations); i++) free(map->declarations[i].file);
  shfree(map->declarations);
  json_decref(map->routines);
  json_decref(map->built_lines);
  json_decref(map->final_lines);
}

const Declaration *source_map_find(const SourceMap *map, const char *path) {
  SourceMap copy = *map; /* a look-up writes to the map's variable */
  return shgetp_null(copy.declarations, path);
}

bool source_map_is_idle(const SourceMap *map, const char *file, unsigned line) {
  Error ignored = {0};
  char *text = file_read(file, SOURCE_LIMIT, NULL, &ignored);
  bool is_idle =
      has_line(map->final_lines, file, line) || (text && in_lost_routine(map, file, text, line));
  error_clear(&ignored);
  free(text);
  return is_idle;
}

bool source_map_is_built(const SourceMap *map, const char *file, unsigned line) {
  return has_line(map->built_lines, file, line);
}
