#include "tb/signoff/functional.h"

#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "tb/signoff/visible.h"

typedef struct {
  const char *policies, *description;
} Situation;

/* Each list follows one situation that the ports share. */
#define SITUATION(policies, description, condition) {policies, description},
static const Situation warp_situations[] = {{"", "a reset comes while warps wait"},
#include "tb/signoff/warp_situations.def"
                                            {0}};
static const Situation block_situations[] = {{"", "a reset comes while blocks are left"},
#include "tb/signoff/block_situations.def"
                                             {0}};
#undef SITUATION

_Static_assert(COUNT_OF(warp_situations) <= 64 && COUNT_OF(block_situations) <= 64, "one bit each");

#define SITUATION(policies, description, condition) met |= (condition) ? bit(number) : 0, number++;

static uint64_t warp_situations_met(const WarpParams *size, const WarpMonitor *was,
                                    const WarpIn *in, const WarpOut *out, const WarpOut *last) {
  uint64_t met = 0;
  unsigned number = 1;
#include "tb/signoff/warp_situations.def"
  return met;
}

static uint64_t block_situations_met(const BlockParams *size, const BlockMonitor *was,
                                     const BlockIn *in, const BlockOut *out, const BlockOut *last) {
  uint64_t met = 0;
  unsigned number = 1;
#include "tb/signoff/block_situations.def"
  return met;
}

void functional_see(Functional *functional, const SchedulerUnit *unit, const Step *step) {
  const PortParams *params = &unit->port->params;
  const Monitor *was = &functional->before;
  const PortOut *last = &functional->last_out;
  bool is_warp = params->kind == PORT_WARP;
  if (step->cycle) /* the first cycle of an episode has none before it */
    functional->reached |= step->reset ? (is_warp ? was->warp.waiting : was->block.undelivered) != 0
                           : is_warp
                               ? warp_situations_met(&params->warp, &was->warp, &step->in.warp,
                                                     &unit->out.warp, &last->warp)
                               : block_situations_met(&params->block, &was->block, &step->in.block,
                                                      &unit->out.block, &last->block);
  functional->before = unit->monitor;
  functional->last_out = unit->out;
}

static bool names_policy(const char *policies, const PortParams *params) {
  const char *name = port_policy_name(params);
  return token_among(&(Token){TOKEN_WORD, name, .end = name + strlen(name)}, policies);
}

void functional_visit(const Functional *functional, const Design *design, SituationVisitor *visit,
                      void *context) {
  const PortParams *params = &design->port.params;
  const Situation *situations = params->kind == PORT_WARP ? warp_situations : block_situations;
  for (unsigned i = 0; situations[i].description; i++) {
    bool reached = bits_has(functional->reached, i);
    if (design->built_in ? !*situations[i].policies || names_policy(situations[i].policies, params)
                         : !*situations[i].policies || reached)
      visit(context, situations[i].description, reached);
  }
}
