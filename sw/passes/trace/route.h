/* Where code can be hoisted to from a block, and what it would cross on the way. */
#pragma once

#include "sw/passes/trace/steps.h"

typedef enum {
  ROUTE_BRANCH, /* above the branch that leads here; what could fault gets its condition */
  ROUTE_REGION, /* above code that always ends here, so that the same lanes run it */
  ROUTE_JOIN    /* above a join; each other way in gets a copy, as compensation */
} RouteKind;

typedef struct {
  RouteKind kind;
  int source, target;
  int *crossed; /* stb_ds array: the blocks of a region */
  double share; /* of the warps that run the hoisted code, those that would have anyway */
} Route;

/* The caller frees `crossed`. Returns false if the source has no route of that kind. */
bool find_route(const Cfg *cfg, const Traces *traces, int source, RouteKind kind, Route *route);

/* Whether a load of the source block cannot fault even in lanes that take the other edge. */
bool is_safe_to_speculate(const Cfg *cfg, const Route *route, int load);
