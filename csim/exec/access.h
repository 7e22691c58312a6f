/* One warp's memory instruction, as the timing model sees it.
 *
 * A global access comes back from exec_step checked but not performed, so that its values can be
 * taken from whichever cache serves it. Any other has already happened, and only its addresses
 * matter. */
#pragma once

#include <stdbool.h>

#include "csim/exec/row.h"

enum { ACCESS_LINE_BYTES = 128, ACCESS_MAX_ROWS = 4 };

typedef enum {
  SPACE_GLOBAL,
  SPACE_SHARED,   /* addresses are offsets in the block's shared memory */
  SPACE_LOCAL,    /* offsets in each thread's own stack */
  SPACE_CONSTANT, /* device addresses */
  SPACE_PARAM,    /* no addresses */
  SPACE_TEXTURE   /* the device address of each lane's nearest texel */
} Space;

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;

typedef enum {
  CACHE_NORMAL,    /* .ca, .wb, and .nc, which reads through the same L1 */
  CACHE_STREAMING, /* .cs and .lu: the first to be evicted */
  CACHE_GLOBAL,    /* .cg: not kept in the L1 */
  CACHE_COHERENT   /* volatile, .cv, .wt, or with a memory order: other SMs must be seen */
} CachePolicy;

/* What is known about the addresses, so that a reader need not compare all 32. */
typedef enum {
  SHAPE_SCATTERED, /* nothing */
  SHAPE_UNIFORM,   /* every lane in `lanes` has the same one */
  SHAPE_LINEAR     /* for the lanes in `lanes`, address[l] - l * bytes is the same */
} AccessShape;

typedef struct Access {
  Space space;
  AccessKind kind;
  CachePolicy cache;
  AccessShape shape;
  bool acquires; /* later loads must not see older values than this access did */
  bool releases; /* the warp's earlier stores must be visible before this one */
  LaneMask lanes;
  unsigned bytes;               /* per lane: 1, 2, 4, 8 or 16, and each address is a multiple */
  uint64_t address[WARP_LANES]; /* valid for `lanes` */

  /* The rest is for access_perform. */
  const struct Op *op;
  uint64_t *changes;
  Row *registers;
  uint8_t *shared;
  Row operands[ACCESS_MAX_ROWS];
} Access;

/* Does a global access for some of its lanes, whose addresses all lie in the line imaged at `line`.
 * A load reads only the bytes addressed and a store writes only those. An atomic does both, lowest
 * lane first. Loads and atomics write the warp's registers, so its block must still be there, and
 * the warp must not have issued an instruction that uses them or that `drains`. */
void access_perform(const Access *access, LaneMask lanes, uint8_t *line);

/* The whole access, on device memory itself. */
typedef struct DeviceMemory DeviceMemory;
void access_perform_directly(const Access *access, DeviceMemory *memory);

/* What an atomic does to the line, and nothing to the warp. access_perform on a copy of the line as
 * it was then gives the warp its results. */
void access_commit(const Access *access, LaneMask lanes, uint8_t *line);
