#include "sw/synth/cells/function.h"

#include <string.h>

enum { MAX_LENGTH = 4096 }; /* which bounds the nesting */

typedef struct {
  const char *at;
  const Variable *variables;
  size_t count;
  bool is_bad;
} Parser;

Truth truth_of_variable(unsigned index) {
  Truth truth = 0;
  for (unsigned row = 0; row < 1u << TRUTH_VARIABLES; row++)
    truth |= (Truth)(row >> index & 1) << row;
  return truth;
}

static bool take(Parser *parser, const char *marks) {
  parser->at += strspn(parser->at, " \t");
  bool is_next = *parser->at && strchr(marks, *parser->at);
  parser->at += is_next;
  return is_next;
}

static Truth parse_name(Parser *parser) {
  const char *name = parser->at;
  size_t length = strcspn(name, " \t()!'^*&+|");
  parser->at += length;
  if (length == 1 && strchr("01", *name)) return *name == '1' ? ~(Truth)0 : 0;
  for (const Variable *each = parser->variables; each < parser->variables + parser->count; each++)
    if (strlen(each->name) == length && !strncmp(each->name, name, length)) return each->truth;
  parser->is_bad = true;
  return 0;
}

static Truth parse_or(Parser *parser);

static Truth parse_not(Parser *parser) {
  if (take(parser, "!")) return ~parse_not(parser);
  bool is_nested = take(parser, "(");
  Truth truth = is_nested ? parse_or(parser) : parse_name(parser);
  parser->is_bad |= is_nested && !take(parser, ")");
  while (take(parser, "'")) truth = ~truth;
  return truth;
}

static Truth parse_xor(Parser *parser) {
  Truth truth = parse_not(parser);
  while (take(parser, "^")) truth ^= parse_not(parser);
  return truth;
}

/* A blank between two terms is an AND too. */
static Truth parse_and(Parser *parser) {
  Truth truth = parse_xor(parser);
  while (!parser->is_bad && (take(parser, "*&") || !strchr("+|)", *parser->at)))
    truth &= parse_xor(parser);
  return truth;
}

static Truth parse_or(Parser *parser) {
  Truth truth = parse_and(parser);
  while (take(parser, "+|")) truth |= parse_and(parser);
  return truth;
}

bool function_parse(const char *text, const Variable *variables, size_t count, Truth *truth) {
  Parser parser = {text, variables, count, false};
  if (strlen(text) > MAX_LENGTH) return false;
  *truth = parse_or(&parser);
  return !parser.is_bad && !*parser.at;
}
