#include "tb/signoff/visible.h"

#include "base/alloc.h"
#include "base/file.h"

typedef struct {
  bool shown, settled; /* this branch is read; no later one is */
} Conditional;

typedef struct {
  Token *defined;
  Conditional *open;
} Preprocessor;

static bool is_defined(const Preprocessor *state, const Token *name) {
  for (size_t i = 0; i < arrlenu(state->defined); i++)
    if (tokens_match(&state->defined[i], name)) return true;
  return false;
}

static bool is_shown(const Preprocessor *state) {
  return !arrlenu(state->open) || arrlast(state->open).shown;
}

static void take_branch(Preprocessor *state, Token *directive) {
  if (!arrlenu(state->open)) return;
  Conditional *branch = &arrlast(state->open);
  bool holds = true;
  if (!token_among(directive, "`else")) {
    Token name = token_at(directive->end);
    branch->settled |= token_among(&name, "SYNTHESIS FORMAL VERILATOR verilator YOSYS");
    holds = is_defined(state, &name) != token_among(directive, "`ifndef");
    directive->end = name.end;
  }
  branch->shown = holds && !branch->settled;
  branch->settled |= holds;
}

/* A backslash carries a line on. */
static const char *line_end(const char *at) {
  for (; *at && *at != '\n'; at++)
    if (*at == '\\' && at[1]) at += has_prefix(at + 1, "\r\n") ? 2 : 1;
  return at;
}

/* Returns false for the use of a macro. */
static bool obey(Preprocessor *state, Token *token) {
  if (token_among(token, "`ifdef `ifndef")) {
    Conditional inner = {.settled = !is_shown(state)};
    arrput(state->open, inner);
  }
  if (token_among(token, "`define") && is_shown(state))
    arrput(state->defined, token_at(token->end));
  if (token_among(token, "`ifdef `ifndef `elsif `else"))
    take_branch(state, token);
  else if (token_among(token, "`endif") && arrlenu(state->open))
    arrsetlen(state->open, arrlenu(state->open) - 1);
  else if (token_among(token, "`include `undef `default_nettype"))
    token->end = token_at(token->end).end;
  else if (token_among(token, "`define `timescale `line `pragma"))
    token->end = line_end(token->end);
  else
    return false;
  return true;
}

Token *visible_tokens(const char *text, char *const *defines) {
  Preprocessor state = {0};
  for (size_t i = 0; i < arrlenu(defines); i++) arrput(state.defined, token_at(defines[i]));
  Token *tokens = NULL, token = {.end = skip_bom(text)};
  do {
    token = token_at(token.end);
    if (*token.start == '`' && obey(&state, &token)) token.kind = TOKEN_DIRECTIVE;
    if (is_shown(&state) || token.kind == TOKEN_END) arrput(tokens, token);
  } while (token.kind != TOKEN_END);
  arrfree(state.defined);
  arrfree(state.open);
  return tokens;
}
