/* Whether an executable graph can take another's parameters, by the rules of cudaGraphExecUpdate.
 */
#pragma once

#include "sw/runtime/graph.h"

/* `flags` are those of the instantiation. Each says why not, or leaves every node of the old graph
 * with its twin in the new. */
bool graph_may_become(Graph *old, Graph *fresh, unsigned long long flags,
                      cudaGraphExecUpdateResultInfo *why);
bool content_may_become(NodeContent *old, NodeContent *fresh, unsigned long long flags,
                        cudaGraphExecUpdateResultInfo *why);

/* Straight after those: copies the parameters. */
void graph_become(Graph *old);
void content_become(NodeContent *old, const NodeContent *fresh);
