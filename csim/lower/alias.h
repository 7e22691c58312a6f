/* Alias analysis, by state space and by base plus offset. Two pointers with different bases may
 * always be equal. Only one thread is considered: threads that race have no order to keep. */
#pragma once

#include "csim/ptx/ptx.h"

/* An address, as some unknown value or a variable's address, plus a constant. */
typedef struct {
  int value; /* a number for the unknown; 0 with a variable or a bare constant */
  const PtxVariable *variable;
  uint64_t offset;
} Pointer;

/* The memory that a load or store touches. */
typedef struct {
  PtxSpace space;
  Pointer start;
  unsigned bytes;    /* 0 where only the space is known */
  bool is_read_only; /* for as long as the kernel runs */
} Footprint;

/* What registers hold at one point of a walk along straight-line code. Start from {0}. */
typedef struct {
  struct {
    int key;
    Pointer value;
  } *registers;
  int unknowns;
} Pointers;

/* With NULL for `pointers`, the footprint is good for comparing with one from anywhere. */
Footprint footprint_of(Pointers *pointers, const PtxInstruction *access);
void pointers_step(Pointers *pointers, const PtxInstruction *instruction);
void pointers_free(Pointers *pointers);

bool footprints_share_base(const Footprint *a, const Footprint *b);
bool may_alias(const Footprint *a, const Footprint *b);
