/* The records that make up the memory system. They refer to one another, so they are declared
 * together; the header named with each has its operations. */
#pragma once

#include "csim/mem/line.h"
#include "csim/mem/request.h"
#include "csim/mem/tags.h"
#include "csim/mem/wheel.h"

typedef struct Counters Counters;
typedef struct L1 L1;
typedef struct L1Line L1Line;
typedef struct Packet Packet;

/* l2.h */

typedef struct {
  uint64_t filled;      /* when the last sector asked of DRAM is here */
  uint32_t registered;  /* the words that some L1 owns */
  uint8_t valid, dirty; /* sectors */
} L2Line;

typedef struct {
  Tags tags; /* by bank, set and way */
  L2Line *lines;
  uint8_t (*owners)[LINE_WORDS]; /* the SM of each registered word */
  uint64_t *bank_free;           /* in ticks, as is sector_ticks */
  uint32_t banks, sets, ways, interleave;
  uint32_t sector_ticks, dirty_ways;
  uint32_t partition_banks;         /* in each partition */
  uint8_t fetched[ALL_SECTORS + 1]; /* the sectors read from DRAM, by those that missed */
  bool is_hashed, is_partitioned;
  _Alignas(64) uint64_t clock; /* the L1s read the rest */
} L2;

typedef struct {
  uint32_t set; /* the index of its first way */
  uint32_t bank;
} L2Place;

/* packet.h and delivery.h */

typedef void PacketStep(Mem *mem, Packet *packet);

/* A request that completes with the packet. */
typedef struct {
  const Access *access; /* NULL if there is nothing (left) to perform */
  uint32_t lanes, token;
} Waiter;

/* What a write carries, or the words that the L2 has read for a request that keeps no line. */
typedef struct {
  uint8_t data[LINE_BYTES];
  uint64_t bytes[2];
} Payload;

enum { INLINE_WAITERS = 3 };

/* The network and the L2 mostly use just the first of its lines in the host's cache. */
struct Packet {
  _Alignas(64) Event event;
  PacketStep *step; /* what happens at event.time */
  uint64_t address;
  L1Line *line; /* the line that it holds in place, if any */
  L2Place place;
  uint32_t words;
  uint16_t sender; /* the network end that answers */
  uint8_t sm, payer;
  uint8_t flits; /* of the answer; but until it is posted, the request's sectors */
  bool served;   /* the L2 has acted on it */
  bool evict_first, atomic, has_image;

  _Alignas(64) PacketStep *finish; /* what happens when the answer is back; may be NULL */
  L1 *l1;
  uint64_t write_number; /* counts the L1's writes from 1, for fences; 0 if this is none */
  Packet *next_spare;
  uint8_t waiter_count;
  Waiter *more_waiters; /* those after `waiters`; it stays with the record */
  Waiter waiter;

  Payload payload;
  Waiter waiters[INLINE_WAITERS];
};

/* A request or an answer, and when it leaves or reaches its L1. */
typedef struct {
  Packet *packet;
  uint64_t cycle;
} Letter;

/* The answers that wait to cross a crossbar from one of its ends, oldest first. */
typedef struct {
  Packet *first, *last;
  uint64_t free_at;
  bool is_busy;
} Sender;

/* The network's end of an SM's port. */
typedef struct {
  uint64_t free_at;
  Sender *last_sender;        /* the last to book it */
  Letter *requests, *answers; /* stb_ds arrays, while the L1s run apart */
} SmPort;

/* l1_array.h and l1.h */

struct L1Line {
  _Alignas(64) ByteMask dirty; /* the bytes stored here that the L2 has not heard of */
  Tag *tag;                    /* pinned by each packet under way that needs the line to stay */
  Packet *miss;                /* the newest fill, until that is back */
  uint64_t settled;            /* when the words that it last came to own are really here */
  uint32_t valid;              /* the words that a load may read */
  uint32_t owned;              /* those of them that hold the only current value */
  uint32_t inherited;          /* those of them that an earlier kernel left */
  uint32_t coming;             /* the words that l1_load has asked for */
  uint8_t warp;                /* the one that brought it in */
  bool buffered;               /* it has an entry in the store buffer */
  bool stale; /* a write or a fence has overtaken its fills, which serve only their present waiters
               */
  uint8_t fills;   /* its MSHRs: more than one only if the L1 is sectored */
  bool is_written; /* or else `written` means nothing */

  _Alignas(64) uint8_t data[LINE_BYTES];
  ByteMask written; /* all that were ever stored here: the host may be writing the others */
};

typedef struct {
  uint64_t last_write; /* the newest that it waits for */
  uint32_t writes_left, token;
  bool acquires;
} Fence;

struct L1 {
  _Alignas(64) Tags tags;
  uint64_t clock;
  unsigned used_ways; /* those above are empty in every set */
  int sm, free_mshrs;
  unsigned uncached; /* packets under way that hold no MSHR */
  bool refused;      /* the client is waiting for unblocked() */
  uint8_t payer;     /* of the request in hand */
  Counters *payers;
  Packet *spare;

  /* While it runs apart: its own time, and two stb_ds arrays. */
  const uint64_t *cycle;
  Letter *outbox, *inbox;
  size_t received;

  uint64_t writes_sent;
  uint32_t writes_pending;
  Fence *fences; /* stb_ds array */
  uint64_t unheeded_changes;

  L1Line **store_buffer; /* stb_ds array, oldest first; the data waits in the lines */
  Packet *drain_timer;
  bool timer_runs;

  uint8_t *ways[MAX_WAYS]; /* each has a line for each set, and made when it is first used */
};

/* A request, and what the tags said of it. */
typedef struct {
  L1 *l1;
  L1Line *line; /* NULL if absent */
  const MemRequest *request;
  MemReply reply;
} Lookup;

/* protocol.h */

typedef struct {
  MemOutcome (*load)(Mem *mem, Lookup *lookup);
  MemOutcome (*store)(Mem *mem, Lookup *lookup);
  MemOutcome (*atomic)(Mem *mem, Lookup *lookup);

  /* A line leaves the store buffer: start to make its dirty bytes visible. */
  void (*publish)(Mem *mem, L1 *l1, L1Line *line);

  /* The rest is for a protocol whose L1s own words. Each ends the ownership of a line's words:
   * because the L1 evicts it, because the L2 does, or (in no time) for the host. */
  void (*write_back)(Mem *mem, L1 *l1, L1Line *line);
  void (*recall)(Mem *mem, L2Line *line, uint64_t address);
  void (*surrender)(Mem *mem, L1Line *line);
} Protocol;
