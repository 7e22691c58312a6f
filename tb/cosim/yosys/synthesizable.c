#include "tb/cosim/yosys/synthesizable.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

/* A name, a comment, a string, a run of spaces or one other character. */
typedef struct {
  const char *start, *end;
} Token;

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static Token token_at(const char *start) {
  const char *end = start + (*start != '\0');
  if (has_prefix(start, "//")) {
    end = strchrnul(start, '\n');
  } else if (has_prefix(start, "/*") && strstr(start + 2, "*/")) {
    end = strstr(start + 2, "*/") + 2;
  } else if (*start == '"') {
    while (*end && *end != '"' && *end != '\n') end += 1 + (*end == '\\' && end[1]);
    end += *end == '"';
  } else if (is_name_character(*start) || *start == '`') {
    while (is_name_character(*end)) end++;
  } else if (*start == '\\') {
    while (*end && !isspace((unsigned char)*end)) end++;
  }
  return (Token){start, end};
}

/* A lone backslash continues a macro. */
static bool is_gap(Token token) {
  return isspace((unsigned char)*token.start) || has_prefix(token.start, "//") ||
         has_prefix(token.start, "/*") || (*token.start == '\\' && token.end == token.start + 1);
}

static Token next(Token token) {
  do token = token_at(token.end);
  while (is_gap(token));
  return token;
}

static bool is(Token token, const char *pattern) {
  char name[32];
  size_t length = (size_t)(token.end - token.start);
  if (!length || length >= sizeof name) return false;
  *(char *)mempcpy(name, token.start, length) = '\0';
  return !fnmatch(pattern, name, FNM_EXTMATCH);
}

/* The end of the arguments after `name`; its own if it has none, or they are never closed. */
static const char *end_of_call(Token name) {
  Token token = next(name);
  for (int depth = *token.start == '('; depth && *token.start;) {
    token = next(token);
    depth += (*token.start == '(') - (*token.start == ')');
    if (!depth) return token.end;
  }
  return name.end;
}

/* With its closing label; or NULL. */
static const char *end_of_declaration(Token keyword) {
  const char *closing = *keyword.start == 's' ? "endsequence" : "endproperty";
  Token token = keyword;
  while (*token.start && !is(token, closing)) token = next(token);
  if (!*token.start) return NULL;
  return *next(token).start == ':' ? next(next(token)).end : token.end;
}

static void blank(FILE *out, const char *from, const char *to) {
  for (; from < to; from++) {
    bool continues = *from == '\\' && (from[1] == '\n' || from[1] == '\r');
    fputc(continues || *from == '\n' || *from == '\r' ? *from : ' ', out);
  }
}

static const char *replace(FILE *out, const char *from, const char *to, const char *text) {
  fputs(text, out);
  blank(out, from, to);
  return to;
}

/* Writes what stands for the token, and returns where to go on; or NULL if it stays. */
static const char *rewrite(FILE *out, Token token, Token before, bool keep_assertions) {
  static const char output[] =
      "$@(?(f)@(display|write|strobe|monitor)?([bho])|fclose|fflush|dump*|timeformat|"
      "printtimescale|info|warning|finish|assert@(on|off|kill))";
  if (*token.start == '$') {
    if (is(token, output) || (!keep_assertions && is(token, "$@(error|fatal|stop)")))
      return replace(out, token.start, end_of_call(token),
                     is(before, "@(final|always*)") ? "begin end" : "");
    if (is(token, "$@(isunknown|@(test|value)$plusargs)"))
      return replace(out, token.start, end_of_call(token), "1'b0");
    if (is(token, "$?(s|real)time")) return replace(out, token.start, end_of_call(token), "0");
    if (!is(token, "$onehot?(0)")) return NULL;
    const char *end = end_of_call(token);
    fprintf(out, "($countones%.*s %s 1)", (int)(end - token.end), token.end,
            token.end[-1] == '0' ? "<=" : "==");
    return end;
  }
  if (is(token, "repeat")) {
    const char *end = end_of_call(token);
    fprintf(out, "for (int repeats$ = 0; repeats$ < %.*s; repeats$++)", (int)(end - token.end),
            token.end);
    return end;
  }
  if (!keep_assertions && is(token, "bind")) {
    Token last = token;
    while (*last.start && *last.start != ';') last = next(last);
    return replace(out, token.start, last.end, "");
  }
  if (keep_assertions || !is(token, "@(sequence|property)")) return NULL;
  if (is(before, "@(assert|assume|cover|restrict)"))
    return *next(token).start == '('
               ? replace(out, token.start, end_of_call(token), "property (@(posedge 1'b0) 1'b1)")
               : NULL;
  const char *end = end_of_declaration(token);
  return end ? replace(out, token.start, end, "") : NULL;
}

char *synthesizable(const char *verilog, bool keep_assertions) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  for (Token token = token_at(verilog), before = {verilog, verilog}; *token.start;) {
    const char *end = rewrite(out, token, before, keep_assertions);
    if (!end) fwrite(token.start, 1, (size_t)(token.end - token.start), out);
    if (!is_gap(token)) before = token;
    token = token_at(end ? end : token.end);
  }
  fclose(out);
  return text;
}
