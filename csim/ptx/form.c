#include "csim/ptx/form.h"

#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"

enum { MAX_WORDS = 16, MAX_MNEMONIC = 256 };

typedef struct {
  PtxOpcode opcode;
  const char *modifiers, *types, *operands;
  bool is_opaque;
} Syntax;

static const Syntax syntaxes[] = {
#define FORM(opcode, modifiers, types, operands) \
  {PTX_OP_##opcode, modifiers, types, operands, false},
#define OPAQUE(opcode, modifiers) {PTX_OP_##opcode, modifiers, "", "", true},
#include "csim/ptx/forms.def"
#undef FORM
#undef OPAQUE
};

/* A mnemonic, cut at its dots. */
typedef struct {
  char text[MAX_MNEMONIC];
  const char *modifiers[MAX_WORDS], *types[MAX_WORDS];
  int modifier_count, type_count;
} Words;

PtxType type_named(const char *name) {
  for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
    if (!strcmp(ptx_type_name(type), name)) return type;
  return PTX_NO_TYPE;
}

static PtxModifier modifier_named(const char *name) {
  for (PtxModifier modifier = PTX_MOD_GLOBAL; modifier < PTX_MODIFIER_COUNT; modifier++)
    if (!strcmp(ptx_modifier_name(modifier), name)) return modifier;
  return PTX_NO_MODIFIER;
}

static const char *plain_word(const char *word) {
  if (!strcmp(word, "shared::cta")) return "shared";
  if (!strcmp(word, "param::entry") || !strcmp(word, "param::func")) return "param";
  return word;
}

static bool split(const char *mnemonic, Words *words) {
  if (snprintf(words->text, sizeof words->text, "%s", mnemonic) >= MAX_MNEMONIC) return false;
  words->modifier_count = words->type_count = 0;
  char *rest = words->text;
  strsep(&rest, ".");
  bool has_order = false;
  while (rest) {
    if (words->modifier_count + words->type_count == MAX_WORDS) return false;
    const char *word = strsep(&rest, ".");
    if (!strcmp(word, "row") || !strcmp(word, "col")) {
      if (has_order) word = *word == 'r' ? "row::b" : "col::b";
      has_order = true;
    }
    if (type_named(word))
      words->types[words->type_count++] = word;
    else
      words->modifiers[words->modifier_count++] = plain_word(word);
  }
  return true;
}

static const char *next_group(const char *group) {
  group += strcspn(group, " ");
  return group + strspn(group, " ");
}

static bool group_has(const char *group, const char *word) {
  size_t length = strlen(word);
  for (;; group++) {
    const char *choice = group;
    while (*group > ' ' && *group != '|' && *group != '?') group++;
    if ((size_t)(group - choice) == length && !memcmp(choice, word, length)) return true;
    if (*group != '|') return false;
  }
}

static bool modifiers_fit(const Syntax *syntax, const Words *words) {
  int placed = 0;
  for (const char *group = syntax->modifiers; *group; group = next_group(group)) {
    int found = 0;
    for (int i = 0; i < words->modifier_count; i++) found += group_has(group, words->modifiers[i]);
    if (found > 1 || (!found && group[strcspn(group, "? ")] != '?')) return false;
    placed += found;
  }
  return syntax->is_opaque || placed == words->modifier_count;
}

static bool types_fit(const Syntax *syntax, const Words *words) {
  const char *group = syntax->types;
  for (int i = 0; i < words->type_count; i++, group = next_group(group))
    if (!group_has(group, words->types[i])) return false;
  return !*group;
}

static PtxType shape_type(const char *name, const PtxType *types) {
  if (*name >= 'T' && *name <= 'V') return types[*name - 'T'];
  if (*name == 'W') return types[0] + 1; /* types.def lists each kind by doubling width */
  return type_named(name);
}

static Shape read_shape(const char *group, const PtxType *types) {
  char text[16], name[16];
  snprintf(text, sizeof text, "%.*s", (int)strcspn(group, " "), group);
  const char *start = text + strspn(text, "=#&{<[");
  snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "+.?|}>]"), start);
  Shape shape = {
      .type = shape_type(name, types),
      .is_written = strchr(text, '='),
      .is_optional = strchr(text, '?'),
      .is_constant = strchr(text, '#'),
      .may_be_wider = strchr(text, '+'),
      .may_be_paired = strchr(text, '|'),
      .may_be_symbol = strchr(text, '&'),
      .may_select = strchr(text, '.'),
  };
  if (strchr(text, '{')) shape.kind = SHAPE_VECTOR;
  if (strchr(text, '<')) shape.kind = SHAPE_PARTS;
  if (strchr(text, '[')) shape.kind = shape.type ? SHAPE_IMAGE : SHAPE_ADDRESS;
  if (strchr(text, '(')) {
    static const char parts[] = "dabc";
    shape.kind = SHAPE_FRAGMENT;
    shape.part = (MatrixPart)(strchr(parts, strchr(text, '(')[1]) - parts);
  }
  if (strchr(text, '*')) shape.kind = SHAPE_ANY;
  return shape;
}

static void add_modifier(PtxInstruction *instruction, PtxModifier modifier) {
  if (!modifier) return;
  instruction->modifiers[modifier / 64] |= UINT64_C(1) << (modifier % 64);
  if (modifier >= PTX_MOD_V2 && modifier <= PTX_MOD_V8)
    instruction->vector = 2 << (modifier - PTX_MOD_V2);
  if (modifier >= PTX_MOD_X1 && modifier <= PTX_MOD_X4)
    instruction->vector = 1 << (modifier - PTX_MOD_X1);
  if (instruction->space) return;
  if (modifier <= PTX_MOD_PARAM) instruction->space = PTX_SPACE_GLOBAL + modifier - PTX_MOD_GLOBAL;
  if (modifier == PTX_MOD_SHARED_CLUSTER) instruction->space = PTX_SPACE_SHARED;
}

static Form make_form(const char *mnemonic, const Syntax *syntax, const Words *words) {
  Form form = {.instruction = {.mnemonic = mnemonic,
                               .opcode = syntax->opcode,
                               .vector = 1,
                               .is_opaque = syntax->is_opaque,
                               .guard = PTX_NONE}};
  for (int i = 0; i < MIN(words->type_count, PTX_MAX_TYPES); i++)
    form.instruction.types[i] = type_named(words->types[i]);
  for (int i = 0; i < words->modifier_count; i++)
    add_modifier(&form.instruction, modifier_named(words->modifiers[i]));
  for (const char *group = syntax->operands; *group; group = next_group(group)) {
    Shape shape = read_shape(group, form.instruction.types);
    form.shapes[form.shape_count++] = shape;
    form.required_count += !shape.is_optional;
  }
  return form;
}

static bool opcode_takes(PtxOpcode opcode, const char *word) {
  for (const Syntax *syntax = syntaxes; syntax < syntaxes + COUNT_OF(syntaxes); syntax++) {
    if (syntax->opcode != opcode) continue;
    for (const char *group = syntax->modifiers; *group; group = next_group(group))
      if (group_has(group, word)) return true;
    for (const char *group = syntax->types; *group; group = next_group(group))
      if (group_has(group, word)) return true;
  }
  return false;
}

static bool fail_word(PtxOpcode opcode, const char *word, Error *error) {
  const char *choices[PTX_MODIFIER_COUNT + PTX_TYPE_COUNT];
  size_t count = 0;
  for (PtxModifier modifier = PTX_MOD_GLOBAL; modifier < PTX_MODIFIER_COUNT; modifier++)
    if (opcode_takes(opcode, ptx_modifier_name(modifier)))
      choices[count++] = ptx_modifier_name(modifier);
  for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
    if (opcode_takes(opcode, ptx_type_name(type))) choices[count++] = ptx_type_name(type);
  fail(error, "%s does not take '.%s'", ptx_opcode_name(opcode), word);
  if (count) error_append(error, "; did you mean '.%s'?", suggest_nearest(word, choices, count));
  return false;
}

/* Blames a word that no form of the opcode has, else the types, else the modifiers. */
static bool fail_forms(const char *mnemonic, PtxOpcode opcode, const Words *words, Error *error) {
  for (int i = 0; i < words->modifier_count; i++)
    if (!opcode_takes(opcode, words->modifiers[i]))
      return fail_word(opcode, words->modifiers[i], error);
  for (int i = 0; i < words->type_count; i++)
    if (!opcode_takes(opcode, words->types[i])) return fail_word(opcode, words->types[i], error);
  for (const Syntax *syntax = syntaxes; syntax < syntaxes + COUNT_OF(syntaxes); syntax++)
    if (syntax->opcode == opcode && !syntax->is_opaque && types_fit(syntax, words))
      return fail(error, "'%s' lacks a modifier, or has one that does not go with the rest",
                  mnemonic);
  return fail(error, "'%s' has the wrong number or combination of types", mnemonic);
}

static bool find_opcode(const char *name, PtxOpcode *opcode, Error *error) {
  const char *names[PTX_OPCODE_COUNT];
  for (*opcode = 0; *opcode < PTX_OPCODE_COUNT; ++*opcode) {
    names[*opcode] = ptx_opcode_name(*opcode);
    if (!strcmp(names[*opcode], name)) return true;
  }
  return fail_unknown(error, "instruction", name, names, PTX_OPCODE_COUNT);
}

bool form_decode(const char *mnemonic, Form *form, Error *error) {
  Words words;
  PtxOpcode opcode;
  if (!split(mnemonic, &words)) return fail(error, "this is too long to be an instruction");
  if (!find_opcode(words.text, &opcode, error)) return false;
  for (const Syntax *syntax = syntaxes; syntax < syntaxes + COUNT_OF(syntaxes); syntax++) {
    if (syntax->opcode != opcode || !(syntax->is_opaque || types_fit(syntax, &words))) continue;
    if (!modifiers_fit(syntax, &words)) continue;
    *form = make_form(mnemonic, syntax, &words);
    return true;
  }
  return fail_forms(mnemonic, opcode, &words, error);
}
