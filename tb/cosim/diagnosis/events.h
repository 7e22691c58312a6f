/* What happens to each warp or SM, as seen at the port: launches, barriers, blocks and so on. */
#pragma once

#include "tb/cosim/replay/trace.h"

enum { EVENT_KINDS = 8 };

typedef struct {
  const Port *port;
  struct {
    const char *label;
    const Signal *flag, *member; /* no flag if the port lacks it; no member if the flag is a set */
    bool is_output;
  } kinds[EVENT_KINDS];
  uint64_t after[BLOCK_MAX_SMS][EVENT_KINDS]; /* the cycle after the latest of each, or 0 */
} Events;

void events_start(Events *events, const Port *port);
void events_see(Events *events, const Step *step, const PortOut *out);

/* The kinds that the member had in this cycle, a bit for each. */
uint8_t events_at(const Events *events, unsigned member, uint64_t cycle);

/* Such kinds as words: "arrive", "launch+miss" or "". The caller frees them. */
char *events_label(const Events *events, uint8_t had);

/* "warp 5" or "SM 5". The caller frees it. */
char *events_member_name(const Events *events, unsigned member);

/* The cycle after its latest event other than a pick, or 0. */
uint64_t events_latest(const Events *events, unsigned member);

/* The latest of each kind, in order, as in "launch at 3, arrive at 20". The caller frees it. */
char *events_summary(const Events *events, unsigned member);
