/* One walk both writes and reads, so the two cannot differ. */
#include "csim/ptx/archive.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/ptx/edit.h"

_Static_assert(sizeof(PtxInstruction) == 120 && sizeof(PtxOperand) == 40 &&
                   sizeof(PtxRegister) == 16,
               "a new field must be passed below");

typedef struct {
  PtxModule *module;
  char *out;      /* stb_ds array */
  const char *in; /* NULL when writing */
} Archive;

/* Seven bits to a byte, lowest first, and at most six in the last. */
static uint64_t pass_number(Archive *archive, uint64_t number) {
  enum { MORE = 0x80, LAST = 0x40 };
  if (!archive->in) {
    uint64_t rest = number;
    for (; rest >= LAST; rest >>= 7) arrput(archive->out, (char)(rest | MORE));
    arrput(archive->out, (char)(rest | LAST));
    return number;
  }
  number = 0;
  unsigned shift = 0;
  for (; *archive->in & MORE; shift += 7)
    number |= (uint64_t)(*archive->in++ & (MORE - 1)) << shift;
  uint64_t last = (uint64_t)(*archive->in++ & (LAST - 1));
  return last ? number | last << shift : number;
}

/* The commonest negative number is -1. */
#define PASS(field) ((field) = (typeof(field))(pass_number(archive, (uint64_t)(field) + 1) - 1))
#define PASS_EACH(array) \
  for (size_t n = 0; n < COUNT_OF(array); n++) PASS((array)[n])

/* An stb_ds array gets its length, and zeros for what is new. */
#define PASS_LENGTH(array)                                                        \
  do {                                                                            \
    size_t old = arrlenu(array), length = pass_number(archive, old);              \
    if (length != old) arrsetlen(array, length);                                  \
    if (length > old) memset((array) + old, 0, (length - old) * sizeof *(array)); \
  } while (0)

static void pass_text(Archive *archive, const char **text) {
  size_t bytes = pass_number(archive, *text && !archive->in ? strlen(*text) + 1 : 0);
  if (!archive->in) {
    if (bytes > 1) memcpy(arraddnptr(archive->out, bytes - 1), *text, bytes - 1);
    return;
  }
  *text = bytes ? memcpy(ptx_allocate(archive->module, bytes), archive->in, bytes - 1) : NULL;
  archive->in += bytes ? bytes - 1 : 0;
}

/* These give the index of what is written, and the thing that is read. */
static PtxVariable *pass_variable(Archive *archive, const PtxVariable *variable) {
  return archive->module
      ->variables[pass_number(archive, archive->in ? 0 : (uint64_t)variable->index)];
}

static PtxFunction *pass_function(Archive *archive, const PtxFunction *function) {
  size_t place = pass_number(archive, archive->in || !function ? 0 : (uint64_t)function->index + 1);
  return place ? archive->module->functions[place - 1] : NULL;
}

static void pass_operands(Archive *archive, PtxOperand **operands, int count) {
  if (archive->in) *operands = ptx_allocate(archive->module, (size_t)count * sizeof **operands);
  for (PtxOperand *operand = *operands; operand < *operands + count; operand++) {
    PASS(operand->kind), PASS(operand->type), PASS(operand->is_written), PASS(operand->is_negated);
    PASS(operand->index), PASS(operand->count), PASS(operand->value);
    if (operand->count) {
      pass_operands(archive, &operand->elements, operand->count);
    } else if (operand->kind == PTX_OPERAND_VARIABLE) {
      operand->variable = pass_variable(archive, operand->variable);
    } else if (operand->kind == PTX_OPERAND_FUNCTION) {
      operand->function = pass_function(archive, operand->function);
    } else if (operand->kind == PTX_OPERAND_REGISTER) {
      pass_text(archive, &operand->selector);
    }
  }
}

static void pass_instruction(Archive *archive, PtxInstruction *at) {
  pass_text(archive, &at->mnemonic), pass_text(archive, &at->pragma);
  PASS_EACH(at->types);
  PASS_EACH(at->modifiers);
  PASS(at->opcode), PASS(at->space), PASS(at->vector), PASS(at->guard), PASS(at->timed_as);
  PASS(at->is_opaque), PASS(at->is_guard_negated), PASS(at->discards_old), PASS(at->is_folded);
  PASS(at->line), PASS(at->source.file), PASS(at->source.line), PASS(at->source.column);
  pass_operands(archive, &at->operands, PASS(at->operand_count));
}

/* Edits add only variables that have no value, and belong to a function. */
static void pass_variables(Archive *archive) {
  PtxModule *module = archive->module;
  PASS_LENGTH(module->variables);
  for (size_t i = 0; i < arrlenu(module->variables); i++) {
    PtxVariable *at = module->variables[i], seen = at ? *at : (PtxVariable){0};
    pass_text(archive, &seen.name);
    seen.function = pass_function(archive, seen.function);
    PASS(seen.index), PASS(seen.space), PASS(seen.linkage), PASS(seen.type), PASS(seen.bytes);
    PASS(seen.alignment), PASS(seen.is_array), PASS(seen.is_managed), PASS(seen.reg),
        PASS(seen.line);
    if (at)
      at->alignment = seen.alignment;
    else
      *(module->variables[i] = ptx_allocate(module, sizeof seen)) = seen;
  }
}

static void pass_list(Archive *archive, PtxVariable ***list) {
  PASS_LENGTH(*list);
  for (size_t i = 0; i < arrlenu(*list); i++) (*list)[i] = pass_variable(archive, (*list)[i]);
}

static void pass_body(Archive *archive, PtxFunction *function) {
  PASS(function->index), PASS(function->is_kernel), PASS(function->is_defined);
  PASS(function->never_returns), PASS(function->min_blocks), PASS(function->max_registers);
  PASS(function->is_lowered), PASS(function->registers_taken), PASS(function->register_limit);
  PASS(function->last_suffix), PASS(function->line);
  PASS_EACH(function->max_threads);
  PASS_EACH(function->required_threads);
  pass_list(archive, &function->parameters), pass_list(archive, &function->results);
  pass_list(archive, &function->variables);
  PASS_LENGTH(function->registers);
  for (PtxRegister *at = function->registers;
       at < function->registers + arrlen(function->registers); at++)
    pass_text(archive, &at->name), PASS(at->type), PASS(at->is_folded), PASS(at->is_narrow);
  PASS_LENGTH(function->labels);
  for (PtxLabel *at = function->labels; at < function->labels + arrlen(function->labels); at++)
    pass_text(archive, &at->name), PASS(at->target);
  PASS_LENGTH(function->instructions);
  for (size_t i = 0; i < arrlenu(function->instructions); i++)
    pass_instruction(archive, &function->instructions[i]);
}

static void pass_all(Archive *archive, PtxFunction **functions) {
  pass_variables(archive);
  for (size_t i = 0; i < arrlenu(functions); i++) pass_body(archive, functions[i]);
}

char *ptx_archive(PtxModule *module, PtxFunction **functions) {
  Archive archive = {.module = module};
  pass_all(&archive, functions);
  arrput(archive.out, '\0');
  return archive.out;
}

void ptx_restore(PtxModule *module, PtxFunction **functions, const char *text) {
  pass_all(&(Archive){module, .in = text}, functions);
}
