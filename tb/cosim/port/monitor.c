#include "tb/cosim/port/monitor.h"

#include <string.h>

void monitor_start(Monitor *monitor, const Port *port) {
  memset(monitor, 0, sizeof *monitor);
  monitor->port = port;
  if (port->params.kind == PORT_WARP)
    warp_monitor_start(&monitor->warp, &port->params.warp, port->reads);
  else
    block_monitor_start(&monitor->block, &port->params.block, port->reads);
}

void monitor_free(Monitor *monitor) {
  if (monitor->port->params.kind == PORT_BLOCK) block_monitor_free(&monitor->block);
}

static bool breaks_quiet(const Monitor *monitor, const PortIn *in, const PortOut *out) {
  const Port *port = monitor->port;
  return monitor->was_quiet && inputs_equal(&port->layout, in, monitor->quiet_in) &&
         signals_differ(&port->outputs, out, &monitor->quiet_out);
}

const char *monitor_check(const Monitor *monitor, const PortIn *in, const PortOut *out) {
  const PortParams *params = &monitor->port->params;
  bool drifted = breaks_quiet(monitor, in, out);
  return params->kind == PORT_WARP
             ? warp_monitor_check(&monitor->warp, &in->warp, &out->warp, drifted)
             : block_monitor_check(&monitor->block, &params->block, &in->block, &out->block,
                                   drifted);
}

void monitor_clock(Monitor *monitor, const PortIn *in, const PortOut *out) {
  const PortParams *params = &monitor->port->params;
  monitor->was_quiet = params->kind == PORT_WARP ? out->warp.quiet : out->block.quiet;
  if (monitor->was_quiet) {
    inputs_pack(&monitor->port->layout, in, monitor->quiet_in);
    monitor->quiet_out = *out;
  }
  if (params->kind == PORT_WARP)
    warp_monitor_clock(&monitor->warp, &in->warp, &out->warp);
  else
    block_monitor_clock(&monitor->block, &params->block, &in->block, &out->block);
}

void monitor_repair(const Monitor *monitor, const PortIn *before, PortIn *in) {
  const PortParams *params = &monitor->port->params;
  if (params->kind == PORT_WARP)
    warp_monitor_repair(&monitor->warp, &params->warp, &before->warp, &in->warp);
  else
    block_monitor_repair(&monitor->block, &params->block, &in->block);
}

void monitor_describe(const Monitor *monitor, FILE *stream) {
  const PortParams *params = &monitor->port->params;
  if (params->kind == PORT_WARP)
    warp_monitor_describe(&monitor->warp, stream);
  else
    block_monitor_describe(&monitor->block, &params->block, stream);
}
