#include "csim/exec/check/checker.h"

#include <string.h>

#include "csim/exec/check/findings.h"
#include "csim/exec/check/shadow.h"
#include "csim/exec/spaces.h"

#define THREAD_MASK ((UINT64_C(1) << THREAD_BITS) - 1)

struct Checker {
  Findings findings;
  ShadowPage *pages; /* stb_ds array, from DEVICE_BASE on */
  uint64_t next_thread;
};

Checker *checker_create(FindingReport *report, void *context) {
  Checker *checker = xmalloc(sizeof *checker);
  *checker = (Checker){{report, .context = context}, .next_thread = LAUNCH_MAX_THREADS};
  return checker;
}

static void free_pages(ShadowPage *pages) {
  for (size_t i = 0; i < arrlenu(pages); i++) shadow_free(&pages[i]);
  arrfree(pages);
}

void checker_destroy(Checker *checker) {
  if (!checker) return;
  free_pages(checker->pages);
  hmfree(checker->findings.seen);
  free(checker);
}

static inline ShadowPage *page_at(ShadowPage **pages, uint64_t offset) {
  while (arrlenu(*pages) <= offset / SHADOW_PAGE_BYTES) arrput(*pages, (ShadowPage){0});
  return &(*pages)[offset / SHADOW_PAGE_BYTES];
}

void checker_set_unwritten(Checker *checker, uint64_t address, uint64_t bytes, bool is_unwritten) {
  uint64_t span = is_unwritten ? DEVICE_SPAN : arrlenu(checker->pages) * SHADOW_PAGE_BYTES;
  if (address + bytes <= DEVICE_BASE) return;
  uint64_t end = MIN(address + bytes - DEVICE_BASE, span);
  for (uint64_t at = MAX(address, DEVICE_BASE) - DEVICE_BASE, count; at < end; at += count) {
    count = MIN(end - at, SHADOW_PAGE_BYTES - at % SHADOW_PAGE_BYTES);
    shadow_set_unwritten(page_at(&checker->pages, at), at % SHADOW_PAGE_BYTES, (unsigned)count,
                         is_unwritten);
  }
}

void check_begin_launch(Launch *launch) {
  Checker *checker = launch->checker;
  uint64_t count = dim3_count(launch->grid) * LAUNCH_MAX_THREADS;
  if (checker->next_thread + count > THREAD_MASK) { /* the numbers start again */
    for (size_t i = 0; i < arrlenu(checker->pages); i++) {
      free(checker->pages[i].cells);
      checker->pages[i].cells = NULL;
    }
    checker->next_thread = LAUNCH_MAX_THREADS;
  }
  launch->order = xmalloc(sizeof *launch->order);
  *launch->order = (LaunchOrder){checker->next_thread, count, .now = 1};
  checker->next_thread += count;
}

void check_end_launch(Launch *launch) { order_free_launch(launch->order); }

void check_end_block(Block *block) {
  free_pages(block->order->shared);
  order_free_block(block->order);
}

/* ---- Accesses ---- */

/* One operand in memory, of an instruction that is about to run. */
typedef struct {
  Checker *checker;
  Warp *warp;
  const Op *op;
  BlockOrder *order;
  LaneMask lanes;
  bool reads, writes, is_store;
  Stamp stamp; /* of the lane in hand */
  unsigned lane;
  Space space;
  uint64_t addresses[WARP_LANES];
} Visit;

static Culprit culprit_of(const Visit *visit) {
  return (Culprit){
      visit->warp,  visit->op, visit->lane, visit->space, visit->addresses[visit->lane],
      visit->writes};
}

static uint8_t stored_byte(const Visit *visit, unsigned lane, unsigned place) {
  const Op *op = visit->op;
  unsigned bytes = op->access_bytes / (unsigned)op->instruction->vector;
  return (uint8_t)(lane_read(visit->warp, op->source[1 + place / bytes], lane) >>
                   8 * (place % bytes));
}

/* Whether a store leaves a cell as the last write left it, which may be a lower lane's of this one.
 */
static bool repeats_value(const Visit *visit, const Cell *cell, unsigned place, unsigned bytes) {
  if (!visit->is_store) return false;
  unsigned lane = visit->lane, rival = cell->write.thread % WARP_LANES;
  bool is_together = (cell->write.thread ^ visit->stamp.thread) < WARP_LANES && rival < lane &&
                     visit->lanes >> rival & 1 && visit->addresses[rival] == visit->addresses[lane];
  const uint8_t *memory =
      image_at(space_image(visit->warp, visit->space), visit->addresses[lane], lane);
  for (unsigned end = place + bytes; place < end; place++)
    if (stored_byte(visit, lane, place) !=
        (is_together ? stored_byte(visit, rival, place) : memory[place]))
      return false;
  return true;
}

static inline unsigned thread_of(const Visit *visit) {
  return visit->stamp.thread % LAUNCH_MAX_THREADS;
}

static inline bool conflicts(const Visit *visit, Stamp earlier) {
  return !order_is_near(visit->order, thread_of(visit), earlier) &&
         !(earlier.is_strong && visit->stamp.is_strong) &&
         !order_is_handed_over(visit->order, thread_of(visit), earlier);
}

/* Of two reads that are both unknown to the thread, it keeps the more distant. */
static inline void read_cell(Visit *visit, Cell *cell) {
  if (!cell->write.repeats && conflicts(visit, cell->write))
    findings_race(&visit->checker->findings, culprit_of(visit), cell->write);
  uint64_t thread = visit->stamp.thread;
  if (!order_is_near(visit->order, thread_of(visit), cell->reads[0]) &&
      ((cell->reads[0].thread ^ thread) > (cell->reads[1].thread ^ thread) ||
       order_is_near(visit->order, thread_of(visit), cell->reads[1])))
    cell->reads[1] = cell->reads[0];
  cell->reads[0] = visit->stamp;
}

/* Stores of one value leave the same memory in any order, and so are no race. */
static inline void write_cell(Visit *visit, Cell *cell, unsigned place, unsigned bytes) {
  const Stamp earlier[] = {cell->write, cell->reads[0], cell->reads[1]};
  Stamp stamp = visit->stamp;
  for (unsigned i = 0; i < COUNT_OF(earlier) && !stamp.repeats; i++) {
    if (!conflicts(visit, earlier[i])) continue;
    stamp.repeats = repeats_value(visit, cell, place, bytes);
    if (!stamp.repeats) findings_race(&visit->checker->findings, culprit_of(visit), earlier[i]);
  }
  if (stamp.is_strong && !cell->write.is_strong)
    cell->reads[1] = cell->write; /* others may follow */
  cell->write = stamp;
}

/* A block's shared memory is in the storage of the block before. */
static inline void forget_other_blocks(const Visit *visit, Cell *cell) {
  Stamp *stamps[] = {&cell->write, &cell->reads[0], &cell->reads[1]};
  for (unsigned i = 0; i < COUNT_OF(stamps); i++)
    if (stamps[i]->thread - visit->order->first_thread >= LAUNCH_MAX_THREADS)
      *stamps[i] = (Stamp){0};
}

static inline void visit_lane(Visit *visit, ShadowPage *page, unsigned offset, unsigned bytes) {
  if (!page->cells || bytes < 1U << page->shift) shadow_refine(page, bytes);
  Cell *cell = &page->cells[offset >> page->shift];
  bool is_unwritten =
      visit->reads && (visit->space == SPACE_SHARED ||
                       (page->unwritten && shadow_is_unwritten(page, offset, bytes)));
  if (visit->writes && page->unwritten) shadow_set_unwritten(page, offset, bytes, false);
  uint32_t *flags = &visit->order->warps[visit->warp->index].knows.of_flags;
  for (unsigned place = 0, size = 1U << page->shift; place < bytes; place += size, cell++) {
    if (cell->write.thread - visit->order->first_thread < LAUNCH_MAX_THREADS)
      is_unwritten = false;
    else if (visit->space == SPACE_SHARED)
      forget_other_blocks(visit, cell);
    if (visit->stamp.is_strong && visit->reads && cell->write.is_strong &&
        cell->write.thread - visit->order->launch->first_thread <
            visit->order->launch->thread_count)
      *flags = MAX(*flags, cell->write.time);
    if (visit->writes)
      write_cell(visit, cell, place, size);
    else
      read_cell(visit, cell);
  }
  if (is_unwritten) findings_unwritten(&visit->checker->findings, culprit_of(visit));
}

/* Most reads of shared memory add nothing: the write is from before the last barrier of the whole
 * block, and two warps have read since. Returns the other lanes. */
static LaneMask lanes_with_news(const Visit *visit, Operand base, uint64_t offset) {
  const BlockOrder *order = visit->order;
  const Row *addresses = row_of(visit->warp, base);
  uint32_t barrier = order->all_passed;
  LaneMask news = visit->lanes;
  FOR_LANES(l, visit->lanes) {
    uint32_t address = addresses->lane[l] + (uint32_t)offset;
    if (address / SHADOW_PAGE_BYTES >= arrlenu(order->shared)) continue;
    const ShadowPage *page = &order->shared[address / SHADOW_PAGE_BYTES];
    if (!page->cells || visit->op->access_bytes != 1U << page->shift) continue;
    const Cell *cell = &page->cells[address % SHADOW_PAGE_BYTES >> page->shift];
    if (cell->write.time <= barrier && MIN(cell->reads[0].time, cell->reads[1].time) > barrier &&
        (cell->reads[0].thread ^ cell->reads[1].thread) >= WARP_LANES)
      news &= ~(1U << l);
  }
  return news;
}

/* An address that will fault, or that lies in the slack around memory, is left alone. */
static void visit_lanes(Visit *visit, Operand base, uint64_t offset, Space space) {
  Warp *warp = visit->warp;
  unsigned bytes = visit->op->access_bytes, same = 0;
  uint64_t first_thread = visit->order->first_thread + (uint64_t)warp->index * WARP_LANES,
           before = 0;
  Allocation reach = {0};
  FOR_LANES(l, visit->lanes) {
    uint64_t address = lane_read(warp, base, l) + offset;
    same = address == before ? same + 1 : 0;
    before = address;
    if (same > 1 && !visit->writes) continue; /* two readers stand for all */
    visit->space = visit->op->is_generic ? space_resolve(&address) : space;
    visit->addresses[l] = address = space_narrow(visit->space, address);
    visit->lane = l;
    visit->stamp.thread = (first_thread + l) & THREAD_MASK;
    if (address & (bytes - 1)) continue;
    if (visit->space == SPACE_SHARED && address < warp->block->shared_bytes) {
      visit_lane(visit, page_at(&visit->order->shared, address), address % SHADOW_PAGE_BYTES,
                 bytes);
    } else if (visit->space == SPACE_GLOBAL && address - DEVICE_BASE < DEVICE_SPAN) {
      if (!allocation_holds(reach, address, bytes))
        reach = space_reach(warp, SPACE_GLOBAL, address, visit->writes);
      if (!allocation_holds(reach, address, bytes)) continue;
      visit_lane(visit, page_at(&visit->checker->pages, address - DEVICE_BASE),
                 address % SHADOW_PAGE_BYTES, bytes);
    }
  }
}

static void check_access(Warp *warp, const Op *op, LaneMask lanes) {
  PtxOpcode opcode = op->instruction->opcode;
  bool is_mbarrier = op->run == run_mbarrier;
  Visit visit; /* too large to clear for each instruction */
  visit.checker = warp->launch->checker;
  visit.warp = warp;
  visit.op = op;
  visit.order = order_of(warp->block);
  visit.lanes = lanes;
  visit.reads = op->kind != ACCESS_STORE;
  visit.writes = op->kind != ACCESS_LOAD;
  visit.is_store = opcode == PTX_OP_ST;
  bool is_copy = op_copies(op);
  bool is_strong =
      is_mbarrier || op->kind == ACCESS_ATOMIC || (op->cache >= CACHE_GLOBAL && !is_copy);
  if (op->releases || (is_mbarrier && visit.writes))
    order_fence(warp, is_mbarrier || op_has(op, PTX_MOD_CTA) ? SCOPE_BLOCK : SCOPE_DEVICE);
  if (is_strong && visit.writes) order_write_flag(warp);
  visit.stamp = (Stamp){.pc = warp->pc & ((1U << PC_BITS) - 1),
                        .writes = visit.writes,
                        .is_strong = is_strong,
                        .time = visit.order->launch->now};
  if (opcode == PTX_OP_LDMATRIX) visit.lanes >>= WARP_LANES - 8 * op->result_count;
  if (!visit.writes && !is_strong && !op->is_generic && !is_copy && op->space == SPACE_SHARED &&
      visit.order->all_passed)
    visit.lanes = lanes_with_news(&visit, op->source[0], (uint64_t)op->offset);
  if (!is_copy) {
    visit_lanes(&visit, op->source[0], (uint64_t)op->offset, op->space);
    return;
  }
  if (op->source_count == 3)
    visit_lanes(&visit, op->source[1], op->instruction->operands[1].value, SPACE_GLOBAL);
  visit.reads = false;
  visit.stamp.writes = visit.writes = true;
  visit_lanes(&visit, op->source[0], op->instruction->operands[0].value, SPACE_SHARED);
}

/* ---- Instructions ---- */

static void check_mask(Warp *warp, const Op *op, LaneMask lanes) {
  const Row *masks = row_of(warp, op->source[op->source_count - 1]);
  FOR_LANES(l, lanes)
    if (!(masks->lane[l] >> l & 1))
      findings_outside_mask(&warp->launch->checker->findings, warp, op, l, masks->lane[l]);
}

void check_absent_lanes(Warp *warp, const Op *op, LaneMask absent, const Op *other) {
  findings_absent(&warp->launch->checker->findings, warp, op, absent, other);
}

static bool is_shared_or_global(const Op *op) {
  return op->access_bytes && op->instruction->space != PTX_SPACE_PARAM &&
         ptx_opcode_timing(op->instruction->opcode) != PTX_TIMING_TEXTURE &&
         (op->is_generic || op->space == SPACE_GLOBAL || op->space == SPACE_SHARED);
}

/* A matrix's access is the whole warp's, so its lanes need no __syncwarp before or after. */
void check_step(Warp *warp) {
  const Op *op = &warp->ops[warp->pc];
  PtxOpcode opcode = op->instruction->opcode;
  bool fences = opcode == PTX_OP_MEMBAR || opcode == PTX_OP_FENCE;
  if (!op->access_bytes && !fences && op->run != run_collective) return;
  if (op->folded) run_folded(warp, &warp->ops[op->folded]);
  LaneMask lanes = warp->active & predicate_of(warp, op->guard);
  if (!lanes) return;
  bool is_joint = op_has(op, PTX_MOD_SYNC);
  if (fences) {
    order_fence(warp, op_has(op, PTX_MOD_CTA) ? SCOPE_BLOCK : SCOPE_DEVICE);
  } else if (op->run == run_collective) {
    if (is_joint) check_mask(warp, op, lanes);
  } else if (is_shared_or_global(op) && (!is_joint || lanes == ALL_LANES)) {
    if (is_joint) order_meet(warp, lanes);
    check_access(warp, op, lanes);
    if (is_joint) order_meet(warp, lanes);
  }
}
