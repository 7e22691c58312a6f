#include "tb/cosim/diagnosis/events.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/diagnosis/registers.h"

/* The pick comes first. A single flag with no member concerns them all. */
static const struct {
  const char *label, *flag, *member;
} kinds[PORT_KINDS][EVENT_KINDS] = {
    [PORT_WARP] = {{"issue", "issue", NULL},
                   {"launch", "launch", "launch_warp"},
                   {"arrive", "arrive", "event_warp"},
                   {"release", "released", NULL},
                   {"exit", "exit", "event_warp"},
                   {"miss", "miss", "miss_warp"},
                   {"evict", "evict", "evict_warp"},
                   {"load", "load_done", "load_warp"}},
    [PORT_BLOCK] = {{"block", "valid", "sm"},
                    {"launch", "launch", NULL},
                    {"done", "done", NULL},
                    {"sample", "sample", NULL}},
};

void events_start(Events *events, const Port *port) {
  *events = (Events){.port = port};
  for (size_t k = 0; k < EVENT_KINDS && kinds[port->params.kind][k].label; k++) {
    const char *flag = kinds[port->params.kind][k].flag;
    const char *member = kinds[port->params.kind][k].member;
    events->kinds[k].is_output = signals_find(&port->outputs, flag);
    const Signals *signals = events->kinds[k].is_output ? &port->outputs : &port->inputs;
    events->kinds[k].label = kinds[port->params.kind][k].label;
    events->kinds[k].member = member ? signals_find(signals, member) : NULL;
    events->kinds[k].flag = !member || events->kinds[k].member ? signals_find(signals, flag) : NULL;
  }
}

void events_see(Events *events, const Step *step, const PortOut *out) {
  for (size_t k = 0; k < EVENT_KINDS && !step->reset; k++) {
    const Signal *flag = events->kinds[k].flag, *member = events->kinds[k].member;
    const void *record = events->kinds[k].is_output ? (const void *)out : &step->in;
    if (flag && flag->role == SIGNAL_SET) {
      for (unsigned low = 0; low < flag->bits; low += 8)
        FOR_EACH_BIT(i, ((const uint8_t *)record)[flag->offset + low / 8])
          events->after[low + i][k] = step->cycle + 1;
    } else if (flag && signal_get(flag, record, 0)) {
      if (member) events->after[signal_get(member, record, 0) % BLOCK_MAX_SMS][k] = step->cycle + 1;
      for (unsigned all = member ? 0 : port_members(events->port); all--;)
        events->after[all][k] = step->cycle + 1;
    }
  }
}

uint8_t events_at(const Events *events, unsigned member, uint64_t cycle) {
  uint8_t had = 0;
  for (unsigned k = 0; k < EVENT_KINDS; k++)
    if (events->after[member][k] == cycle + 1) had |= (uint8_t)bit(k);
  return had;
}

char *events_label(const Events *events, uint8_t had) {
  char *label = xstrdup("");
  FOR_EACH_BIT(k, had) {
    if (!events->kinds[k].label) continue;
    char *longer = xasprintf("%s%s%s", label, *label ? "+" : "", events->kinds[k].label);
    free(label);
    label = longer;
  }
  return label;
}

char *events_member_name(const Events *events, unsigned member) {
  return xasprintf("%s %u", events->port->params.kind == PORT_WARP ? "warp" : "SM", member);
}

uint64_t events_latest(const Events *events, unsigned member) {
  uint64_t latest = 0;
  for (size_t k = 1; k < EVENT_KINDS; k++) latest = MAX(latest, events->after[member][k]);
  return latest;
}

char *events_summary(const Events *events, unsigned member) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  const uint64_t *after = events->after[member];
  const char *gap = "";
  for (uint64_t done = 0, next;; done = next, gap = ", ") {
    next = UINT64_MAX;
    for (size_t k = 0; k < EVENT_KINDS; k++)
      if (after[k] > done) next = MIN(next, after[k]);
    if (next == UINT64_MAX) break;
    char *label = events_label(events, events_at(events, member, next - 1));
    fprintf(stream, "%s%s at %" PRIu64, gap, label, next - 1);
    free(label);
  }
  if (!*gap) fputs("no event", stream);
  fclose(stream);
  return text;
}
