#include "base/ini.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

typedef struct {
  const char *at, *end;
  int line;
  bool failed; /* at `line`, with the cause in `error` */
  IniVisitor *visit;
  void *context;
  Error *error;
  char *section; /* whole, or NULL: inih keeps only 49 bytes of it */
} Reader;

/* Text pasted from a web page has no-break spaces, which nobody can see. */
static void plain_spaces(char *line) {
  for (char *at = line; (at = strstr(at, "\xc2\xa0"));) at[0] = at[1] = ' ';
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static const char *next_quote(const char *opening) {
  for (const char *at = opening + 1; *at; at++) {
    if (*at == *opening) return at;
    if (*opening == '"' && *at == '\\' && at[1]) at++;
  }
  return NULL;
}

bool ini_opens_quote(const char *text, const char *at, const char **closing) {
  if (*at != '"' && *at != '\'') return false;
  *closing = next_quote(at);
  bool is_in_word = at > text && (isalnum((unsigned char)at[-1]) || at[-1] & 0x80);
  if (*at == '"' || !is_in_word) return true;
  return *closing && !is_blank((*closing)[-1]) && (!(*closing)[1] || is_blank((*closing)[1]));
}

/* The next character that is neither quoted nor escaped. */
static char *step(char *line, char *at) {
  const char *closing;
  if (ini_opens_quote(line, at, &closing) && closing) return at + (closing - at) + 1;
  return at + (*at == '\\' && at[1] ? 2 : 1);
}

static void cut_comment(char *line) {
  for (char *at = line; *at; at = step(line, at))
    if ((*at == ';' || *at == '#') && (at == line || is_blank(at[-1]))) {
      *at = '\0';
      return;
    }
}

/* inih splits at the first '=' or ':'. Those of a key pass through it as control characters. */
static const char separators[] = "=:", stand_ins[] = "\1\2";

static void translate(char *text, const char *end, const char *from, const char *to) {
  for (; text < end; text++)
    if (strchr(from, *text)) *text = to[strchr(from, *text) - from];
}

static void protect_key(char *line) {
  for (char *at = line; *at; at = step(line, at))
    if (*at == '=' && at > line && is_blank(at[-1]) && (!at[1] || is_blank(at[1]))) {
      translate(line, at, separators, stand_ins);
      return;
    }
}

/* inih would pass over what follows a section's name. */
static bool check_section(const char *line, Error *error) {
  const char *end = strchr(line, ']'), *rest = end ? end + 1 + strspn(end + 1, " \t") : "";
  return !*rest || strchr(";#", *rest) || fail(error, "'%s' needs a line of its own", rest);
}

/* Hands inih one line at a time, so that the number of the line is known. */
static char *next_line(char *line, int capacity, void *stream) {
  Reader *reader = stream;
  if (reader->failed || reader->at == reader->end) return NULL;
  const char *start = reader->at, *stop = start;
  while (stop < reader->end && *stop != '\n' && *stop != '\r') stop++;
  bool crlf = reader->end - stop > 1 && stop[0] == '\r' && stop[1] == '\n';
  reader->at = stop + (stop < reader->end) + crlf;
  reader->line++;
  if (stop - start >= capacity) {
    reader->failed = !fail(reader->error, "the line is longer than %d bytes", INI_LINE_LIMIT);
    return NULL;
  }
  memcpy(line, start, (size_t)(stop - start));
  line[stop - start] = '\0';
  plain_spaces(line);
  cut_comment(line);
  const char *first = line + strspn(line, " \t");
  if (*first == '[') {
    reader->failed = !check_section(line, reader->error);
    free(reader->section);
    reader->section = xstrndup(first + 1, strcspn(first + 1, "]"));
  } else {
    protect_key(line);
  }
  return reader->failed ? NULL : line;
}

static int take_entry(void *user, const char *section, const char *key, const char *value) {
  Reader *reader = user;
  if (reader->section) section = reader->section;
  section += strspn(section, " \t");
  size_t length = strlen(section);
  while (length && isspace((unsigned char)section[length - 1])) length--;
  char *trimmed = xstrndup(section, length);
  char *whole_key = xstrdup(key);
  translate(whole_key, whole_key + strlen(key), stand_ins, separators);
  IniEntry entry = {trimmed, whole_key, value, reader->line};
  reader->failed = !reader->visit(reader->context, &entry, reader->error);
  free(whole_key);
  free(trimmed);
  return !reader->failed;
}

bool ini_read_text(const char *name, const char *text, size_t size, IniVisitor *visit,
                   void *context, Error *error) {
  if (memchr(text, '\0', size))
    return fail(error, "%s is not UTF-8 text (if it is UTF-16, save it as UTF-8)", name);
  /* Debian's inih takes its settings in variables. */
  ini_allow_multiline = false;
  ini_allow_inline_comments = false;
  ini_stop_on_first_error = true;
  ini_max_line = INI_LINE_LIMIT + 1;
  Reader reader = {
      size < 3 ? text : skip_bom(text), text + size, 0, false, visit, context, error, NULL};
  int bad_line = ini_parse_stream(next_line, &reader, take_entry, &reader);
  free(reader.section);
  if (reader.failed) return fail(error, "%s:%d: %s", name, reader.line, error->message);
  if (bad_line) return fail(error, "%s:%d: expected '[section]' or 'key = value'", name, bad_line);
  return true;
}

bool ini_read_file(const char *path, IniVisitor *visit, void *context, Error *error) {
  size_t size;
  char *text = file_read(path, INI_FILE_LIMIT, &size, error);
  bool ok = text && ini_read_text(path, text, size, visit, context, error);
  free(text);
  return ok;
}
