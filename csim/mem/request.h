/* What an SM asks of the memory system, and how it is answered. mem.h has the calls. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "csim/exec/access.h"

typedef struct Mem Mem;

/* The values of the keys that are words. */
enum { COHERENCE_GPU, COHERENCE_DENOVO };
enum { L1_HASH_NONE, L1_HASH_FERMI, L1_HASH_ALL };
enum { STORES_EVICT, STORES_UPDATE };
enum { READ_ONLY_ADVISED, READ_ONLY_UNWRITTEN };
enum { TOPOLOGY_CROSSBAR, TOPOLOGY_MESH };
enum { QUEUES_AT_INPUTS, QUEUES_AT_OUTPUTS };
enum { ACKNOWLEDGES_WRITES, ACKNOWLEDGES_SECTORS };

enum { MEM_LINE_BYTES = ACCESS_LINE_BYTES };

#define MEM_NEVER UINT64_MAX

/* Addresses from here up are timed but hold no values: code, constants and local memory. Each line
 * that is stored to must belong to one SM, whose L1 keeps it under either protocol. */
#define MEM_UNBACKED (UINT64_C(1) << 62)

typedef enum {
  MEM_LOAD,
  MEM_STORE,
  MEM_ATOMIC,
  MEM_FETCH, /* a miss in an instruction or constant cache: reads the L2, and is never refused */
} MemKind;

/* One warp's coalesced access to one line. */
typedef struct {
  uint64_t line;     /* the address of its first byte */
  uint64_t bytes[2]; /* stores and atomics: the bytes written, byte 0 in bit 0 of bytes[0] */
  Access *access;    /* performed for `lanes` where the request is served; NULL for timing only,
                      * which a store or an atomic below MEM_UNBACKED may not be */
  uint32_t lanes;
  uint32_t words; /* the 4-byte words touched */
  uint32_t token; /* the caller's own, handed back on completion */
  MemKind kind;
  uint8_t warp;
  uint8_t payer; /* which of the Counters count it, and all that it causes */
  /* Volatile, .relaxed, .acquire or .release, or a load with .cg or .cv. Such a load trusts no copy
   * that may be stale, and such a store does not linger in the store buffer. */
  bool coherent;
  bool skips_l1;    /* a store with .cg, which leaves no copy there */
  bool evict_first; /* .cs or .lu: the data is unlikely to be used again */
} MemRequest;

typedef enum {
  MEM_HIT,    /* complete, and `access` is free again. So ends a store that the L1 keeps. */
  MEM_MISS,   /* sent on: `access` must live until done() */
  MEM_MERGED, /* joined an earlier miss: likewise */
  /* The rest are refusals. Offer the same request again after unblocked(). */
  MEM_NO_MSHR,    /* none is free, or the line's own cannot take this request */
  MEM_NO_LINE,    /* every way of the set is reserved */
  MEM_QUEUE_FULL, /* too many writes and uncached requests are under way */
} MemOutcome;

typedef struct {
  uint64_t victim; /* the line that this request evicted, or 0 */
  MemOutcome outcome;
  uint16_t set;        /* the request's L1 set; its tag is line / MEM_LINE_BYTES */
  uint8_t victim_warp; /* the warp that had brought the victim in */
} MemReply;

/* None of these may call back into the memory system. The first two come only from mem_advance()
 * and mem_receive(). */
typedef struct {
  void *context;
  void (*done)(void *context, int sm, uint32_t token); /* a miss, merge or fence has completed */
  void (*unblocked)(void *context, int sm); /* once after a refusal: worth trying again */
  void (*perform)(const Access *access, LaneMask lanes, uint8_t *line); /* NULL: access_perform */
  void (*commit)(const Access *access, LaneMask lanes, uint8_t *line);  /* NULL: access_commit */
} MemClient;
