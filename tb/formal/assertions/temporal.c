#include "tb/formal/assertions/temporal.h"

#include <string.h>

#include "base/alloc.h"

#define IMPLICATIONS "|-> |=>"
#define TEMPORAL_WORDS                                                                        \
  "|-> |=> #-# #=# ## @ not and or throughout intersect within first_match until s_until "    \
  "until_with s_until_with implies iff always s_always eventually s_eventually nexttime "     \
  "s_nexttime strong weak accept_on reject_on sync_accept_on sync_reject_on if case disable " \
  "triggered matched $isunknown"

enum { MAX_SIGNALS = 2000 };

/* ---- Expressions ---- */

static const struct {
  const char *function, *spelling; /* each % is the argument */
} functions[] = {
    {"$rose", "(1'(%) && !$past(1'(%)))"},
    {"$fell", "(!1'(%) && $past(1'(%)))"},
    {"$stable", "((%) == $past(%))"},
    {"$changed", "((%) != $past(%))"},
    {"$sampled", "(%)"},
};

static bool is_repetition(const Token *token) {
  return token_among(token, "[") && (token_among(token + 1, "* = ->") ||
                                     (token_among(token + 1, "+") && token_among(token + 2, "]")));
}

static void refuse(Error *error, const char *what, int length) {
  if (!error->message) fail(error, "the proofs do not take %.*s here", length, what);
}

void print_expression(FILE *stream, Span expression, Error *error) {
  for (const Token *token = expression.at; token < expression.end; token++) {
    if (token_among(token, TEMPORAL_WORDS)) refuse(error, token->start, token_length(token));
    if (is_repetition(token)) refuse(error, "a repetition", -1);
    const char *spelling = NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
      if (token_among(token, functions[i].function)) spelling = functions[i].spelling;
    bool is_joined = token > expression.at && token[-1].end == token->start;
    if (!spelling) {
      fprintf(stream, "%s%.*s", is_joined ? "" : " ", token_length(token), token->start);
      if (*token->start == '\\') fputc(' ', stream);
      continue;
    }
    for (; *spelling; spelling++)
      if (*spelling == '%')
        print_expression(stream, token_inside(token + 1), error);
      else
        fputc(*spelling, stream);
    token = token_skip(token + 1) - 1;
  }
}

/* ---- The checker. Its signals are numbered, and named heddle_N. ---- */

typedef struct {
  const Surroundings *around;
  Span clock, disable;
  int tag, signals, nesting;
  FILE *declarations, *logic, *updates;
  Token **expansions;
  char **texts;
  Error *error;
} Checker;

enum { ALWAYS, NEVER, DISABLED, FIRST_SIGNAL };

static char *text_of(Checker *checker, Span expression) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  print_expression(stream, expression, checker->error);
  fclose(stream);
  arrput(checker->texts, text);
  return text;
}

PRINTF_LIKE(2) static int flag(Checker *checker, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(checker->declarations, "logic heddle_%d; ", checker->signals);
  fprintf(checker->logic, "heddle_%d = ", checker->signals);
  vfprintf(checker->logic, format, arguments);
  fputs("; ", checker->logic);
  va_end(arguments);
  return checker->signals++;
}

static int either(Checker *checker, int a, int b) {
  return flag(checker, "heddle_%d || heddle_%d", a, b);
}

/* heddle_N, with bits 0 to `top`, and heddle_N_q, which has it a cycle later unless `clear` is
 * high. */
static int stages(Checker *checker, const char *top, int clear) {
  int n = checker->signals++;
  if (checker->around->is_procedural) refuse(checker->error, "a sequence within a process", -1);
  fprintf(checker->declarations, "logic [%s:0] heddle_%d; static logic [%s:0] heddle_%d_q = '0; ",
          top, n, top, n);
  fprintf(checker->updates, "heddle_%d_q <= heddle_%d || heddle_%d ? '0 : heddle_%d; ", n, clear,
          DISABLED, n);
  return n;
}

/* ---- Sequences. Each is a circuit that is pulsed in the cycles where it starts. ---- */

typedef struct {
  int start;
  int guard; /* of `throughout` */
  int clear; /* it is to forget all that is under way */
  bool is_obligation;
} Context;

typedef struct {
  int matches; /* in this cycle */
  int goes_on; /* it may yet match in a later one */
} Outcome;

typedef struct {
  const char *least, *most; /* NULL for no most */
} Range;

static Range range_of(Checker *checker, Span span) {
  if (span.at == span.end || (token_among(span.at, "*") && span.at + 1 == span.end))
    return (Range){"0", NULL};
  if (token_among(span.at, "+") && span.at + 1 == span.end) return (Range){"1", NULL};
  const Token *colon = span_find(span, ":");
  const char *least = text_of(checker, (Span){span.at, colon ? colon : span.end});
  return (Range){least, !colon ? least
                        : token_among(colon + 1, "$")
                            ? NULL
                            : text_of(checker, (Span){colon + 1, span.end})};
}

/* Bit i of the stages: it has waited for i cycles, or counted i repetitions. `step` is their value,
 * in which @ stands for the last cycle's; with no most, the top bit stays high. */
static Outcome counter(Checker *checker, Context context, Range range, const char *step,
                       int condition) {
  const char *top = range.most ? range.most : range.least;
  int n = stages(checker, top, context.clear);
  fprintf(checker->logic, "heddle_%d = ", n);
  for (; *step; step++)
    if (strchr("@SC", *step))
      fprintf(checker->logic, *step == '@' ? "heddle_%d_q" : "heddle_%d",
              *step == '@'   ? n
              : *step == 'S' ? context.start
                             : condition);
    else
      fputc(*step, checker->logic);
  if (!range.most)
    fprintf(checker->logic, "; heddle_%d[%s] |= heddle_%d_q[%s] && heddle_%d", n, top, n, top,
            condition);
  fprintf(checker->logic, "; if (!heddle_%d) heddle_%d = '0; ", context.guard, n);
  int matches = flag(checker, "heddle_%d && |(heddle_%d >> (%s))", condition, n, range.least);
  return (Outcome){matches, flag(checker, range.most ? "|(heddle_%d << 1)" : "|heddle_%d", n)};
}

static Outcome delayed(Checker *checker, Context context, Range range) {
  if (context.is_obligation && !range.most && context.guard == ALWAYS)
    refuse(checker->error, "a wait with no bound", -1);
  return counter(checker, context, range, "@ << 1 | S", ALWAYS);
}

static Outcome repeated(Checker *checker, Context context, Span operand, const Token *bracket) {
  bool is_goto = token_among(bracket + 1, "->");
  if (token_among(bracket + 1, "=")) refuse(checker->error, "[=n]", -1);
  Span count = token_inside(bracket);
  count.at += !token_among(bracket + 1, "+");
  Range range = range_of(checker, count);
  if (!strcmp(range.least + (*range.least == ' '), "0"))
    refuse(checker->error, "a repetition from 0", -1);
  flag(checker, "|{(%s){1'b0}}", range.least); /* which Yosys refuses if a parameter makes it 0 */
  int condition = flag(checker, "|(%s)", text_of(checker, operand));
  return counter(checker, context, range, is_goto ? "(@ | S) << C" : "C ? (@ | S) << 1 : '0",
                 condition);
}

/* The body of a named property or sequence, with its arguments in place. */
static Span expanded(Checker *checker, const Token *name, const Token *use) {
  bool has_formals = token_among(name + 1, "("), has_actuals = token_among(use + 1, "(");
  Span formals = has_formals ? token_inside(name + 1) : (Span){0},
       actuals = has_actuals ? token_inside(use + 1) : (Span){0};
  Token open = token_at("("), close = token_at(")"), last = token_at("");
  Token *body = NULL;
  if (span_find(actuals, ".") == actuals.at && actuals.at)
    refuse(checker->error, "arguments by name", -1);
  for (const Token *at = token_skip(has_formals ? name + 1 : name) + 1;
       at->kind != TOKEN_END && !token_among(at, "endproperty endsequence"); at++) {
    if (token_among(at, ";") && !token_among(at + 1, "endproperty endsequence"))
      refuse(checker->error, "local variables", -1);
    Span formal = formals, actual = actuals, value = {0};
    while (formal.at < formal.end && !value.at && !token_among(at - 1, ". ::")) {
      const Token *comma = span_find(formal, ","), *next = span_find(actual, ",");
      Span one = {formal.at, comma ? comma : formal.end},
           given = {actual.at, next ? next : actual.end};
      const Token *equals = span_find(one, "=");
      if (tokens_match(at, (equals ? equals : one.end) - 1))
        value = given.at < given.end || !equals ? given : (Span){equals + 1, one.end};
      formal.at = comma ? comma + 1 : formal.end;
      actual.at = next ? next + 1 : actual.end;
    }
    bool is_bracketed = value.end - value.at > 1 && !token_among(at + 1, "[ .");
    if (is_bracketed) arrput(body, open);
    for (const Token *part = value.at; part < value.end; part++) arrput(body, *part);
    if (is_bracketed) arrput(body, close);
    if (!value.at && !token_among(at, ";")) arrput(body, *at);
  }
  arrput(body, last);
  arrput(checker->expansions, body);
  return (Span){body, &arrlast(body)};
}

static const Token *declaration_of(const Checker *checker, Span span) {
  if (span.at + 1 != span.end &&
      !(token_among(span.at + 1, "(") && token_skip(span.at + 1) == span.end))
    return NULL;
  for (size_t i = arrlenu(checker->around->declarations); i--;)
    if (tokens_match(checker->around->declarations[i] + 1, span.at))
      return checker->around->declarations[i] + 1;
  return NULL;
}

/* Without its brackets, names, clock and `disable iff`. Empty after a refusal. */
static Span bare(Checker *checker, Span span) {
  while (span.at < span.end && !checker->error->message) {
    if (++checker->nesting > MAX_SIGNALS || checker->signals > MAX_SIGNALS)
      refuse(checker->error, "so long a property", -1);
    const Token *name = declaration_of(checker, span);
    if (name) {
      span = expanded(checker, name, span.at);
    } else if (token_among(span.at, "(") && token_skip(span.at) == span.end) {
      span = token_inside(span.at);
    } else if (token_among(span.at, "@")) {
      Span clock = token_inside(span.at + 1);
      if (checker->clock.at &&
          strcmp(text_of(checker, clock), text_of(checker, checker->clock)) != 0)
        refuse(checker->error, "a second clock", -1);
      checker->clock = clock;
      span.at = token_skip(span.at + 1);
    } else if (token_among(span.at, "disable")) {
      checker->disable = token_inside(span.at + 2);
      span.at = token_skip(span.at + 2);
    } else {
      return span;
    }
  }
  refuse(checker->error, "an empty property", -1);
  return (Span){span.at, span.at};
}

static Outcome sequence(Checker *checker, Context context, Span span);

static Outcome concatenation(Checker *checker, Context context, Span span, const Token *pause) {
  Outcome before = pause > span.at ? sequence(checker, context, (Span){span.at, pause})
                                   : (Outcome){context.start, NEVER};
  const Token *after = token_skip(pause + 1);
  while (token_among(after, "::")) after += 2;
  context.start = before.matches;
  Outcome wait = delayed(checker, context,
                         range_of(checker, token_among(pause + 1, "[") ? token_inside(pause + 1)
                                                                       : (Span){pause + 1, after}));
  context.start = wait.matches;
  Outcome rest = sequence(checker, context, (Span){after, span.end});
  return (Outcome){rest.matches,
                   either(checker, either(checker, before.goes_on, wait.goes_on), rest.goes_on)};
}

static Outcome sequence(Checker *checker, Context context, Span span) {
  span = bare(checker, span);
  const Token *at;
  if ((at = span_find(span, "or"))) {
    Outcome a = sequence(checker, context, (Span){span.at, at}),
            b = sequence(checker, context, (Span){at + 1, span.end});
    int matches = either(checker, a.matches, b.matches);
    return (Outcome){matches, either(checker, a.goes_on, b.goes_on)};
  }
  if ((at = span_find(span, "throughout"))) {
    context.guard =
        flag(checker, "heddle_%d && |(%s)", context.guard, text_of(checker, (Span){span.at, at}));
    return sequence(checker, context, (Span){at + 1, span.end});
  }
  if ((at = span_find(span, "##"))) return concatenation(checker, context, span, at);
  for (at = span.at; at < span.end; at = token_skip(at))
    if (is_repetition(at) && token_skip(at) == span.end)
      return repeated(checker, context, (Span){span.at, at}, at);
  return (Outcome){flag(checker, "heddle_%d && heddle_%d && |(%s)", context.start, context.guard,
                        text_of(checker, span)),
                   NEVER};
}

/* ---- Properties ---- */

static void check(Checker *checker, const char *keyword, int enable, int value) {
  fprintf(checker->updates,
          "if (!heddle_%d && heddle_%d) (* heddle_tag = \"%d\" *) %s (heddle_%d); ", DISABLED,
          enable, checker->tag, keyword, value);
}

/* Attempts may overlap, and each must match. One of them, freely chosen, stands for all. */
static void oblige(Checker *checker, int trigger, Span span) {
  int start = flag(checker, "1'b0"), clear = flag(checker, "1'b0"), busy = checker->signals++;
  fprintf(checker->declarations, "static logic heddle_%d = 1'b0; ", busy);
  fprintf(checker->logic, "heddle_%d = heddle_%d && (heddle_%d_brief || %s && !heddle_%d); ", start,
          trigger, busy, checker->around->free_bit, busy);
  Outcome outcome = sequence(checker, (Context){start, ALWAYS, clear, true}, span);
  fprintf(checker->logic, "heddle_%d = heddle_%d; ", clear, outcome.matches);
  fprintf(checker->declarations, "localparam heddle_%d_brief = %d; ", busy,
          outcome.goes_on == NEVER);
  if (outcome.goes_on == NEVER) {
    check(checker, "assert", start, outcome.matches);
    return;
  }
  check(checker, "assert", either(checker, start, busy),
        either(checker, outcome.matches, outcome.goes_on));
  fprintf(checker->updates, "heddle_%d <= heddle_%d && !heddle_%d && !heddle_%d; ", busy,
          outcome.goes_on, outcome.matches, DISABLED);
}

static Outcome antecedent(Checker *checker, int start, Span span) {
  return sequence(checker, (Context){start, ALWAYS, NEVER, false}, span);
}

static void property(Checker *checker, int start, Span span) {
  span = bare(checker, span);
  const Token *at;
  if ((at = span_find(span, IMPLICATIONS))) {
    Context matched = {antecedent(checker, start, (Span){span.at, at}).matches, ALWAYS, NEVER,
                       false};
    if (token_among(at, "|=>"))
      matched.start = delayed(checker, matched, (Range){"1", "1"}).matches;
    property(checker, matched.start, (Span){at + 1, span.end});
  } else if (!span_find(span, "or") && (at = span_find(span, "and"))) {
    property(checker, start, (Span){span.at, at});
    property(checker, start, (Span){at + 1, span.end});
  } else if (!span_find(span, "or") && span.at < span.end && token_among(span.at, "not")) {
    check(checker, "assert", ALWAYS,
          flag(checker, "!heddle_%d",
               antecedent(checker, start, (Span){span.at + 1, span.end}).matches));
  } else {
    oblige(checker, start, span);
  }
}

/* An implication is covered when its antecedent, and then its consequent, match. */
static int occurrence(Checker *checker, int start, Span span) {
  span = bare(checker, span);
  const Token *at = span_find(span, IMPLICATIONS);
  Context matched = {antecedent(checker, start, (Span){span.at, at ? at : span.end}).matches,
                     ALWAYS, NEVER, false};
  if (at && token_among(at, "|=>"))
    matched.start = delayed(checker, matched, (Range){"1", "1"}).matches;
  return at ? occurrence(checker, matched.start, (Span){at + 1, span.end}) : matched.start;
}

static char *whole_text(Checker *checker, char *const parts[3]) {
  const Surroundings *around = checker->around;
  Span clock = checker->clock.at ? checker->clock : around->clock;
  Span disable = checker->disable.at ? checker->disable : around->disable;
  if (clock.at ? !token_among(clock.at, "posedge") : !around->is_procedural)
    refuse(checker->error, "a clock other than a rising edge", -1);
  char *head =
      around->is_procedural ? xstrdup("") : xasprintf("always @(%s) ", text_of(checker, clock));
  char *text = xasprintf(
      "%sbegin : heddle_checker_%d logic heddle_%d, heddle_%d, heddle_%d; %s heddle_%d = 1'b1; "
      "heddle_%d = 1'b0; heddle_%d = |(%s); %s%send",
      head, checker->tag, ALWAYS, NEVER, DISABLED, parts[0], ALWAYS, NEVER, DISABLED,
      disable.at ? text_of(checker, disable) : "1'b0", parts[1], parts[2]);
  free(head);
  return text;
}

char *temporal_checker(Span span, bool is_cover, int tag, const Surroundings *around,
                       Error *error) {
  char *parts[3];
  size_t sizes[3];
  Checker checker = {around,
                     .tag = tag,
                     .signals = FIRST_SIGNAL,
                     .error = error,
                     .declarations = open_memstream(&parts[0], &sizes[0]),
                     .logic = open_memstream(&parts[1], &sizes[1]),
                     .updates = open_memstream(&parts[2], &sizes[2])};
  if (is_cover)
    check(&checker, "cover", ALWAYS, occurrence(&checker, ALWAYS, span));
  else
    property(&checker, ALWAYS, span);
  fclose(checker.declarations);
  fclose(checker.logic);
  fclose(checker.updates);
  char *text = whole_text(&checker, parts);
  for (size_t i = 0; i < COUNT_OF(parts); i++) free(parts[i]);
  for (size_t i = 0; i < arrlenu(checker.expansions); i++) arrfree(checker.expansions[i]);
  arrfree(checker.expansions);
  strings_free(checker.texts);
  if (!error->message) return text;
  free(text);
  return NULL;
}
