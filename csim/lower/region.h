/* A scheduling region: straight-line code, reduced to what a scheduler needs to know.
 *
 * A schedule is an order of the nodes. One warp issues them in that order, at most one a cycle and
 * each as soon as its edges allow, so the order also fixes the stalls. Of two schedules the better
 * has the higher occupancy, and at equal occupancy the shorter length.
 *
 * All lists are stb_ds arrays. Start from {0} and build with the functions below. */
#pragma once

#include <stdbool.h>

enum { REGION_MAX_NODES = 1024, REGION_MAX_PRESSURE = 255 };

typedef struct {
  int node;
  int latency; /* the least number of cycles from the earlier issue to the later; at least 1 */
} RegionEdge;

typedef struct {
  RegionEdge *predecessors, *successors; /* a predecessor always has a lower index */
  int *uses, *defines;                   /* values, without repeats */
  int tail;   /* the region ends no sooner than this many cycles after its issue; at least 1 */
  int height; /* the longest path from its issue to the region's end */
} RegionNode;

/* A value fills registers from the issue of its defining node, or from the start, until the issue
 * of its last user, or to the end. Every value has a user or is live out, and edges put each user
 * after the definition. */
typedef struct {
  int weight; /* in 32-bit registers */
  int users;
  bool is_live_out;
} RegionValue;

typedef struct {
  int node_count;
  RegionNode *nodes; /* in input order */
  RegionValue *values;
  int entry_pressure; /* of all that is live at the start, whether the region uses it or not */
  /* For each pressure, the highest that gives the kernel the same occupancy. */
  int ceiling[REGION_MAX_PRESSURE + 1];
} Region;

typedef struct {
  int pressure; /* the peak, over the start and the moment after each issue */
  int ceiling;  /* of that pressure */
  int length;   /* in cycles */
} ScheduleCost;

int region_add_node(Region *region, int tail);
int region_add_value(Region *region, int weight, bool is_live_out);
void region_add_use(Region *region, int node, int value);
/* A second edge between two nodes only raises the latency of the first. */
void region_add_edge(Region *region, int from, int to, int latency);
/* Sets the heights, once every edge is there. */
void region_finish(Region *region);
void region_free(Region *region);

static inline int region_ceiling(const Region *region, int pressure) {
  return pressure > REGION_MAX_PRESSURE ? pressure : region->ceiling[pressure];
}

/* What issuing a node adds to the pressure, given how many users each value still has. */
int region_pressure_change(const Region *region, int n, const int *users_left);

/* `order` holds each node once, after its predecessors; NULL stands for the input order. */
ScheduleCost schedule_cost(const Region *region, const int *order);

static inline bool schedule_is_better(ScheduleCost a, ScheduleCost b) {
  return a.ceiling != b.ceiling ? a.ceiling < b.ceiling : a.length < b.length;
}

/* Fills `order` with one that keeps few values live: the input order unless it finds a better. */
ScheduleCost frugal_schedule(const Region *region, int *order);

/* Follows `guide`, but pulls urgent nodes forward wherever the pressure stays within `ceiling`. */
void hasten_schedule(const Region *region, const int *guide, int ceiling, int *order);

/* The list scheduler. Fills `order`, with the input order unless it finds a better one. */
ScheduleCost list_schedule(const Region *region, int *order);
