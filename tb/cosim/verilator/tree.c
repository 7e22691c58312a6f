#include "tb/cosim/verilator/tree.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/run.h"

/* Verilog's strings and paths are any bytes, so the JSON is read as Latin-1. */

enum { TREE_LIMIT = 1 << 30 };

static char *read_in(const char *folder, const char *name, Error *error) {
  char *path = xasprintf("%s/%s", folder, name), *text = file_read(path, TREE_LIMIT, NULL, error);
  free(path);
  return text;
}

static bool fail_to_read(const char *cause, Error *error) {
  return fail(error, "cannot read Verilator's outline of the design: %s", cause);
}

/* Takes a byte from `*text`, or C's escape for one in octal. */
static unsigned char take_byte(const char **text) {
  const char *at = *text;
  bool is_octal = at[0] == '\\' && strspn(at + 1, "01234567") >= 3;
  *text += is_octal ? 4 : 1;
  return (unsigned char)(is_octal ? (at[1] & 7) << 6 | (at[2] & 7) << 3 | (at[3] & 7) : at[0]);
}

/* ---- JSON, in whose paths Verilator writes raw bytes and octal escapes ---- */

static json_t *read_json(const char *folder, const char *name, Error *error) {
  char *text = read_in(folder, name, error), *mended;
  if (!text) return NULL;
  size_t size;
  FILE *stream = open_memstream(&mended, &size);
  for (const char *at = text, *from; *(from = at);) {
    unsigned char byte = take_byte(&at);
    if (byte > 127 || at > from + 1)
      fprintf(stream, "\\u%04x", byte);
    else if (fputc(byte, stream) == '\\' && *at)
      fputc(*at++, stream);
  }
  fclose(stream);
  json_error_t cause;
  json_t *root = json_loadb(mended, size, JSON_ALLOW_NUL, &cause);
  if (!root) fail_to_read(cause.text, error);
  free(mended);
  free(text);
  return root;
}

static json_t *from_json(const char *folder, Error *error) {
  json_t *meta = read_json(folder, "meta", error);
  json_t *root = meta ? read_json(folder, "tree", error) : NULL;
  json_object_set(root, "files", json_object_get(meta, "files"));
  json_decref(meta);
  return root;
}

json_t *tree_read(const Design *design, Error *error) {
  char *folder = make_scratch_folder(error);
  if (!folder) return NULL;
  Process arguments = {0};
  process_add(&arguments, "--json-only", "--json-only-output", "tree", "--json-only-meta-output",
              "meta");
  process_add(&arguments, "-Wno-lint", "-Wno-MULTITOP");
  if (design->port.info) /* its parameters are set, so it may refuse them */
    process_add(&arguments, "-Werror-USERERROR", "-Werror-USERFATAL");
  if (design->top) process_add(&arguments, "--top-module", design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    process_addf(&arguments, "-G%s", design->parameters[i]);
  char *warnings = verilator_run(design, folder, &arguments, error);
  json_t *root = warnings ? from_json(folder, error) : NULL;
  remove_scratch_folder(folder);
  free(warnings);
  return root;
}

/* ---- Nodes ---- */

const char *tree_text(const json_t *node, const char *key) {
  const char *text = json_string_value(json_object_get(node, key));
  return text ? text : "";
}

bool tree_has(const json_t *node, const char *key, const char *word) {
  return !strcasecmp(tree_text(node, key), word);
}

json_t *tree_child(const json_t *node, size_t index) {
  const char *key;
  json_t *member;
  json_object_foreach((json_t *)node, key, member) {
    if (index < json_array_size(member)) return json_array_get(member, index);
    index -= json_array_size(member);
  }
  return NULL;
}

void tree_walk(json_t *node, bool (*visit)(void *context, json_t *node), void *context) {
  const char *key;
  json_t *member;
  json_object_foreach(node, key, member) {
    for (size_t i = 0; i < json_array_size(member); i++) {
      json_t *child = json_array_get(member, i);
      if (visit(context, child)) tree_walk(child, visit, context);
    }
  }
}

char *tree_bytes(const json_t *node, const char *key) {
  char *bytes = xstrdup(tree_text(node, key)), *to = bytes;
  for (const char *at = bytes; *at; at += *at & 0x80 ? 2 : 1)
    *to++ = (char)(*at & 0x80 ? (at[0] & 3) << 6 | (at[1] & 0x3f) : *at);
  *to = '\0';
  return bytes;
}

/* The digits of a constant such as 32'sh4, or NULL. */
static const char *hex_digits(const json_t *node, unsigned long *bits) {
  char *rest;
  *bits = strtoul(tree_text(node, "name"), &rest, 10);
  if (!tree_has(node, "type", "const") || *rest++ != '\'') return NULL;
  rest += *rest == 's';
  return *rest == 'h' && !rest[1 + strspn(rest + 1, "0123456789abcdef")] ? rest + 1 : NULL;
}

bool tree_integer(const json_t *node, bool is_signed, int64_t *value) {
  unsigned long bits;
  const char *digits = hex_digits(node, &bits);
  if (!digits || bits < 1 || bits > 64) return false;
  uint64_t sign = (uint64_t)is_signed << (bits - 1);
  *value = (int64_t)((strtoull(digits, NULL, 16) ^ sign) - sign);
  return true;
}

/* A string is a number with a character in each byte, or is "quoted", or is \"escaped\". */
char *tree_string(const json_t *node) {
  if (!tree_has(node, "type", "const")) return NULL;
  unsigned long bits;
  char *text = tree_bytes(node, "name"), *to = text;
  const char *digits = hex_digits(node, &bits), *end = text + strlen(text);
  if (digits) {
    for (size_t count = 2 - strlen(digits) % 2; *digits; digits += count, count = 2) {
      char pair[3] = {0};
      *to++ = (char)strtoul(strncpy(pair, digits, count), NULL, 16);
    }
  } else if (text[0] == '"') {
    for (const char *at = text + 1; at < end - 1;) *to++ = *at++;
  } else if (text[0] == '\\') {
    for (const char *at = text + 2; at < end - 2;) {
      bool is_quoted = at[0] == '\\' && (at[1] == '\\' || at[1] == '"');
      at += is_quoted;
      *to++ = (char)(is_quoted ? *at++ : take_byte(&at));
    }
  } else {
    free(text);
    return NULL;
  }
  *to = '\0';
  return text;
}
