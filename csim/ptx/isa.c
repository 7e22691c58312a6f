#include "csim/ptx/isa.h"

static const struct {
  const char *name;
  unsigned bytes;
  PtxTypeKind kind;
} types[] = {
    {"", 0, PTX_KIND_BITS},
#define TYPE(name, spelling, bytes, kind) {spelling, bytes, PTX_KIND_##kind},
#include "csim/ptx/types.def"
#undef TYPE
};

static const struct {
  const char *name;
  PtxEffect effect;
  PtxTiming timing;
} opcodes[] = {
#define OPCODE(name, spelling, effect, timing) {spelling, PTX_EFFECT_##effect, PTX_TIMING_##timing},
#include "csim/ptx/opcodes.def"
#undef OPCODE
};

static const char *const modifiers[] = {
    "",
#define MODIFIER(name, spelling) spelling,
#include "csim/ptx/modifiers.def"
#undef MODIFIER
};

static const struct {
  const char *name;
  PtxType type;
} specials[] = {
#define SPECIAL(name, spelling, type) {spelling, PTX_##type},
#include "csim/ptx/specials.def"
#undef SPECIAL
};

static const char *const spaces[] = {"generic", "global", "shared", "local",
                                     "const",   "param",  "reg"};

const char *ptx_type_name(PtxType type) { return types[type].name; }
const char *ptx_opcode_name(PtxOpcode opcode) { return opcodes[opcode].name; }
const char *ptx_modifier_name(PtxModifier modifier) { return modifiers[modifier]; }
const char *ptx_special_name(PtxSpecial special) { return specials[special].name; }
const char *ptx_space_name(PtxSpace space) { return spaces[space]; }

unsigned ptx_type_bytes(PtxType type) { return types[type].bytes; }
PtxTypeKind ptx_type_kind(PtxType type) { return types[type].kind; }
PtxType ptx_special_type(PtxSpecial special) { return specials[special].type; }
PtxEffect ptx_opcode_effect(PtxOpcode opcode) { return opcodes[opcode].effect; }
PtxTiming ptx_opcode_timing(PtxOpcode opcode) { return opcodes[opcode].timing; }
