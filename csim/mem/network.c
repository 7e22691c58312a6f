#include "csim/mem/network.h"

#include "base/alloc.h"
#include "csim/mem/line.h"
#include "csim/mem/request.h"

enum { HEADER_BYTES = 8 };

typedef enum { EAST, WEST, SOUTH, NORTH, DIRECTIONS } Direction;

/* SM i sits at node i, and the banks are spread evenly. Both wrap round if nodes are few. */
static void lay_out_mesh(Network *network, const GpuConfig *config) {
  unsigned width = config->noc_mesh_width, nodes = width * config->noc_mesh_height;
  unsigned sms = config->gpu_sms, banks = config->l2_banks;
  network->width = width;
  network->link_free = xcalloc((size_t)nodes * DIRECTIONS, sizeof(uint64_t));
  network->place = xcalloc(sms + banks, sizeof(MeshPlace));
  for (unsigned end = 0; end < sms + banks; end++) {
    unsigned node = end < sms ? end % nodes : (end - sms) * nodes / banks;
    network->place[end] = (MeshPlace){(uint8_t)(node % width), (uint8_t)(node / width)};
  }
}

void network_init(Network *network, const GpuConfig *config, Counters *counters) {
  *network = (Network){
      .counters = counters,
      .port_free = xcalloc(config->gpu_sms + config->l2_banks, sizeof(uint64_t)),
      .port = xcalloc(config->gpu_sms + config->l2_banks, sizeof(uint16_t)),
      .queues_at_inputs =
          config->noc_topology == TOPOLOGY_CROSSBAR && config->noc_queues == QUEUES_AT_INPUTS,
      .latency = config->noc_latency,
      .hop_latency = config->noc_hop_latency,
  };
  unsigned request_bytes =
      config->noc_request_bytes ? config->noc_request_bytes : config->noc_flit_bytes;
  for (unsigned sectors = 0; sectors < COUNT_OF(network->flits); sectors++) {
    unsigned bytes = HEADER_BYTES + sectors * SECTOR_BYTES;
    network->flits[sectors] = (uint8_t)((bytes - 1) / config->noc_flit_bytes + 1);
    network->request_flits[sectors] = (uint8_t)((bytes - 1) / request_bytes + 1);
  }
  /* The SMs of a port are far apart in number, so that a small grid gets a port for each block. */
  unsigned sms = config->gpu_sms, sm_ports = (sms - 1) / config->noc_sms_per_port + 1;
  for (unsigned end = 0; end < sms + config->l2_banks; end++)
    network->port[end] = (uint16_t)(end < sms ? end % sm_ports : end);
  if (config->noc_topology == TOPOLOGY_MESH) lay_out_mesh(network, config);
}

void network_free(Network *network) {
  free(network->port_free);
  free(network->port);
  free(network->link_free);
  free(network->place);
}

/* Joins a link's backlog, and returns when the last flit has crossed. */
static uint64_t cross(uint64_t *free_at, unsigned flits, uint64_t now) {
  *free_at = MAX(*free_at, now) + flits;
  return *free_at;
}

/* Moves one node towards `goal`, along x first, and returns the link taken. */
static uint64_t *hop(Network *network, MeshPlace *at, MeshPlace goal) {
  uint64_t *links = &network->link_free[(size_t)(at->y * network->width + at->x) * DIRECTIONS];
  Direction way = at->x < goal.x ? EAST : at->x > goal.x ? WEST : at->y < goal.y ? SOUTH : NORTH;
  at->x = (uint8_t)(at->x + (way == EAST) - (way == WEST));
  at->y = (uint8_t)(at->y + (way == SOUTH) - (way == NORTH));
  return &links[way];
}

uint64_t network_send(Network *network, int from, int to, unsigned flits, uint64_t now,
                      uint64_t ready) {
  uint64_t injected = cross(&network->port_free[network->port[from]], flits, now);
  uint64_t sent = MAX(injected, ready + flits), hops = 1;
  if (network->place) {
    MeshPlace at = network->place[from], goal = network->place[to];
    for (hops = 0; at.x != goal.x || at.y != goal.y; hops++) {
      uint64_t crossed = cross(hop(network, &at, goal), flits, now);
      sent = MAX(sent, crossed);
    }
  }
  network->counters->noc_flits += flits * hops;
  return sent + network->latency + hops * network->hop_latency;
}
