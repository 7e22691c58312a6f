#include "tb/formal/assertions/tokens.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$'; }

static size_t token_length(const char *text) {
  static const char *const operators[] = {"|->", "|=>", "#-#", "#=#", "##", "::"};
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (has_prefix(text, operators[i])) return strlen(operators[i]);
  size_t length = 1;
  if (*text == '\\') return strcspn(text, " \t\r\n");
  if (*text == '"') {
    while (text[length] && text[length] != '"')
      length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] != '\0');
  }
  while ((is_word_character(*text) || *text == '`') && is_word_character(text[length])) length++;
  return length;
}

static size_t blank_length(const char *text) {
  const char *end = has_prefix(text, "/*") ? strstr(text + 2, "*/") : NULL;
  if (end) return (size_t)(end + 2 - text);
  if (has_prefix(text, "//") || has_prefix(text, "`line ")) return strcspn(text, "\n");
  return isspace((unsigned char)*text) != 0;
}

Token *verilog_tokens(const char *text) {
  Token *tokens = NULL, token = {.file = "\"", .line = 1};
  while (*text) {
    size_t blank = blank_length(text), length = blank ? blank : token_length(text);
    const char *quote = has_prefix(text, "`line ") ? memchr(text, '"', length) : NULL;
    if (quote) {
      token.line = (unsigned)strtoul(text + strlen("`line "), NULL, 10) - 1;
      token.file = quote + 1;
    }
    token.text = text;
    token.length = (int)length;
    if (!blank) arrput(tokens, token);
    for (; length; length--) token.line += *text++ == '\n';
  }
  arrput(tokens, ((Token){text, 0, token.file, token.line}));
  return tokens;
}

bool token_in(const Token *token, const char *words) {
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    if (length == (size_t)token->length && !memcmp(words, token->text, length)) return true;
  }
  return false;
}

bool token_names(const Token *token) {
  return token->length && (isalpha((unsigned char)*token->text) || strchr("_\\", *token->text));
}

bool tokens_match(const Token *a, const Token *b) {
  return a->length == b->length && !memcmp(a->text, b->text, (size_t)a->length);
}

const Token *token_skip(const Token *token) {
  for (int depth = 0; token->length;) {
    depth += token_in(token, "( [ {") - token_in(token, ") ] }");
    token++;
    if (depth <= 0) break;
  }
  return token;
}

Span token_inside(const Token *bracket) {
  const Token *after = token_skip(bracket);
  return after > bracket + 1 ? (Span){bracket + 1, after - 1} : (Span){bracket, bracket};
}

const Token *span_find(Span span, const char *words) {
  for (const Token *token = span.at; token < span.end && token->length; token = token_skip(token))
    if (token_in(token, words)) return token;
  return NULL;
}
