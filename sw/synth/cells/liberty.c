#include "sw/synth/cells/liberty.h"

#include <string.h>
#include <zlib.h>

#include "base/file.h"

enum { MAX_BYTES = 1 << 30, MAX_DEPTH = 32, CHUNK = 1 << 20 };

#define BLANKS " \t\r\n\f\\"
#define PUNCTUATION "(){}:;,"

typedef struct {
  const char *path, *text, *at;
  Error *error;
} Parser;

/* zlib passes plain text through. */
static char *read_text(const char *path, Error *error) {
  gzFile file = gzopen(path, "rbe");
  if (!file) return fail_on(error, "read", path), NULL;
  char *text = NULL;
  size_t size = 0;
  int count, status;
  do {
    text = xrealloc(text, size + CHUNK + 1);
    count = gzread(file, text + size, CHUNK);
    size += (size_t)MAX(count, 0);
  } while (count == CHUNK && size <= MAX_BYTES);
  text[size] = '\0';
  const char *cause = gzerror(file, &status);
  bool ok = status == Z_OK || fail(error, "cannot read %s", cause);
  if (size > MAX_BYTES) ok = fail(error, "%s has more than %d MB of text", path, MAX_BYTES >> 20);
  gzclose(file);
  if (!ok) free(text);
  return ok ? text : NULL;
}

static bool expected(const Parser *parser, const char *what) {
  unsigned line = 1;
  for (const char *at = parser->text; at < parser->at; at++) line += *at == '\n';
  return fail(parser->error, "%s:%u: expected %s%s", parser->path, line, what,
              *parser->at ? "" : ", but the file ends");
}

static char peek(Parser *parser) {
  for (const char *at = parser->at;;) {
    parser->at = at += strspn(at, BLANKS);
    if (at[0] != '/' || (at[1] != '*' && at[1] != '/')) return *at;
    const char *end = strstr(at + 2, at[1] == '*' ? "*/" : "\n");
    at = end ? end + (at[1] == '*' ? 2 : 1) : strchr(at, '\0');
  }
}

static bool take(Parser *parser, char mark) {
  bool is_next = peek(parser) == mark;
  parser->at += is_next;
  return is_next;
}

/* A string, or the text up to one of `ends`; NULL if there is neither. */
static char *take_word(Parser *parser, const char *ends) {
  bool is_quoted = take(parser, '"');
  const char *start = parser->at, *comment;
  size_t length = strcspn(start, is_quoted ? "\"" : ends);
  if (!is_quoted && (comment = memmem(start, length, "/*", 2))) length = (size_t)(comment - start);
  parser->at += length;
  if (is_quoted ? !take(parser, '"') : !length) return NULL;
  while (length && strchr(BLANKS, start[length - 1])) length--;
  char *word = xstrndup(start, length);
  for (char *at = word; (at = strpbrk(at, "\\\r\n"));) *at = ' ';
  return word;
}

static bool take_value(Parser *parser, Liberty *statement, const char *ends) {
  char *value = take_word(parser, ends);
  if (value) arrput(statement->values, value);
  return value || expected(parser, "a value");
}

/* Libraries leave out semicolons, so none is required. */
static bool parse_statement(Parser *parser, Liberty *statement, unsigned depth) {
  if (!(statement->name = take_word(parser, BLANKS PUNCTUATION)))
    return expected(parser, "an attribute, a group or '}'");
  if (take(parser, ':')) return take_value(parser, statement, ";}\n");
  if (!take(parser, '(')) return expected(parser, "Liberty's ':' or '(' after a name");
  for (; !take(parser, ')'); take(parser, ','))
    if (!take_value(parser, statement, ",)\n")) return false;
  statement->form = take(parser, '{') ? LIBERTY_GROUP : LIBERTY_COMPLEX;
  if (depth == MAX_DEPTH) return expected(parser, "groups at most 32 deep");
  while (statement->form == LIBERTY_GROUP && !take(parser, '}')) {
    if (take(parser, ';')) continue;
    arrput(statement->children, (Liberty){0});
    if (!parse_statement(parser, &arrlast(statement->children), depth + 1)) return false;
  }
  return true;
}

bool liberty_read(Liberty *library, const char *path, Error *error) {
  *library = (Liberty){0};
  char *text = read_text(path, error);
  if (!text) return false;
  Parser parser = {path, text, skip_bom(text), error};
  bool ok = parse_statement(&parser, library, 0);
  if (ok && (library->form != LIBERTY_GROUP || !liberty_is(library, "library")))
    ok = fail(error, "%s is not a Liberty file: it does not begin with a library group", path);
  take(&parser, ';');
  if (ok && peek(&parser)) ok = expected(&parser, "one library in a file");
  free(text);
  return ok;
}

static void write_value(const char *value, bool may_be_bare, FILE *stream) {
  static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  char *end;
  (void)strtod(value, &end);
  bool is_word = !value[strspn(value, word)] && !strchr("0123456789", *value);
  fprintf(stream, may_be_bare && *value && (is_word || !*end) ? "%s" : "\"%s\"", value);
}

/* Tools want tables and functions in quotes, even one of a single number or name. */
void liberty_write(const Liberty *statement, FILE *stream) {
  bool is_simple = statement->form == LIBERTY_SIMPLE;
  bool is_quoted = has_prefix(statement->name, "index_") || liberty_is(statement, "values") ||
                   liberty_is(statement, "function") || liberty_is(statement, "related_pin");
  fprintf(stream, is_simple ? "%s : " : "%s (", statement->name);
  for (size_t i = 0; i < arrlenu(statement->values); i++) {
    if (i) fputs(", ", stream);
    write_value(statement->values[i], !is_quoted, stream);
  }
  fputs(is_simple ? ";\n" : statement->form == LIBERTY_COMPLEX ? ");\n" : ") {\n", stream);
  FOR_EACH_STATEMENT(child, statement) liberty_write(child, stream);
  if (statement->form == LIBERTY_GROUP) fputs("}\n", stream);
}

void liberty_free(Liberty *statement) {
  FOR_EACH_STATEMENT(child, statement) liberty_free(child);
  arrfree(statement->children);
  strings_free(statement->values);
  free(statement->name);
  *statement = (Liberty){0};
}

bool liberty_is(const Liberty *statement, const char *name) {
  return !strcmp(statement->name, name);
}

const char *liberty_title(const Liberty *statement) {
  return statement->values ? statement->values[0] : "";
}

Liberty *liberty_find(const Liberty *group, const char *name) {
  FOR_EACH_STATEMENT(child, group) {
    if (liberty_is(child, name)) return child;
  }
  return NULL;
}

const char *liberty_text(const Liberty *group, const char *name) {
  const Liberty *statement = liberty_find(group, name);
  return statement ? liberty_title(statement) : NULL;
}

double liberty_number(const Liberty *group, const char *name, double otherwise) {
  const char *text = liberty_text(group, name);
  return text ? strtod(text, NULL) : otherwise;
}
