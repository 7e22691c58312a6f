/* One SM's L1: its lines, MSHRs and store buffer, and the steps that all protocols share. */
#pragma once

#include "csim/mem/delivery.h"
#include "csim/mem/tags.h"

struct L1Line {
  uint32_t valid;     /* the words that a load may read */
  uint32_t owned;     /* those of them that hold the only current value */
  uint32_t inherited; /* those of them that an earlier kernel left */
  uint8_t warp;       /* the one that brought it in */
  bool buffered;      /* it has an entry in the store buffer */
  Tag *tag;           /* pinned by each packet under way that needs the line to stay */
  Packet *miss;       /* its MSHR */
  ByteMask dirty;     /* the bytes stored here that the L2 has not heard of */
  ByteMask written;   /* all that were ever stored here: the host may be writing the others */
  uint64_t settled;   /* when the words that it last came to own are really here */
  uint8_t *data;
};

typedef struct {
  uint64_t last_write; /* the newest that it waits for */
  uint32_t writes_left, token;
} Fence;

struct L1 {
  Tag *tags; /* by set and way */
  L1Line *lines;
  uint64_t clock, port_free;
  Sender *last_sender; /* the last to book the port */
  int sm, free_mshrs;
  unsigned uncached; /* packets under way that hold no MSHR */
  bool refused;      /* the client is waiting for unblocked() */

  uint8_t (*data)[LINE_BYTES];
  L1Line **store_buffer; /* stb_ds array, oldest first; the data waits in the lines */
  Packet *drain_timer;
  bool timer_runs;
  void *storage; /* of the tags, lines and data */

  uint64_t writes_sent;
  uint32_t writes_pending;
  Fence *fences; /* stb_ds array */
};

/* A request, and what the tags said of it. */
typedef struct {
  L1 *l1;
  L1Line *line; /* NULL if absent */
  const MemRequest *request;
  MemReply reply;
} Lookup;

void l1_init(L1 *l1, int sm, size_t lines);
void l1_free(L1 *l1);

static inline uint64_t l1_address(const L1Line *line) { return line->tag->address; }

L1Line *l1_find(const Mem *mem, const L1 *l1, uint64_t address);
Lookup l1_look_up(const Mem *mem, L1 *l1, const MemRequest *request);

/* Makes sure of lookup->line, evicting another if need be. False if every way is in use. */
bool l1_claim(Mem *mem, Lookup *lookup);

/* Gives up copies of some words, but never one that is owned or freshly stored. A fill under way
 * will not bring them back. A line left with nothing is freed. */
void l1_invalidate(L1Line *line, uint32_t words);

/* Completes a load from the line if it holds the words. */
bool l1_load_hit(Mem *mem, Lookup *lookup);

/* Adds the request to its line's MSHR, which must exist. */
MemOutcome l1_merge(Mem *mem, Lookup *lookup);

/* Takes a line and an MSHR, and asks the L2 for `words`. `serve` must leave in packet->words those
 * that it put in the line; they become valid when the answer is back. */
MemOutcome l1_miss(Mem *mem, Lookup *lookup, uint32_t words, PacketStep *serve);

/* A hit, a merge, or a miss that brings from device memory every word that the line lacks. */
MemOutcome l1_load(Mem *mem, Lookup *lookup);

/* A packet that holds no MSHR. Check l1_is_congested() first, where a request can be refused. */
Packet *l1_new_uncached(Mem *mem, L1 *l1, uint64_t address, uint32_t words);
bool l1_is_congested(const Mem *mem, const L1 *l1);

/* Sends written words to the L2. This is their timing: the values have moved already. */
void l1_send_write_back(Mem *mem, L1 *l1, uint64_t address, uint32_t words);
