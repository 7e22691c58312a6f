#include "tb/formal/assertions/assertions.h"

#include <string.h>

#include "base/alloc.h"
#include "tb/formal/assertions/temporal.h"

#define ASSERTS "assert assume cover restrict"
#define COMPLAINTS "$error $fatal $stop"
#define UNITS "module macromodule interface package program"
#define UNIT_ENDS "endmodule endinterface endpackage endprogram"

typedef enum { IN_MODULE, IN_PROCESS, IN_INITIAL, IN_DROPPED } Setting;

typedef struct {
  FILE *stream;
  const char *copied; /* the text before this has been dealt with */
  const Token *unit;  /* the module's name */
  Surroundings around;
  Assertion **assertions;
  size_t count;              /* found so far */
  size_t outer_declarations; /* those of `around` that are not the module's own */
} Rewriter;

static int file_length(const Token *token) { return (int)strcspn(token->file, "\""); }

static void mark_place(const Rewriter *rewriter, const Token *token) {
  fprintf(rewriter->stream, "\n`line %u \"%.*s\" 0\n", token->line, file_length(token),
          token->file);
}

static const Token *replace(Rewriter *rewriter, Span span, const char *text) {
  fwrite(rewriter->copied, 1, (size_t)(span.at->start - rewriter->copied), rewriter->stream);
  fputs(text, rewriter->stream);
  mark_place(rewriter, span.end);
  rewriter->copied = span.end->start;
  return span.end;
}

static const Token *past(const Token *at, const char *words) {
  while (at->kind != TOKEN_END && !token_among(at, words)) at = token_skip(at);
  return token_skip(at);
}

static const Token *past_end_label(const Token *at) {
  return token_among(at, ":") ? token_skip(at + 1) : at;
}

/* ---- Assertions ---- */

static const Token *statement(Rewriter *rewriter, const Token *at, Setting setting);

static const Token *past_actions(Rewriter *rewriter, const Token *at) {
  if (token_among(at, ";")) return at + 1;
  if (!token_among(at, "else")) at = statement(rewriter, at, IN_DROPPED);
  return token_among(at, "else") ? statement(rewriter, at + 1, IN_DROPPED) : at;
}

static Assertion *next_assertion(Rewriter *rewriter, const Token *label, const Token *keyword) {
  if (rewriter->count++ < arrlenu(*rewriter->assertions))
    return &(*rewriter->assertions)[rewriter->count - 1];
  const Token *unit = rewriter->unit;
  char *name = label ? xasprintf("%.*s.%.*s", token_length(unit), unit->start, token_length(label),
                                 label->start)
                     : xasprintf("%.*s.line_%u", token_length(unit), unit->start, keyword->line);
  arrput(*rewriter->assertions,
         ((Assertion){name, xstrndup(keyword->file, (size_t)file_length(keyword)), keyword->line,
                      token_among(keyword, "cover"), token_among(keyword, COMPLAINTS), NULL}));
  return &arrlast(*rewriter->assertions);
}

static char *immediate_check(Span condition, bool is_cover, int tag, Setting setting,
                             Error *error) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  fprintf(stream, "%s(* heddle_tag = \"%d\" *) %s (%s", setting == IN_MODULE ? "always @* " : "",
          tag, is_cover ? "cover" : "assert", condition.at ? "" : "1'b0");
  print_expression(stream, condition, error);
  fputs(");", stream);
  fclose(stream);
  return text;
}

static const Token *assertion(Rewriter *rewriter, const Token *label, const Token *keyword,
                              Setting setting) {
  const Token *bracket = keyword + 1;
  bool is_complaint = token_among(keyword, COMPLAINTS);
  while (!is_complaint && bracket->kind != TOKEN_END && !token_among(bracket, "(")) bracket++;
  const Token *end =
      is_complaint ? past(keyword, ";") : past_actions(rewriter, token_skip(bracket));
  if (setting == IN_DROPPED) return end;
  int tag = (int)rewriter->count;
  Assertion *found = next_assertion(rewriter, label, keyword);
  Error problem = {0};
  rewriter->around.is_procedural = setting != IN_MODULE;
  char *text = token_among(keyword + 1, "property sequence")
                   ? temporal_checker(token_inside(bracket), found->is_cover, tag,
                                      &rewriter->around, &problem)
                   : immediate_check(is_complaint ? (Span){0} : token_inside(bracket),
                                     found->is_cover, tag, setting, &problem);
  if (setting == IN_INITIAL)
    fail(&problem, "it is in an initial block, which only a simulator runs");
  if (problem.message && !found->problem) found->problem = xstrdup(problem.message);
  replace(rewriter, (Span){label ? label : keyword, keyword}, "");
  replace(rewriter, (Span){keyword, end}, found->problem ? ";" : text);
  error_clear(&problem);
  free(text);
  return end;
}

/* ---- Statements ---- */

static const Token *statements(Rewriter *rewriter, const Token *at, const char *ends,
                               Setting setting) {
  while (at->kind != TOKEN_END && !token_among(at, ends)) at = statement(rewriter, at, setting);
  return past_end_label(token_skip(at));
}

static const Token *case_items(Rewriter *rewriter, const Token *at, Setting setting) {
  while (at->kind != TOKEN_END && !token_among(at, "endcase")) {
    at = token_among(at, "default") && !token_among(at + 1, ":") ? at + 1 : past(at, ":");
    at = statement(rewriter, at, setting);
  }
  return token_skip(at);
}

/* Returns the token after it. */
static const Token *statement(Rewriter *rewriter, const Token *at, Setting setting) {
  if (token_among(at, "begin fork"))
    return statements(rewriter, past_end_label(at + 1), "end join join_any join_none", setting);
  const Token *label = token_names(at) && token_among(at + 1, ":") ? at : NULL;
  if (label) at += 2;
  if (token_among(at, ASSERTS " " COMPLAINTS)) return assertion(rewriter, label, at, setting);
  if (label) return statement(rewriter, at, setting);
  if (token_among(at, "case casez casex")) return case_items(rewriter, token_skip(at + 1), setting);
  if (token_among(at, "unique unique0 priority forever"))
    return statement(rewriter, at + 1, setting);
  if (token_among(at, "for foreach while repeat @ #"))
    return statement(rewriter, token_skip(at + 1), setting);
  if (token_among(at, "do")) return past(statement(rewriter, at + 1, setting), ";");
  if (token_among(at, "if")) {
    at = statement(rewriter, token_skip(at + 1), setting);
    return token_among(at, "else") ? statement(rewriter, at + 1, setting) : at;
  }
  return past(at, ";");
}

/* ---- Modules ---- */

static bool is_declaration(const Token *at) {
  return token_among(at, "property sequence") && token_names(at + 1) && token_among(at + 2, "( ;");
}

/* A module may use a declaration or a default before it makes it. */
static void enter_unit(Rewriter *rewriter, const Token *at) {
  Surroundings *around = &rewriter->around;
  rewriter->outer_declarations = arrlenu(around->declarations);
  rewriter->unit = at + 1 + token_among(at + 1, "automatic static");
  around->clock = around->disable = (Span){0};
  for (; at->kind != TOKEN_END && !token_among(at, UNIT_ENDS); at++) {
    if (is_declaration(at)) arrput(around->declarations, at);
    if (!token_among(at, "default")) continue;
    if (token_among(at + 1, "disable")) around->disable = (Span){at + 3, past(at, ";") - 1};
    if (token_among(at + 1, "clocking")) around->clock = token_inside(past(at, "@"));
  }
}

static const Token *module_item(Rewriter *rewriter, const Token *at) {
  if (token_names(at) && token_among(at + 1, ":") && token_among(at + 2, ASSERTS))
    return assertion(rewriter, at, at + 2, IN_MODULE);
  if (token_among(at, ASSERTS)) return assertion(rewriter, NULL, at, IN_MODULE);
  if (token_among(at, "always always_ff always_comb always_latch"))
    return statement(rewriter, at + 1, IN_PROCESS);
  if (token_among(at, "initial")) return statement(rewriter, at + 1, IN_INITIAL);
  if (token_among(at, "final"))
    return replace(rewriter, (Span){at, statement(rewriter, at + 1, IN_DROPPED)}, "");
  if (token_among(at, "import export extern")) return past(at, ";");
  if (token_among(at, "function task"))
    return statements(rewriter, past(at, ";"), "endfunction endtask", IN_PROCESS);
  if (token_among(at, "default") && token_among(at + 1, "disable"))
    return replace(rewriter, (Span){at, past(at, ";")}, "");
  if (is_declaration(at) || (token_among(at, "default") && token_among(at + 1, "clocking"))) {
    if (is_declaration(at)) arrput(rewriter->around.declarations, at);
    return replace(rewriter,
                   (Span){at, past_end_label(past(at, "endproperty endsequence endclocking"))}, "");
  }
  if (token_among(at, UNITS)) enter_unit(rewriter, at);
  while (token_among(at, "endmodule endinterface") &&
         arrlenu(rewriter->around.declarations) > rewriter->outer_declarations)
    (void)arrpop(rewriter->around.declarations);
  return token_skip(at);
}

char *assertions_rewrite(const char *text, const char *free_bit, Assertion **assertions) {
  char *result;
  size_t size;
  Token *tokens = verilog_tokens(text);
  Rewriter rewriter = {
      open_memstream(&result, &size), text, tokens, {.free_bit = free_bit}, assertions, 0, 0};
  for (const Token *at = tokens; at->kind != TOKEN_END;) at = module_item(&rewriter, at);
  fprintf(rewriter.stream, "%s\n`resetall\n", rewriter.copied);
  fclose(rewriter.stream);
  arrfree(rewriter.around.declarations);
  arrfree(tokens);
  return result;
}

void assertions_free(Assertion *assertions) {
  for (size_t i = 0; i < arrlenu(assertions); i++) {
    free(assertions[i].name);
    free(assertions[i].file);
    free(assertions[i].problem);
  }
  arrfree(assertions);
}
