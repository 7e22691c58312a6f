#include "tb/formal/assertions/spans.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"

Token *verilog_tokens(const char *text) {
  Token *tokens = NULL, token = {.end = text};
  const char *file = "\"";
  unsigned line = 1;
  do {
    token = token_at(token.end);
    for (; text < token.start; text++) line += *text == '\n';
    if (token_among(&token, "`line")) {
      Token number = token_at(token.end), name = token_at(number.end);
      line = (unsigned)strtoul(number.start, NULL, 10) - 1;
      if (name.kind == TOKEN_STRING) file = name.start + 1;
      token.end = strchrnul(token.end, '\n');
    } else {
      arrput(tokens, ((Token){token.kind, token.start, token.end, file, line}));
    }
  } while (token.kind != TOKEN_END);
  return tokens;
}

bool token_names(const Token *token) {
  return token->kind != TOKEN_END &&
         (isalpha((unsigned char)*token->start) || strchr("_\\", *token->start));
}

const Token *token_skip(const Token *token) {
  for (int depth = 0; token->kind != TOKEN_END;) {
    depth += token_among(token, "( [ { '{") - token_among(token, ") ] }");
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
  for (const Token *token = span.at; token < span.end && token->kind != TOKEN_END;
       token = token_skip(token))
    if (token_among(token, words)) return token;
  return NULL;
}
