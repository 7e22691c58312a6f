#include "csim/exec/check/findings.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/alloc.h"

enum { PLACE_BYTES = 200, NO_OTHER = -1 };

typedef enum { RACE, UNWRITTEN, OUTSIDE_MASK, ABSENT } Kind;

typedef struct {
  char own[PLACE_BYTES], other[PLACE_BYTES];
} Places;

static bool is_first(Findings *findings, uint64_t hash) {
  if (hmgeti(findings->seen, hash) >= 0) return false;
  hmputs(findings->seen, (typeof(*findings->seen)){hash});
  return true;
}

static uint64_t hash_of(const char *text, uint64_t seed) {
  return XXH3_64bits_withSeed(text, strlen(text), seed);
}

/* Returns whether the finding is new. The same instructions come up far more often than new ones.
 */
static bool find_places(Findings *findings, Kind kind, const Warp *warp, const Op *op, int other_pc,
                        Places *places) {
  const Kernel *kernel = warp->launch->kernel;
  uint64_t pc = (uint64_t)(op - warp->ops), key[] = {kind, (uintptr_t)op, (uint64_t)other_pc};
  if (!is_first(findings, XXH3_64bits(key, sizeof key))) return false;
  *places = (Places){0};
  kernel_place(kernel, (unsigned)pc, places->own, PLACE_BYTES);
  if (other_pc != NO_OTHER) kernel_place(kernel, (unsigned)other_pc, places->other, PLACE_BYTES);
  uint64_t seed = hash_of(kernel->name, kind);
  return is_first(findings, hash_of(places->own, seed) + hash_of(places->other, seed));
}

static char *name_thread(const Launch *launch, uint64_t block, uint64_t thread) {
  Dim3 grid = launch->grid, size = launch->block;
  return xasprintf("block (%" PRIu64 ",%" PRIu64 ",%" PRIu64 "), thread (%" PRIu64 ",%" PRIu64
                   ",%" PRIu64 ")",
                   block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y,
                   thread % size.x, thread / size.x % size.y, thread / size.x / size.y);
}

static char *name_lane(const Warp *warp, unsigned lane) {
  return name_thread(warp->launch, warp->block->number, warp->index * WARP_LANES + lane);
}

static const char *space_name(Space space) { return space == SPACE_SHARED ? "shared" : "global"; }

static void send(Findings *findings, const Warp *warp, char *text, char *thread) {
  findings->report(findings->context, warp->launch->kernel, text);
  free(text);
  free(thread);
}

void findings_race(Findings *findings, Culprit culprit, Stamp earlier) {
  const Warp *warp = culprit.warp;
  Places places;
  if (!find_places(findings, RACE, warp, culprit.op, (int)earlier.pc, &places)) return;
  uint64_t number = earlier.thread - warp->launch->order->first_thread;
  uint64_t block = number / LAUNCH_MAX_THREADS, thread = number % LAUNCH_MAX_THREADS;
  const char *cure = block != warp->block->number         ? "no fence and flag"
                     : thread / WARP_LANES != warp->index ? "no barrier"
                                                          : "no __syncwarp";
  char *own = name_lane(warp, culprit.lane), *other = name_thread(warp->launch, block, thread);
  send(findings, warp,
       xasprintf("race on %s address 0x%" PRIx64
                 ", with %s between:\n  %s: %s by %s\n  %s: %s by %s",
                 space_name(culprit.space), culprit.address, cure, places.other,
                 earlier.writes ? "written" : "read", other, places.own,
                 culprit.writes ? "written" : "read", own),
       own);
  free(other);
}

void findings_unwritten(Findings *findings, Culprit culprit) {
  const Warp *warp = culprit.warp;
  Places places;
  if (!find_places(findings, UNWRITTEN, warp, culprit.op, NO_OTHER, &places)) return;
  char *own = name_lane(warp, culprit.lane);
  send(findings, warp,
       xasprintf("unwritten memory at %s address 0x%" PRIx64 ":\n  %s: read by %s",
                 space_name(culprit.space), culprit.address, places.own, own),
       own);
}

void findings_outside_mask(Findings *findings, const Warp *warp, const Op *op, unsigned lane,
                           LaneMask mask) {
  Places places;
  if (!find_places(findings, OUTSIDE_MASK, warp, op, NO_OTHER, &places)) return;
  char *own = name_lane(warp, lane);
  send(findings, warp,
       xasprintf("undefined mask:\n  %s: %s is run by %s, which is not in its mask 0x%08x",
                 places.own, op->instruction->mnemonic, own, mask),
       own);
}

void findings_absent(Findings *findings, const Warp *warp, const Op *op, LaneMask absent,
                     const Op *other) {
  Places places;
  if (!find_places(findings, ABSENT, warp, op, (int)(other - warp->ops), &places)) return;
  char *own = name_lane(warp, first_lane(absent));
  send(findings, warp,
       xasprintf("undefined mask:\n  %s: %s waits for lanes 0x%08x, which never "
                 "come\n  %s: %s is at %s",
                 places.own, op->instruction->mnemonic, absent, places.other, own,
                 other->instruction->mnemonic),
       own);
}
