/* Holds each operand against the shape that its instruction's form asks for. */
#include "csim/ptx/parser.h"

typedef struct {
  Parser *parser;
  const char *place;
  const PtxInstruction *instruction;
} Site;

static noreturn void reject_operand(const Site *site, const char *wanted) {
  reject_at(site->parser, site->place, "%s needs %s here", site->instruction->mnemonic, wanted);
}

static void check_register(const Site *site, const Shape *shape, const PtxOperand *operand) {
  unsigned has = ptx_type_bytes(operand->type), needs = ptx_type_bytes(shape->type);
  bool fits = (operand->type == PTX_PRED) == (shape->type == PTX_PRED) &&
              (has == needs || (has > needs && shape->may_be_wider));
  if (!fits)
    reject_at(site->parser, site->place, "%s needs a .%s here, but %s is a .%s",
              site->instruction->mnemonic, ptx_type_name(shape->type),
              site->parser->function->registers[operand->index].name, ptx_type_name(operand->type));
  bool may_negate = !shape->is_written && (shape->may_select || shape->type == PTX_PRED);
  if ((operand->is_negated && !may_negate) || (operand->selector && !shape->may_select))
    reject_operand(site, "a plain register");
}

static void fit_scalar(const Site *site, const Shape *shape, PtxOperand *operand) {
  PtxOperandKind kind = operand->kind;
  if (shape->is_constant && kind != PTX_OPERAND_IMMEDIATE) reject_operand(site, "a constant");
  if (kind == PTX_OPERAND_REGISTER) {
    check_register(site, shape, operand);
  } else if (shape->is_written) {
    if (kind != PTX_OPERAND_SINK) reject_operand(site, "a register");
  } else if (kind == PTX_OPERAND_IMMEDIATE) {
    Constant constant = {operand->type, operand->value};
    operand->value = convert_constant(site->parser, site->place, constant, shape->type);
  } else {
    bool is_symbol = kind == PTX_OPERAND_VARIABLE || kind == PTX_OPERAND_FUNCTION;
    if (kind != PTX_OPERAND_SPECIAL && !(is_symbol && shape->may_be_symbol))
      reject_operand(site, "a register or a constant");
  }
  operand->type = shape->type;
  operand->is_written = shape->is_written;
}

static void fit_elements(const Site *site, Shape shape, PtxOperand *vector) {
  shape.may_be_symbol = false;
  for (int i = 0; i < vector->count; i++) fit_scalar(site, &shape, &vector->elements[i]);
  vector->type = shape.type;
  vector->is_written = shape.is_written;
}

static void fit_vector(const Site *site, const Shape *shape, PtxOperand *operand) {
  int width = site->instruction->vector;
  if (width == 1 && operand->kind != PTX_OPERAND_VECTOR) {
    fit_scalar(site, shape, operand);
    return;
  }
  if (operand->kind != PTX_OPERAND_VECTOR || operand->count != width)
    reject_operand(site, ptx_format(site->parser->module, "a vector of %d", width));
  fit_elements(site, *shape, operand);
}

static void fit_parts(const Site *site, Shape shape, PtxOperand *operand) {
  if (operand->kind != PTX_OPERAND_VECTOR) {
    fit_scalar(site, &shape, operand);
    return;
  }
  PtxType whole = shape.type;
  if (operand->count != 2 && (operand->count != 4 || whole == PTX_B16))
    reject_operand(site, "two or four equal parts");
  shape.type -= operand->count == 2 ? 1 : 2; /* types.def lists each kind by doubling width */
  fit_elements(site, shape, operand);
  operand->type = whole;
}

static void fit_fragment(const Site *site, Shape shape, PtxOperand *operand) {
  Fragment fragment = ptx_fragment(site->instruction, shape.part);
  bool is_whole = fragment.type == PTX_F64 || fragment.type == PTX_F32;
  shape.type = is_whole ? fragment.type : PTX_B32;
  if (operand->kind != PTX_OPERAND_VECTOR || operand->count != (int)fragment.written)
    reject_operand(site, ptx_format(site->parser->module, "a vector of %u", fragment.written));
  fit_elements(site, shape, operand);
}

static bool holds_address(const PtxOperand *operand) {
  unsigned bytes = ptx_type_bytes(operand->type);
  return operand->kind == PTX_OPERAND_REGISTER && (bytes == 4 || bytes == 8) &&
         !operand->is_negated && !operand->selector;
}

static void fit_address(const Site *site, PtxOperand *operand) {
  if (operand->kind != PTX_OPERAND_ADDRESS) reject_operand(site, "an address in square brackets");
  PtxOperand *base = operand->elements;
  PtxSpace space = site->instruction->space;
  if (base->kind == PTX_OPERAND_IMMEDIATE) {
    base->type = PTX_U64;
  } else if (base->kind != PTX_OPERAND_VARIABLE) {
    if (!holds_address(base)) reject_operand(site, "an address of 32 or 64 bits");
  } else if (space && base->variable->space != space && site->instruction->opcode != PTX_OP_CP) {
    reject_at(site->parser, site->place, "'%s' is in .%s, not in .%s", base->variable->name,
              ptx_space_name(base->variable->space), ptx_space_name(space));
  }
}

/* Layers and samples come first among the coordinates, and three are padded to four. */
static int coordinate_count(const PtxInstruction *instruction) {
  if (ptx_has(instruction, PTX_MOD_1D)) return 1;
  return ptx_has(instruction, PTX_MOD_2D) || ptx_has(instruction, PTX_MOD_A1D) ? 2 : 4;
}

static void fit_image(const Site *site, const Shape *shape, PtxOperand *operand) {
  if (operand->kind != PTX_OPERAND_IMAGE || operand->count > 3)
    reject_operand(site, "[handle, {coordinates}]");
  PtxOperand *coordinates = &operand->elements[operand->count - 1];
  for (const PtxOperand *handle = operand->elements; handle < coordinates; handle++)
    if (handle->kind != PTX_OPERAND_VARIABLE && !holds_address(handle))
      reject_operand(site, "a texture or surface");
  if (coordinates->kind != PTX_OPERAND_VECTOR) {
    arrput(site->parser->pending, *coordinates);
    *coordinates =
        gather_pending(site->parser, PTX_OPERAND_VECTOR, (int)arrlen(site->parser->pending) - 1);
  }
  if (coordinates->count < coordinate_count(site->instruction) || coordinates->count > 4)
    reject_operand(site, "another number of coordinates");
  fit_elements(site, *shape, coordinates);
}

static void mark_written(PtxOperand *operand) {
  if (operand->kind == PTX_OPERAND_ADDRESS || operand->kind == PTX_OPERAND_IMAGE) return;
  operand->is_written = true;
  for (int i = 0; i < operand->count; i++) mark_written(&operand->elements[i]);
}

void fit_operand(Parser *parser, const char *place, const PtxInstruction *instruction,
                 const Shape *shape, PtxOperand *operand) {
  Site site = {parser, place, instruction};
  if (operand->kind == PTX_OPERAND_PAIR && shape->may_be_paired) {
    operand->is_written = true;
    fit_scalar(&site, &(Shape){.type = PTX_PRED, .is_written = true}, &operand->elements[1]);
    operand = &operand->elements[0];
  }
  bool keeps_braces = shape->kind == SHAPE_ANY || shape->kind == SHAPE_FRAGMENT ||
                      site.instruction->opcode == PTX_OP_LDMATRIX;
  if (operand->kind == PTX_OPERAND_VECTOR && operand->count == 1 && !keeps_braces)
    *operand = operand->elements[0];
  switch (shape->kind) {
    case SHAPE_SCALAR: fit_scalar(&site, shape, operand); break;
    case SHAPE_VECTOR: fit_vector(&site, shape, operand); break;
    case SHAPE_PARTS: fit_parts(&site, *shape, operand); break;
    case SHAPE_ADDRESS: fit_address(&site, operand); break;
    case SHAPE_IMAGE: fit_image(&site, shape, operand); break;
    case SHAPE_FRAGMENT: fit_fragment(&site, *shape, operand); break;
    case SHAPE_ANY:
      if (shape->is_written) mark_written(operand);
  }
}
