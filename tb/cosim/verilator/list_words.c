#include "tb/cosim/verilator/list_words.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

enum { LIST_LIMIT = 1 << 20 };

typedef struct {
  const char *path, *at;
  unsigned line;
  Error *error;
} Scanner;

static bool is_space(char c) { return isspace((unsigned char)c); }

static bool ends_line(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

static bool is_continuation(const char *at) {
  return *at == '\\' && (!at[1] || at[1] == '\r' || at[1] == '\n');
}

static void skip_to(Scanner *scanner, const char *end) {
  for (; scanner->at < end; scanner->at++) scanner->line += ends_line(scanner->at);
}

static bool skip_blanks(Scanner *scanner) {
  for (const char *at; *(at = scanner->at);) {
    const char *end = at + 1;
    if (*at == '#' || has_prefix(at, "//")) {
      end = at + strcspn(at, "\r\n");
    } else if (has_prefix(at, "/*")) {
      if (!(end = strstr(at + 2, "*/")))
        return fail(scanner->error, "%s:%u: this comment has no end", scanner->path, scanner->line);
      end += 2;
    } else if (!is_space(*at) && !is_continuation(at)) {
      break;
    }
    skip_to(scanner, end);
  }
  return true;
}

static bool copy_variable(Scanner *scanner, FILE *word) {
  const char *start = scanner->at + 1, *end;
  int closing = *start == '{' ? '}' : *start == '(' ? ')' : '\0';
  start += closing != '\0';
  for (end = start; isalnum((unsigned char)*end) || *end == '_';) end++;
  if (end == start || (closing && *end != closing)) return fputc(*scanner->at++, word), true;
  char *name = xstrndup(start, (size_t)(end - start));
  const char *value = getenv(name);
  if (value)
    fputs(value, word);
  else
    fail(scanner->error, "%s:%u: the environment has no variable %s", scanner->path, scanner->line,
         name);
  free(name);
  scanner->at = end + (closing != '\0');
  return value;
}

/* A macro's value is Verilog, whose quotes and backslashes are its own. An apostrophe quotes only
 * at the start of a word, since numbers and people's names have one. */
static bool copy_word(Scanner *scanner, FILE *word) {
  bool is_macro = has_prefix(scanner->at, "+define+") || has_prefix(scanner->at, "-D");
  int quote = *scanner->at == '\'' ? *scanner->at++ : '\0';
  for (const char *at; *(at = scanner->at) && *at != '\r' && *at != '\n';) {
    if (!quote && (is_space(*at) || is_continuation(at))) break;
    if (*at == '$' && quote != '\'') {
      if (!copy_variable(scanner, word)) return false;
      continue;
    }
    scanner->at++;
    if (quote ? *at == quote : *at == '"') {
      quote = quote ? '\0' : '"';
      if (is_macro) fputc('"', word);
    } else if (*at == '\\' && at[1] && strchr(" \"'", at[1])) {
      fputc(*scanner->at++, word);
    } else {
      fputc(*at == '\\' && !is_macro ? '/' : *at, word);
    }
  }
  return !quote ||
         fail(scanner->error, "%s:%u: this quote has no end", scanner->path, scanner->line);
}

bool list_words_read(ListWord **words, const char *path, Error *error) {
  size_t size;
  char *text = file_read(path, LIST_LIMIT, &size, error);
  if (!text) return false;
  Scanner scanner = {path, skip_bom(text), 1, error};
  bool ok = strlen(text) == size ||
            fail(error, "%s is not plain text; save it as UTF-8 rather than UTF-16", path);
  while (ok && (ok = skip_blanks(&scanner)) && *scanner.at) {
    ListWord word = {.line = scanner.line};
    FILE *stream = open_memstream(&word.text, &size);
    ok = copy_word(&scanner, stream);
    fclose(stream);
    arrput(*words, word);
  }
  free(text);
  return ok;
}

void list_words_free(ListWord *words) {
  for (size_t i = 0; i < arrlenu(words); i++) free(words[i].text);
  arrfree(words);
}
