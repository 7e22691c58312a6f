/* Graphs as data: nodes, what each holds, and the edges between them. */
#pragma once

#include "sw/runtime/handle.h"
#include "sw/runtime/task.h"

/* It owns its task, a child graph, and a hold on the lease of an allocation or a free. */
typedef struct {
  cudaGraphNodeParams params; /* as the program reads them, but for a kernel's arguments */
  Task task;                  /* a mark, unless it is a kernel, a copy, a fill or a host function */
  void **arguments;           /* stb_ds array of pointers into the task, once they are asked for */
} NodeContent;

NodeContent content_of_task(Task task);
NodeContent content_clone(const NodeContent *content);
void content_free(NodeContent *content);

typedef struct CUgraphNode_st Node;
typedef struct CUgraph_st Graph;

struct CUgraphNode_st {
  NodeContent content;
  Graph *graph;
  Node **before, **after; /* stb_ds arrays, in the order in which the edges were made */
  uint64_t id;
  bool is_disabled;
  union { /* for whoever is walking the graph */
    Node *twin;
    struct Work *work;
    size_t count;
  };
};

struct CUgraph_st {
  Node **nodes; /* stb_ds array, in the order of their making */
  struct {
    uint64_t key;
    Node *value;
  } *clones;     /* stb_ds map, by the id of the original node */
  bool is_owned; /* by a node or a capture, so that the program may not destroy it */
};

Graph *graph_create(void);
Graph *graph_clone(const Graph *original);
void graph_destroy(Graph *graph);

static inline bool graph_is(const Graph *graph) { return handle_is(HANDLE_GRAPH, graph); }
static inline bool node_is(const Node *node) { return handle_is(HANDLE_NODE, node); }
static inline cudaGraphNodeType node_type(const Node *node) { return node->content.params.type; }

/* Whether these are nodes of the graph, each once. */
bool graph_has_all(const Graph *graph, Node *const *nodes, size_t count);

/* It takes over the content. */
Node *graph_add(Graph *graph, NodeContent content, Node *const *before, size_t count);
void graph_remove(Node *node);
Node *graph_clone_of(Graph *clone, const Node *original); /* or NULL */

/* Stops the program at any but an ordinary edge. `edges` may be NULL. */
void graph_check_edges(const cudaGraphEdgeData *edges, size_t count);

bool graph_has_edge(const Node *from, const Node *to);
void graph_connect(Node *from, Node *to);
void graph_disconnect(Node *from, Node *to);

/* Puts the nodes in an order in which every edge leads forward, and likewise those of child graphs.
 * Fails if there is a circle. */
bool graph_sort(Graph *graph);

/* Whether it allocates or frees; and whether it may be given a node that frees this. */
bool graph_has_memory(const Graph *graph);
bool graph_may_free(const Graph *graph, const void *pointer);
