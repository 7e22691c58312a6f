/* From the parameters that a program gives for a node, to what the node holds. */
#pragma once

#include "sw/runtime/graph.h"

/* For a new node of `graph`. That of an allocation makes its lease, and sets the address in
 * `params`.
 */
cudaError_t content_make(NodeContent *content, const Graph *graph, cudaGraphNodeParams *params);

/* For a node that has these parameters from now on, and keeps its attributes. */
cudaError_t content_remake(NodeContent *content, const Node *node, cudaGraphNodeParams *params);

/* Finds a kernel's code again, since a reset may have unloaded it. */
void content_refresh(NodeContent *content);

/* The parameters as the program reads them. They point into the content. */
const cudaGraphNodeParams *content_params(NodeContent *content);
