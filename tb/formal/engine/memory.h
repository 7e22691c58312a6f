/* Proofs are remembered in the cache, by the digest of a goal's cone. So a part that designs share,
 * such as the barriers, is proved once. */
#pragma once

#include "tb/formal/engine/goals.h"
#include "tb/formal/engine/sat.h"

/* Proves the open goals of kind GOAL_WANTED that the cache has. */
void recall_proofs(Goals *goals);

/* Adds the proved ones. A cache that cannot be written only costs time. */
void remember_proofs(const Goals *goals);

/* So are the steps of inductions, by their clauses. Designs that differ in a little share most. */
void recall_refutations(Refutation **refutations);

/* Adds those from `first` on. */
void remember_refutations(const Refutation *refutations, size_t first);
