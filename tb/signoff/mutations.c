/* This reads only as much of the grammar as it takes to find the sites, and passes over the rest.
 * A mutation that does not compile is weeded out by the compiler. */
#include "tb/signoff/mutations.h"

#include <stdint.h>
#include <string.h>

#include "base/alloc.h"
#include "tb/signoff/visible.h"

#define OPENERS "( [ { '{"
#define CLOSERS ") ] }"

enum { DEEPEST_STATEMENT = 1000 };

typedef struct {
  const char *text;
  const Token *at;
  unsigned depth;
  SiteKind site_kind;
  Span site;
  Mutation *found;
} Finder;

/* ---- Moving over tokens ---- */

/* After this token, or after the whole group that it opens. */
static const Token *after(const Token *token) {
  for (int depth = 0; token->kind != TOKEN_END;) {
    depth += token_among(token, OPENERS) - token_among(token, CLOSERS);
    token++;
    if (depth <= 0) break;
  }
  return token;
}

/* The first of `stops` outside brackets, or the end of the enclosing group. */
static const Token *find(const Token *token, const char *stops) {
  while (token->kind != TOKEN_END && !token_among(token, stops) && !token_among(token, CLOSERS))
    token = after(token);
  return token;
}

static void skip_past(Finder *finder, const char *stops) {
  finder->at = after(find(finder->at, stops));
}

static bool take(Finder *finder, const char *choices) {
  if (!token_among(finder->at, choices)) return false;
  finder->at++;
  return true;
}

/* ---- Expressions: the tokens from `first` up to `end` ---- */

static int binding(const Token *token) {
  static const char *const loosest_first[] = {", ? :",
                                              "||",
                                              "&&",
                                              "|",
                                              "^ ~^ ^~",
                                              "&",
                                              "== != === !== ==? !=?",
                                              "< <= > >= inside",
                                              "<< >> <<< >>>",
                                              "+ -",
                                              "* / %",
                                              "**"};
  for (int i = 0; i < (int)COUNT_OF(loosest_first); i++)
    if (token_among(token, loosest_first[i])) return i;
  return -1;
}

static bool is_binary(const Token *first, const Token *token) {
  return token > first && binding(token) >= 0 &&
         (token[-1].kind != TOKEN_SYMBOL || token_among(token - 1, CLOSERS));
}

static Span span_of(const Finder *finder, const char *start, const char *end) {
  return (Span){(size_t)(start - finder->text), (size_t)(end - finder->text)};
}

static void add(Finder *finder, const char *start, const char *end, const char *replacement,
                const char *what) {
  arrput(finder->found, ((Mutation){span_of(finder, start, end), xstrdup(replacement), what,
                                    finder->site_kind, finder->site}));
}

static void force(Finder *finder, const Token *first, const Token *end) {
  add(finder, first->start, end[-1].end, "1'b0", "a condition never holds");
  add(finder, first->start, end[-1].end, "1'b1", "a condition always holds");
}

static void swap_operator(Finder *finder, const Token *token) {
  static const char *const swaps[][2] = {
      {"&", "|"},   {"|", "&"},  {"^", "|"},  {"&&", "||"}, {"||", "&&"}, {"~&", "~|"},
      {"~|", "~&"}, {"+", "-"},  {"-", "+"},  {"==", "!="}, {"!=", "=="}, {"<", "<="},
      {"<=", "<"},  {">", ">="}, {">=", ">"}, {"<<", ">>"}, {">>", "<<"}};
  for (size_t i = 0; i < COUNT_OF(swaps); i++)
    if (token_among(token, swaps[i][0]))
      add(finder, token->start, token->end, swaps[i][1], "an operator is changed");
}

/* Its lowest bit is inverted, in whatever base it is written. */
static void change_number(Finder *finder, const Token *token) {
  static const char digits[] = "0123456789abcdefABCDEF", changed[] = "1032547698badcfeBADCFE";
  const char *digit = strchr(digits, token->end[-1]);
  if (digit)
    add(finder, token->end - 1, token->end, (char[]){changed[digit - digits], 0},
        "a constant is changed");
}

/* The first operator at this depth that binds no tighter than `level`, or `end`. */
static const Token *operand_end(const Token *first, const Token *end, int level) {
  const Token *token = first;
  while (token < end && !(is_binary(first, token) && binding(token) <= level)) token = after(token);
  return MIN(token, end);
}

/* `term` starts the operand on the left, and `leads` says that no like operator is before that. */
static void mutate_operator(Finder *finder, const Token *term, const Token *token, const Token *end,
                            bool leads) {
  swap_operator(finder, token);
  if (token_among(token, "?")) force(finder, term, token);
  if (!token_among(token, "& | ^ && || + -")) return;
  add(finder, token[-1].end, operand_end(token + 1, end, binding(token))[-1].end, "",
      "a term is dropped");
  if (leads && !token_among(token, "-"))
    add(finder, term->start, token[1].start, "", "a term is dropped");
}

static void mutate_operator_in(Finder *finder, const Token *first, const Token *token,
                               const Token *end) {
  const Token *term = first;
  int level = binding(token);
  for (const Token *stop; (stop = operand_end(term, token, level)) < token;) term = stop + 1;
  mutate_operator(finder, term, token, end, term == first || binding(term - 1) < level);
}

/* A replication's count, a cast's width or an index must stay as it is. */
static bool must_stay(const Token *first, const Token *token) {
  return token_among(token, "[") || token_among(after(token), "'") ||
         (token > first && token_among(token - 1, "$bits $clog2 $size inside"));
}

static void mutate_expression(Finder *finder, const Token *first, const Token *end) {
  if (++finder->depth > DEEPEST_STATEMENT) end = first;
  for (const Token *token = first; token < end; token = after(token)) {
    if (must_stay(first, token)) continue;
    if (token_among(token, OPENERS)) {
      const Token *inner = token + 1, *repeated = find(inner, "{ ,");
      bool repeats = token_among(token, "{") && repeated > inner && token_among(repeated, "{") &&
                     (repeated[-1].kind != TOKEN_SYMBOL || token_among(repeated - 1, ") << >>"));
      mutate_expression(finder, repeats ? repeated : inner, after(token) - 1);
    } else if (token->kind == TOKEN_NUMBER) {
      change_number(finder, token);
    } else if (is_binary(first, token)) {
      mutate_operator_in(finder, first, token, end);
    } else if (token_among(token, "~ ! -")) {
      add(finder, token->start, token->end, "", "a negation is dropped");
    } else if (token_among(token, "& | ~& ~|")) {
      swap_operator(finder, token);
    }
  }
  finder->depth--;
}

/* ---- Sites ---- */

/* A pattern or a stream cannot stand in an arm of ?:. */
static bool open_site(Finder *finder, SiteKind kind, const Token *first, const Token *end) {
  if (first >= end || end->kind == TOKEN_END) return false;
  for (const Token *token = first; token < end; token++) {
    bool needs_context =
        token_among(token, "'{") || (token_among(token, "{") && token_among(token + 1, "<< >>"));
    if (token->kind == TOKEN_DIRECTIVE || (needs_context && kind != SITE_STATEMENT)) return false;
  }
  finder->site_kind = kind;
  finder->site = span_of(finder, first->start, end[-1].end);
  return true;
}

static void invert(Finder *finder, const Token *first, const Token *end) {
  char *inverse = xasprintf(after(first) == end ? "~%.*s" : "~(%.*s)",
                            (int)(end[-1].end - first->start), first->start);
  add(finder, first->start, end[-1].end, inverse, "a value is inverted");
  free(inverse);
}

/* A value with nothing else to change is inverted. */
static void mutate_value(Finder *finder, const Token *first, const Token *end) {
  size_t before = arrlenu(finder->found);
  mutate_expression(finder, first, end);
  if (arrlenu(finder->found) == before && first < end) invert(finder, first, end);
}

/* `a = x, b = y;` after `assign`, or in a declaration. */
static void read_assignments(Finder *finder) {
  while (token_among(finder->at = find(finder->at, "= ;"), "=")) {
    const Token *first = finder->at + 1;
    finder->at = find(first, ", ;");
    if (open_site(finder, SITE_VALUE, first, finder->at)) mutate_value(finder, first, finder->at);
  }
  take(finder, ";");
}

/* One that assigns or returns. */
static void read_simple_statement(Finder *finder) {
  const Token *first = finder->at, *sign = find(first, "return = <= += -= &= |= ^= ;");
  const Token *end = find(sign, ";");
  bool declares = false;
  for (const Token *token = first; token < sign; token = after(token))
    declares |= token > first && token->kind == TOKEN_WORD && !token_among(token - 1, ". ::");
  if (declares) return read_assignments(finder);
  finder->at = after(end);
  if (sign == end || !open_site(finder, SITE_STATEMENT, first, finder->at)) return;
  if (!token_among(sign, "<=")) return mutate_value(finder, sign + 1, end);
  add(finder, first->start, end->end, ";", "an assignment is dropped");
  mutate_expression(finder, sign + 1 + (token_among(sign + 1, "#") ? 2 : 0), end);
}

static void read_statement(Finder *finder);

static void read_statements_until(Finder *finder, const char *stop) {
  while (finder->at->kind != TOKEN_END && !token_among(finder->at, "endmodule") &&
         !take(finder, stop))
    read_statement(finder);
  if (take(finder, ":")) finder->at = after(finder->at);
}

static void read_if(Finder *finder) {
  const Token *first = finder->at + (finder->at->kind != TOKEN_END);
  finder->at = after(finder->at);
  if (open_site(finder, SITE_CONDITION, first, finder->at - 1)) {
    force(finder, first, finder->at - 1);
    mutate_expression(finder, first, finder->at - 1);
  }
  read_statement(finder);
  if (take(finder, "else")) read_statement(finder);
}

static void read_case(Finder *finder) {
  finder->at = after(finder->at);
  while (finder->at->kind != TOKEN_END && !take(finder, "endcase")) {
    if (take(finder, "default"))
      take(finder, ":");
    else
      skip_past(finder, ":");
    read_statement(finder);
  }
}

/* Reads a statement that is no hardware, and keeps nothing of it. */
static void pass_statement(Finder *finder) {
  size_t before = arrlenu(finder->found);
  read_statement(finder);
  while (arrlenu(finder->found) > before) free(arrpop(finder->found).replacement);
}

static void pass_assertion(Finder *finder) {
  finder->at = after(find(finder->at, "( ;"));
  if (token_among(finder->at - 1, ";")) return;
  if (!token_among(finder->at, "else")) pass_statement(finder);
  if (take(finder, "else")) pass_statement(finder);
}

static void read_statement(Finder *finder) {
  while (finder->at->kind == TOKEN_DIRECTIVE || token_among(finder->at, "unique unique0 priority"))
    finder->at++;
  const Token *first = finder->at;
  if (first->kind == TOKEN_END) return;
  finder->depth++;
  if (finder->depth > DEEPEST_STATEMENT ||
      token_among(first, "parameter localparam typedef static")) {
    skip_past(finder, ";");
  } else if (take(finder, "begin")) {
    if (take(finder, ":")) finder->at = after(finder->at);
    read_statements_until(finder, "end");
  } else if (take(finder, "if")) {
    read_if(finder);
  } else if (take(finder, "case casez casex")) {
    read_case(finder);
  } else if (take(finder, "for foreach while repeat @ #") || token_among(first + 1, ":")) {
    finder->at = finder->at == first ? first + 2 : after(finder->at);
    read_statement(finder);
  } else if (take(finder, "assert assume cover")) {
    pass_assertion(finder);
  } else if (*first->start == '`') {
    finder->at = token_among(first + 1, "(") ? after(first + 1) : first + 1;
  } else {
    read_simple_statement(finder);
  }
  finder->depth--;
}

/* `.name(expression)`. An output has no operator or number to change. */
static void read_connection(Finder *finder) {
  const Token *first = finder->at + 3;
  finder->at = after(finder->at + 2);
  if (open_site(finder, SITE_VALUE, first, finder->at - 1))
    mutate_expression(finder, first, finder->at - 1);
}

/* What stands in a module or a package. Generate blocks need no care: they only hold more. */
static void read_item(Finder *finder) {
  const Token *first = finder->at;
  if (take(finder, "always always_comb always_ff always_latch")) {
    read_statement(finder);
  } else if (take(finder, "assign wire")) {
    read_assignments(finder);
  } else if (take(finder, "function task")) {
    skip_past(finder, ";");
    read_statements_until(finder, "endfunction endtask");
  } else if (take(finder, "initial final")) {
    pass_statement(finder);
  } else if (take(finder, "assert assume cover")) {
    pass_assertion(finder);
  } else if (take(finder, "property sequence class")) {
    skip_past(finder, "endproperty endsequence endclass");
  } else if (take(finder, "import export modport bind parameter localparam")) {
    skip_past(finder, ";");
  } else if (take(finder, "module interface")) {
    skip_past(finder, "; (");
  } else if ((token_among(first, "#") || *first->start == '`') && token_among(first + 1, "(")) {
    finder->at = after(first + 1);
  } else if (token_among(first, ".") && first[1].kind == TOKEN_WORD &&
             token_among(first + 2, "(")) {
    read_connection(finder);
  } else {
    finder->at++;
  }
}

Mutation *mutations_find(const char *text, char *const *defines) {
  Token *tokens = visible_tokens(text, defines);
  Finder finder = {text, .at = tokens};
  while (finder.at->kind != TOKEN_END) read_item(&finder);
  arrfree(tokens);
  return finder.found;
}

void mutations_free(Mutation *mutations) {
  for (size_t i = 0; i < arrlenu(mutations); i++) free(mutations[i].replacement);
  arrfree(mutations);
}
