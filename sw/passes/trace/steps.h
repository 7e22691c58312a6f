/* The steps of trace scheduling. Each takes an analysed graph. */
#pragma once

#include "sw/passes/trace/cfg.h"

/* select.c. Traces are chains of blocks; each array is by block, and holds PTX_NONE at an end. */
typedef struct {
  int *before, *after;
} Traces;

Traces traces_select(const Cfg *cfg);
void traces_free(Traces *traces);
/* Joins the traces so that few warps have to jump, and returns all blocks as an stb_ds array. */
int *traces_lay_out(const Cfg *cfg, Traces *traces);

/* The unconditional jumps that the profile's warps would run, were the blocks in this order. */
double layout_jumps(const Cfg *cfg, const int *order);

/* predicate.c. Appends instructions to `code` so that they act only where a branch's condition has
 * one outcome. Start from the first four fields. */
typedef struct {
  const Job *job;
  PtxInstruction **code;
  int guard;
  bool is_negated;
  int inner;    /* the last guard that was combined with it, plus one */
  int combined; /* their conjunction */
  bool is_inner_negated;
} Predication;

Predication predication_for(const Cfg *cfg, int from, int to, PtxInstruction **code);
void append_predicated(Predication *predication, PtxInstruction instruction);
void append_speculated(Predication *predication, PtxInstruction instruction);

/* An edit that is worth trying. It is kept only if the occupancy holds. */
typedef struct {
  Cfg cfg; /* the edited copy, not analysed */
  int line;
  char *summary; /* owned */
} Proposal;

/* convert.c. Replaces the branch that ends `head`, and its one or two sides, by guarded code. */
bool propose_conversion(const Cfg *cfg, int head, Proposal *proposal);

/* hoist.c. Moves up to `most` long loads out of `source`, with what they depend on, to an earlier
 * place on its trace. Returns how many it moved. */
int propose_hoist(const Cfg *cfg, const Traces *traces, int source, int most, Proposal *proposal);
