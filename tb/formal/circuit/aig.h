/* An and-inverter graph with registers: the form in which a design is simulated and proved.
 * A node comes after its operands, and no two nodes have the same ones. */
#pragma once
#include <stdint.h>

#include "base/digest.h"

/* Twice a node's number, and 1 more for its inverse. */
typedef uint32_t Lit;
enum { LIT_FALSE, LIT_TRUE, LIT_NONE = INT32_MAX };

/* An input, which is free in every cycle, or one bit of a register. */
typedef struct {
  Lit self;
  Lit next;         /* LIT_NONE for an input */
  Lit initial;      /* LIT_NONE if it powers on with either value */
  const char *name; /* of its wire, borrowed; "" if it has none */
  unsigned bit;
} Leaf;

/* The operands are in the order first given, so that copies of a part look alike. */
typedef struct {
  Lit left, right; /* of a leaf, LIT_NONE and its number */
} Node;

/* The arrays are stb_ds's. Node 0 is the constant. */
typedef struct {
  Node *nodes;
  uint8_t *readers; /* of each node, counted up to 2 */
  Leaf *leaves;
  uint32_t *buckets;
  size_t bucket_count;
} Aig;

void aig_start(Aig *aig);
void aig_free(Aig *aig);

/* An input, until it is given a `next`. */
Lit aig_leaf(Aig *aig, const char *name, unsigned bit);
Lit aig_and(Aig *aig, Lit a, Lit b);
Lit aig_xor(Aig *aig, Lit a, Lit b);
Lit aig_mux(Aig *aig, Lit select, Lit high, Lit low);
static inline Lit aig_or(Aig *aig, Lit a, Lit b) { return aig_and(aig, a ^ 1, b ^ 1) ^ 1; }

static inline Node aig_node(const Aig *aig, Lit lit) { return aig->nodes[lit / 2]; }
static inline bool aig_is_gate(const Aig *aig, Lit lit) {
  return lit > LIT_TRUE && aig_node(aig, lit).left != LIT_NONE;
}

/* NULL for a gate or a constant. */
static inline Leaf *aig_leaf_of(const Aig *aig, Lit lit) {
  return lit > LIT_TRUE && !aig_is_gate(aig, lit) ? &aig->leaves[aig_node(aig, lit).right] : NULL;
}

/* Whether a gate's node is the inverse of parts[0] ? parts[1] : parts[2]. */
bool aig_is_multiplexer(const Aig *aig, Lit lit, Lit parts[3]);

/* A condition under which `lit` only passes `kept` on, through at most `depth` gates or
 * multiplexers. For a register and its next value, that it is not written. */
Lit aig_keeps(Aig *aig, Lit lit, Lit kept, unsigned depth);

/* A flag for each node: whether one of `roots` depends on it, in this cycle or, with
 * `through_registers`, in any earlier one. The caller frees them. */
bool *aig_cone(const Aig *aig, const Lit *roots, size_t count, bool through_registers);

/* For aig_digest: a hash of each node that does not depend on the numbering. The caller frees them.
 */
uint64_t *aig_shapes(const Aig *aig);

/* Adds the whole cone of `root`. Two with one digest take the same values, in any design. */
void aig_digest(const Aig *aig, const uint64_t *shapes, Lit root, Digest *digest);
