/* Static timing by the library's tables, with each net's load lumped at its driver. For a netlist
 * of cells alone it gives what OpenSTA does. It also knows RAMs and clock gates, and power needs
 * its slews. */
#pragma once

#include "sw/synth/layout/netlist.h"

/* The latest edge of one direction on a net. */
typedef struct {
  double time, slew; /* the time is -INFINITY if no register leads there */
  NetId from;        /* the input that caused it; NET_LOW where a path starts */
  Edge from_edge;
} Arrival;

typedef struct {
  const Instance *instance;
  NetId net;
  Edge edge;
  double period; /* the shortest that it allows, in ns */
} Endpoint;

typedef struct {
  const Netlist *netlist;
  double stretch;
  Arrival (*arrivals)[EDGES]; /* by net */
  Endpoint worst;
} Timing;

/* With the wires `stretch` times as long. It is to be freed even after an error. */
bool timing_analyse(Timing *timing, const Netlist *netlist, double stretch, Error *error);
void timing_free(Timing *timing);

/* The slowest path into a clocked instance. */
Endpoint timing_at(const Timing *timing, const Instance *instance);

/* The register or RAM at which the worst path starts. */
const Instance *timing_start(const Timing *timing);

/* An instance's name as the RTL has it. The caller frees it. */
char *instance_rtl_name(const Instance *instance);

/* The worst path, cell by cell. The caller frees it. */
char *timing_describe(const Timing *timing);
