#include "base/words.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/ini.h"

#define BLANKS " \t"

static bool parts_words(const char *at, WordRules rules) {
  return strchr(BLANKS, *at) || (*at == ',' && rules == WORDS_OF_VALUES) ||
         (*at == ',' && rules == WORDS_OF_LISTS && strchr(BLANKS, at[1]));
}

/* 16,384 may be one number or two. Powers of two, as in 64,128,256, are taken for a list. */
static bool may_be_one_number(const char *text, size_t length) {
  size_t first = strspn(text, "0123456789");
  if (first < 1 || first > 3 || first == length) return false;
  for (size_t at = first; at < length; at += 4)
    if (text[at] != ',' || strspn(text + at + 1, "0123456789") != 3) return false;
  for (size_t at = 0; at < length; at += strcspn(text + at, "," BLANKS) + 1) {
    unsigned long number = strtoul(text + at, NULL, 10);
    if (text[at] == '0' || number & (number - 1)) return true;
  }
  return false;
}

/* `at` follows a blank. */
static bool check_start(const char *at, WordRules rules, Error *error) {
  int length = (int)strcspn(at, BLANKS);
  if (has_prefix(at, "“") || has_prefix(at, "‘"))
    return fail(error, "%.*s has a curly quote; use \" or '", length, at);
  if (rules == WORDS_OF_COMMAND && (strchr("<>|&", *at) || !strncmp(at, "2>", 2)))
    return fail(error, "no shell runs here: put '%.*s' in a script, or quote it as an argument",
                length, at);
  if (rules == WORDS_OF_VALUES && may_be_one_number(at, (size_t)(length - (at[length - 1] == ','))))
    return fail(error, "%.*s may be one number or several: leave out the commas, or use spaces",
                length, at);
  return true;
}

static void add_quoted(char **word, const char *opening, const char *closing) {
  for (const char *at = opening + 1; at < closing; at++) {
    if (*opening == '"' && *at == '\\' && strchr("\"\\$`", at[1])) at++;
    arrput(*word, *at);
  }
}

/* Returns where the word ends, or NULL. */
static const char *read_word(const char *text, const char *at, WordRules rules, char **word,
                             Error *error) {
  for (const char *closing; !parts_words(at, rules); at++) {
    if (ini_opens_quote(text, at, &closing)) {
      if (!closing) return fail(error, "the quote in %s is not closed", at), NULL;
      add_quoted(word, at, closing);
      at = closing;
      continue;
    }
    if (*at == '\\') at++;
    if (!*at) return fail(error, "a line cannot go on after a backslash"), NULL;
    arrput(*word, *at);
  }
  return at;
}

bool words_split(const char *text, WordRules rules, char ***words, Error *error) {
  for (const char *at = text; *at;) {
    if (parts_words(at, rules)) {
      at++;
      continue;
    }
    if ((at == text || strchr(BLANKS, at[-1])) && !check_start(at, rules, error)) return false;
    char *word = NULL;
    at = read_word(text, at, rules, &word, error);
    arrput(word, '\0');
    arrput(*words, xstrdup(word));
    arrfree(word);
    if (!at) return false;
  }
  return true;
}

void words_append(char **text, const char *separator, const char *word) {
  char *longer = xasprintf("%s%s%s", *text, **text ? separator : "", word);
  free(*text);
  *text = longer;
}
