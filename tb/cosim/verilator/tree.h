/* A design's elaborated syntax tree, from the bundled Verilator's JSON.
 *
 * A node is an object with a "type", and its children are in those of its members that are arrays.
 * Nodes point to each other by "addr". The root's "files" maps the letters that begin each "loc"
 * to an object with a "filename". tree_has() ignores letter case. */
#pragma once

#include <jansson.h>

#include "tb/cosim/verilator/design.h"

/* Elaborates the design's top module with its parameters, or if it has no top yet, all that its
 * file holds. The caller must json_decref the root. */
json_t *tree_read(const Design *design, Error *error);

const char *tree_text(const json_t *node, const char *key); /* "" if it has none */
bool tree_has(const json_t *node, const char *key, const char *word);
json_t *tree_child(const json_t *node, size_t index); /* or NULL */

/* Calls `visit` for each node below `node`, but not below one for which it returns false. */
void tree_walk(json_t *node, bool (*visit)(void *context, json_t *node), void *context);

/* The bytes of a path, which need not be UTF-8. The caller frees them. */
char *tree_bytes(const json_t *node, const char *key);

/* A constant's value. Each gives false or NULL for any other node; the caller frees the string. */
bool tree_integer(const json_t *node, bool is_signed, int64_t *value);
char *tree_string(const json_t *node);
