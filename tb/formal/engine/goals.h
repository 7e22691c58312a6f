/* What the engines work on: literals of a graph that should be true in every cycle of every run
 * from power-on. Nothing is assumed. The inputs are free, so a goal's truth depends on its cone
 * alone. */
#pragma once

#include "tb/formal/circuit/words.h"

enum { MAX_DEPTH = 8 };

typedef enum { GOAL_OPEN, GOAL_PROVED, GOAL_BROKEN } GoalState;

/* Its part in an induction. */
typedef enum {
  GOAL_GUESS, /* these two are tried only when another goal needs them */
  GOAL_LEMMA,
  GOAL_WANTED,
  GOAL_ALONE,    /* from here on, no other goal relies on it */
  GOAL_DOUBTFUL, /* and it is likely to be false */
  GOAL_DEFERRED, /* it is left out */
} GoalKind;

typedef struct {
  Lit holds;
  const char *name; /* borrowed */
  GoalKind kind;
  Lit weaker;     /* takes its place if a random run breaks it; or LIT_FALSE */
  unsigned level; /* above 0, it may follow from lower ones within a cycle */
  bool wants_witness;
  bool is_premise; /* the graph has all the legal runs only for as long as it holds */

  GoalState state;
  unsigned
      cycles; /* while open, no run this long breaks it; once broken, the length of one that does */
  unsigned depth;      /* of the induction that proved it; 0 for another method */
  bool is_conditional; /* it is open only because a premise is */
  bool is_recalled;    /* its proof is from the cache */
  bool *witness;       /* an stb_ds array: the watched literals in each cycle of that run */
  bool needs_unreset;  /* some register of that run powers on high */
} Goal;

typedef struct {
  Aig *aig;
  Lit running;  /* a register that is low only in the first cycle, in which every goal holds */
  Word watched; /* the inputs that make up a witness */
  Word cuts;    /* signals that most goals can take for inputs, and so leave out their cones */
  Goal *goals;  /* an stb_ds array */
} Goals;
