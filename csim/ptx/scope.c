/* What names mean. A closed scope's symbols are dropped when next met, so closing costs nothing. */
#include <string.h>

#include "base/suggest.h"
#include "csim/ptx/parser.h"

enum { MAX_RANGE_DIGITS = 9 };

static Symbol *innermost(Symbol **chain) {
  while (*chain && (*chain)->scope->is_closed) *chain = (*chain)->shadowed;
  return *chain;
}

static Symbol *push_symbol(Parser *parser, Symbol **chain, Symbol model) {
  Symbol *symbol = ptx_allocate(parser->module, sizeof *symbol);
  *symbol = model;
  symbol->shadowed = *chain;
  return *chain = symbol;
}

static Symbol *declare_in(Parser *parser, Symbol **chain, const Token *token, SymbolKind kind) {
  if (innermost(chain) && (*chain)->scope == parser->scope)
    reject_at(parser, token->start, "'%s' is already declared", token->name->text);
  Symbol symbol = {kind, token->name, parser->scope, .index = PTX_NONE, .width = 1};
  return push_symbol(parser, chain, symbol);
}

Symbol *declare_symbol(Parser *parser, const Token *token, SymbolKind kind) {
  const char *suffix = strrchr(token->name->text, '$');
  if (suffix && parser->function) {
    unsigned long long number = strtoull(suffix + 1, NULL, 10);
    if (number < INT64_MAX)
      parser->function->last_suffix = MAX(parser->function->last_suffix, number);
  }
  return declare_in(parser, &token->name->symbol, token, kind);
}

Symbol *declare_range(Parser *parser, const Token *token, uint64_t count) {
  Symbol *range = declare_in(parser, &token->name->range, token, SYMBOL_REGISTER);
  range->count = count;
  return range;
}

/* The innermost range that holds a name: %r12 may be in %r<13> or in %r1<3>. */
static const Symbol *find_range(Parser *parser, Name *name) {
  const Symbol *best = NULL;
  uint64_t number = 0, scale = 1;
  for (int digits = 1; digits <= MAX_RANGE_DIGITS; digits++, scale *= 10) {
    unsigned digit = (unsigned)(name->text[name->length - 1] - '0');
    if (digit > 9) break;
    if (!name->shorter) name->shorter = intern(parser, name->text, name->length - 1);
    name = name->shorter;
    number += digit * scale;
    if (!digit && digits > 1) continue;
    const Symbol *range = innermost(&name->range);
    while (range && number >= range->count) range = range->shadowed;
    if (range && (!best || range->scope->depth > best->scope->depth)) best = range;
  }
  return best;
}

static Symbol *find_special(Parser *parser, Name *name) {
  for (PtxSpecial special = 0; special < PTX_SPECIAL_COUNT; special++) {
    if (strcmp(ptx_special_name(special), name->text) != 0) continue;
    Symbol symbol = {SYMBOL_SPECIAL, name, &parser->module_scope, .index = (int)special};
    return push_symbol(parser, &name->symbol, symbol);
  }
  return NULL;
}

Symbol *find_symbol(Parser *parser, Name *name) {
  Symbol *symbol = innermost(&name->symbol);
  if (symbol && symbol->scope == parser->scope) return symbol;
  const Symbol *range = find_range(parser, name);
  if (range && (!symbol || range->scope->depth > symbol->scope->depth)) {
    symbol = push_symbol(parser, &name->symbol, *range);
    symbol->name = name;
  }
  return symbol ? symbol : find_special(parser, name);
}

Symbol *require_symbol(Parser *parser, Name *name, const char *place) {
  Symbol *symbol = find_symbol(parser, name);
  if (symbol) return symbol;
  if (*name->text != '%' || strpbrk(name->text, "0123456789"))
    reject_at(parser, place, "'%s' is not declared", name->text);
  const char *specials[PTX_SPECIAL_COUNT];
  for (PtxSpecial i = 0; i < PTX_SPECIAL_COUNT; i++) specials[i] = ptx_special_name(i);
  reject_at(parser, place, "'%s' is not declared; did you mean '%s'?", name->text,
            suggest_nearest(name->text, specials, PTX_SPECIAL_COUNT));
}

const char *flat_name(Parser *parser, const Symbol *symbol) {
  if (symbol->scope->depth <= 1) return symbol->name->text;
  return ptx_unique_name(parser->module, parser->function, symbol->name->text);
}

/* Registers are made on first use, so that %r<1000000> costs nothing. */
int use_register(Parser *parser, Symbol *symbol) {
  PtxFunction *function = parser->function;
  if (symbol->index != PTX_NONE) return symbol->index;
  symbol->index = (int)arrlen(function->registers);
  if (symbol->width == 1)
    arrput(function->registers, ((PtxRegister){flat_name(parser, symbol), .type = symbol->type}));
  else
    for (int i = 0; i < symbol->width; i++)
      ptx_add_register(parser->module, function, symbol->name->text, symbol->type);
  return symbol->index;
}

void open_scope(Parser *parser) {
  enter_nesting(parser);
  Scope *scope = ptx_allocate(parser->module, sizeof *scope);
  *scope = (Scope){.outer = parser->scope,
                   .depth = parser->scope->depth + 1,
                   .first_unresolved = (int)arrlen(parser->unresolved)};
  parser->scope = scope;
}

/* Labels too are made on first use, which drops the many that only debuggers need. */
static bool resolve_here(Parser *parser, LabelUse *use) {
  Symbol *symbol = innermost(&use->name->symbol);
  if (!symbol || symbol->scope != parser->scope || symbol->kind != SYMBOL_LABEL) return false;
  if (symbol->index == PTX_NONE) {
    symbol->index = (int)arrlen(parser->function->labels);
    arrput(parser->function->labels, ((PtxLabel){flat_name(parser, symbol), symbol->target}));
  }
  use->label = symbol->index;
  return true;
}

void close_scope(Parser *parser) {
  size_t kept = (size_t)parser->scope->first_unresolved;
  for (size_t i = kept; i < arrlenu(parser->unresolved); i++)
    if (!resolve_here(parser, &parser->label_uses[parser->unresolved[i]]))
      parser->unresolved[kept++] = parser->unresolved[i];
  arrsetlen(parser->unresolved, kept);
  parser->scope->is_closed = true;
  parser->scope = parser->scope->outer;
  parser->nesting--;
}

/* Until bind_labels, the operand's index is that of its LabelUse. */
PtxOperand parse_label_use(Parser *parser) {
  Token token = expect_identifier(parser);
  int index = (int)arrlen(parser->label_uses);
  arrput(parser->label_uses, ((LabelUse){token.name, token.start, PTX_NONE}));
  arrput(parser->unresolved, index);
  return (PtxOperand){.kind = PTX_OPERAND_LABEL, .index = index};
}

static void bind_operands(const Parser *parser, PtxOperand *operands, int count) {
  for (int i = 0; i < count; i++) {
    if (operands[i].count) bind_operands(parser, operands[i].elements, operands[i].count);
    if (operands[i].kind == PTX_OPERAND_LABEL)
      operands[i].index = parser->label_uses[operands[i].index].label;
  }
}

void bind_labels(Parser *parser) {
  if (arrlen(parser->unresolved)) {
    const LabelUse *use = &parser->label_uses[parser->unresolved[0]];
    reject_at(parser, use->place, "there is no label '%s'", use->name->text);
  }
  PtxInstruction *instructions = parser->function->instructions;
  for (int i = 0; i < arrlen(instructions); i++)
    bind_operands(parser, instructions[i].operands, instructions[i].operand_count);
  arrfree(parser->label_uses);
}
