/* The last stage of the load/store unit: offers lines to the L1, and tells the warp scheduler how
 * they fare. */
#include "csim/sm/lsu.h"

void lsu_update_mshrs(Sm *sm) {
  if (!(sm->reads & (WARP_READS(mshr_free) | WARP_READS(mshr_idle)))) return;
  int free_mshrs = mem_free_mshrs(sm->chip->mem, (int)sm->index);
  sm->rests_until = 0;
  sm->in.mshr_free = (uint8_t)MIN(free_mshrs, UINT8_MAX);
  sm->in.mshr_idle = free_mshrs == (int)sm->chip->config.l1_mshrs || !sm->lsu.open_lines;
}

/* Tags are what the port carries in place of addresses. */
static uint16_t tag_of(uint64_t address) {
  uint64_t line = address / MEM_LINE_BYTES;
  return (uint16_t)(line ^ line >> 16 ^ line >> 32);
}

static unsigned count_distinct(const uint16_t *sets, unsigned count) {
  uint64_t seen = 0; /* exact for up to 64 sets, and a filter beyond */
  unsigned distinct = 0;
  for (unsigned i = 0; i < count; i++) {
    unsigned first = bits_has(seen, sets[i] % 64) ? 0 : i;
    while (sets[first] != sets[i]) first++;
    distinct += first == i;
    seen |= bit(sets[i] % 64);
  }
  return distinct;
}

static void report_load(Sm *sm, const LsuOp *op) {
  counters_of(sm, op->warp)->global_loads++;
  counters_of(sm, op->warp)->predictor_error += (uint64_t)abs(op->demand - (int)op->misses);
  if (!SM_DRIVES(sm, load_done)) return;
  WarpIn *in = &sm->in;
  unsigned lines = op->is_answered ? 0 : MIN(op->line_count, WARP_LANES);
  sm->has_events = in->load_done = true;
  in->load_warp = (uint8_t)op->warp;
  in->load_pc = (uint16_t)op->pc;
  in->load_lines = (uint8_t)lines;
  in->load_hits = (uint8_t)MIN(op->hits, lines);
  if (SM_DRIVES(sm, load_sets)) in->load_sets = (uint8_t)count_distinct(op->sets, lines);
}

static void note_reply(Sm *sm, LsuOp *op, uint32_t index, const MemReply *reply) {
  WarpIn *in = &sm->in;
  op->sets[index % WARP_LANES] = reply->set;
  op->hits += reply->outcome == MEM_HIT;
  op->misses += reply->outcome == MEM_MISS;
  op->lines_open += reply->outcome != MEM_HIT;
  sm->lsu.open_lines += reply->outcome != MEM_HIT;
  bool is_load = op->access.kind == ACCESS_LOAD;
  sm->lsu.load_lines += is_load;
  sm->lsu.load_hits += is_load && reply->outcome == MEM_HIT;
  if (SM_DRIVES(sm, miss) && reply->outcome == MEM_MISS && is_load) {
    sm->has_events = in->miss = true;
    in->miss_warp = (uint8_t)op->warp;
    in->miss_tag = tag_of(op->lines[index].address);
  }
  if (SM_DRIVES(sm, evict) && reply->victim) {
    sm->has_events = in->evict = true;
    in->evict_warp = reply->victim_warp;
    in->evict_tag = tag_of(reply->victim);
  }
}

static bool offer_line(Sm *sm, LsuOp *op, uint32_t index) {
  static const MemKind kinds[] = {
      [ACCESS_LOAD] = MEM_LOAD, [ACCESS_STORE] = MEM_STORE, [ACCESS_ATOMIC] = MEM_ATOMIC};
  Access *access = &op->access;
  const Line *line = &op->lines[index];
  bool is_global = access->space == SPACE_GLOBAL;
  bool bypasses = access->cache == CACHE_GLOBAL && access->kind == ACCESS_LOAD;
  MemRequest request = {.line = line->address,
                        .access = is_global ? access : NULL,
                        .lanes = line->lanes,
                        .words = line->words,
                        .token = make_token(TOKEN_LINE, op->token),
                        .kind = kinds[access->kind],
                        .warp = (uint8_t)op->warp,
                        .payer = sm->warps[op->warp].seat,
                        .coherent = is_global && (access->cache == CACHE_COHERENT || bypasses),
                        .skips_l1 = access->cache == CACHE_GLOBAL,
                        .evict_first = access->cache == CACHE_STREAMING};
  if (access->kind != ACCESS_LOAD) {
    ByteMask bytes = coalesce_bytes(access, line);
    request.bytes[0] = (uint64_t)bytes;
    request.bytes[1] = (uint64_t)(bytes >> 64);
  }
  MemReply reply = mem_offer(sm->chip->mem, (int)sm->index, &request);

  Lsu *lsu = &sm->lsu;
  bool is_refused = reply.outcome > MEM_MERGED;
  if (is_refused || lsu->is_refused) {
    sm->rests_until = 0;
    lsu->lacks_mshr = reply.outcome == MEM_NO_MSHR || reply.outcome == MEM_NO_LINE;
    lsu->is_refused = is_refused;
  }
  lsu->is_blocked = is_refused;
  if (is_refused) return false;
  note_reply(sm, op, index, &reply);
  lsu_update_mshrs(sm);
  return true;
}

/* A release waits at the L1 until earlier misses are back and earlier writes are visible. */
static bool release(Sm *sm, LsuOp *op) {
  sm->lsu.is_blocked = true;
  if (sm->lsu.open_lines) return false;
  op->access.releases = false;
  return mem_fence(sm->chip->mem, (int)sm->index, make_token(TOKEN_RELEASE, op->token));
}

void lsu_run_last_stage(Sm *sm) {
  Lsu *lsu = &sm->lsu;
  const LsuStage *stage = &lsu->stages[lsu->stage_head];
  LsuOp *op = stage->op;
  if (stage->line < op->line_count) {
    if (op->access.releases && !release(sm, op)) return;
    if (!offer_line(sm, op, stage->line)) return;
  }
  lsu->stage_head = (lsu->stage_head + 1) & lsu->stage_mask;
  lsu->stage_count--;
  const LsuStage *soon = &lsu->stages[(lsu->stage_head + 2) & lsu->stage_mask];
  if (lsu->stage_count > 2 && soon->op != op) lsu_prefetch(soon->op);
  if (stage->line + 1 < op->line_count) return;
  if (op->is_reported) report_load(sm, op);
  if (op->line_count && op->access.kind == ACCESS_STORE) {
    lsu_write_result(sm, op, 0); /* the warp goes on, and only its block waits to be acknowledged */
    op->is_answered = true;
  }
  lsu_close_line(sm, op);
}

void lsu_line_done(Sm *sm, LsuOp *op) {
  Lsu *lsu = &sm->lsu;
  bool awaits_misses =
      lsu->is_blocked && !lsu->is_refused && lsu->stages[lsu->stage_head].op->access.releases;
  if (--lsu->open_lines == 0 && awaits_misses) lsu->is_blocked = false;
  lsu_close_line(sm, op);
  lsu_update_mshrs(sm);
}
