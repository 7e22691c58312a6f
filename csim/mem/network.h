/* The on-chip network: a crossbar each way, or a mesh with dimension-ordered routes.
 *
 * Every link carries one flit a cycle and remembers when its backlog ends. A message joins the
 * backlog of each link on its route and is held up by the longest, so two messages between the same
 * ends arrive in order. The receiving end's own port is its business. */
#pragma once

#include <stdint.h>

#include "csim/config/config.h"
#include "csim/counters/counters.h"

typedef struct {
  uint8_t x, y;
} MeshPlace;

/* The ends are numbered SMs first, then L2 banks. */
typedef struct {
  Counters *counters;
  uint64_t *port_free; /* by port: when it can next inject */
  uint16_t *port;      /* by end */
  uint64_t *link_free; /* mesh only: by node and direction */
  MeshPlace *place;    /* mesh only: by end */
  unsigned width, latency, hop_latency;
  uint8_t flits[5];         /* of a message, by the sectors that it carries */
  uint8_t request_flits[5]; /* likewise, from an SM to a bank */
  bool queues_at_inputs;
} Network;

void network_init(Network *network, const GpuConfig *config, Counters *counters);
void network_free(Network *network);

/* Books a message at cycle `now` that is ready to leave at `ready`, and returns the cycle at which
 * its last flit arrives. */
uint64_t network_send(Network *network, int from, int to, unsigned flits, uint64_t now,
                      uint64_t ready);
