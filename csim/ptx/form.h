/* Decoding a mnemonic against forms.def. Private to csim/ptx. */
#pragma once

#include "csim/ptx/matrix.h"

enum { MAX_SHAPES = 6 };

typedef enum {
  SHAPE_SCALAR,
  SHAPE_VECTOR,
  SHAPE_PARTS,
  SHAPE_ADDRESS,
  SHAPE_IMAGE,
  SHAPE_FRAGMENT,
  SHAPE_ANY
} ShapeKind;

/* What one operand must look like. */
typedef struct {
  ShapeKind kind;
  PtxType type;
  MatrixPart part; /* of a fragment */
  bool is_written, is_optional, is_constant;
  bool may_be_wider, may_be_paired, may_be_symbol, may_select;
} Shape;

typedef struct {
  PtxInstruction instruction; /* unguarded, and without operands */
  int shape_count, required_count;
  Shape shapes[MAX_SHAPES];
} Form;

/* The form keeps a pointer to the mnemonic. */
bool form_decode(const char *mnemonic, Form *form, Error *error);

/* The type with this spelling, or PTX_NO_TYPE. */
PtxType type_named(const char *name);
