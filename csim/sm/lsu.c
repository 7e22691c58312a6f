/* The load/store unit's cycle, and the head of its queue. */
#include "csim/sm/lsu.h"

enum { TICKS_PER_CYCLE = 256 };

static uint32_t access_ticks(uint32_t lane_bytes, uint32_t bandwidth) {
  return bandwidth ? TICKS_PER_CYCLE * WARP_LANES * lane_bytes / bandwidth : 0;
}

void lsu_create(Lsu *lsu, const GpuConfig *config, Arena *arena) {
  uint32_t capacity = 1;
  while (capacity < config->l1_latency) capacity *= 2;
  lsu->stages = arena_take(arena, capacity * sizeof *lsu->stages);
  lsu->stage_mask = capacity - 1;
  lsu->access_ticks[0] = access_ticks(4, config->l1_bandwidth_4);
  lsu->access_ticks[1] = access_ticks(8, config->l1_bandwidth_8);
  lsu->access_ticks[2] = access_ticks(16, config->l1_bandwidth_16);
  lsu->constants =
      tag_cache_create(arena, config->constant_cache_sets, config->constant_cache_ways);
}

void lsu_destroy(Lsu *lsu) {
  arrfree(lsu->ops);
  arrfree(lsu->acquired);
}

/* Returns true once every line of the instruction has been found. */
static bool look_up_constants(Sm *sm, LsuOp *op) {
  Lsu *lsu = &sm->lsu;
  uint64_t address = PARAMETER_REGION;
  if (op->line_count) address = CONSTANT_REGION + op->lines[op->lines_sent].address;
  if (tag_cache_touch(&lsu->constants, address / MEM_LINE_BYTES))
    return ++op->lines_sent >= op->line_count;
  counters_of(sm, op->warp)->constant_misses++;
  lsu->missed_constant = address / MEM_LINE_BYTES;
  lsu->front_free_at = NEVER;
  MemRequest request = {.line = address,
                        .words = UINT32_MAX,
                        .token = make_token(TOKEN_CONSTANT, 0),
                        .kind = MEM_FETCH,
                        .payer = sm->warps[op->warp].seat};
  mem_offer(sm->chip->mem, (int)sm->index, &request);
  return false;
}

static bool serve_on_chip(Sm *sm, LsuOp *op, uint64_t now) {
  const Chip *chip = sm->chip;
  uint32_t latency = chip->config.constant_latency;
  if (op->access.space == SPACE_SHARED) {
    unsigned passes = shared_passes(&op->access, chip->config.shared_banks);
    counters_of(sm, op->warp)->shared_accesses++;
    counters_of(sm, op->warp)->shared_conflict_cycles += passes - 1;
    while (passes * chip->config.shared_lane_bytes < op->access.bytes) passes++;
    sm->lsu.front_free_at = now + passes;
    latency = chip->config.shared_latency + passes - 1;
  } else if (!look_up_constants(sm, op)) {
    return false;
  }
  lsu_write_result(sm, op, latency);
  op->line_count = op->lines_sent = 0;
  return op->is_answered = true;
}

static bool needs_a_stage(const LsuOp *op) { return op->is_answered || !is_on_chip(op); }

/* An instruction holds the path to the L1, which shared memory uses too, for a cycle a line, and
 * for at least the time that its width takes. The fraction of a cycle is carried to the next. */
static void hold_data_path(Lsu *lsu, const LsuOp *op, uint64_t now) {
  uint32_t ticks = lsu->access_ticks[op->access.bytes / 8];
  if (ticks <= op->line_count * TICKS_PER_CYCLE) return;
  ticks += lsu->carried_ticks;
  lsu->carried_ticks = ticks % TICKS_PER_CYCLE;
  lsu->front_free_at = now + 1 + ticks / TICKS_PER_CYCLE - op->line_count;
}

static bool take_texture_unit(Sm *sm, uint64_t now) {
  Lsu *lsu = &sm->lsu;
  if (now < lsu->texture_free_at) {
    lsu->front_free_at = lsu->texture_free_at;
    return false;
  }
  lsu->texture_free_at = now + sm->chip->config.lsu_texture_interval;
  return true;
}

static void run_queue_head(Sm *sm, uint64_t now) {
  Lsu *lsu = &sm->lsu;
  uint32_t stages = sm->chip->config.l1_latency;
  LsuOp *op = lsu->queue[lsu->queue_head];
  if (!needs_a_stage(op) && !serve_on_chip(sm, op, now)) return;
  if (op->is_answered && !op->is_reported) {
    lsu_retire(sm, op);
  } else {
    if (lsu->stage_count == stages) return;
    if (op->access.space == SPACE_TEXTURE && !op->lines_sent && !take_texture_unit(sm, now)) return;
    uint32_t tail = (lsu->stage_head + lsu->stage_count++) & lsu->stage_mask;
    const Line *line = &op->lines[op->lines_sent];
    if (op->line_count) mem_expect(sm->chip->mem, (int)sm->index, line->address, line->words);
    lsu->stages[tail] = (LsuStage){op, now + stages, op->lines_sent++, line->words,
                                   op->line_count ? line->address : 0};
    if (op->lines_sent < op->line_count) return;
    if (op->line_count) hold_data_path(lsu, op, now);
  }
  lsu->queue_head = (lsu->queue_head + 1) % LSU_MAX_QUEUE;
  lsu->queue_count--;
  unsigned slot = sm->warps[op->warp].slot;
  if (--lsu->queued[slot] < sm->chip->config.lsu_queue) lsu->crowded &= ~sm->slot_warps[slot];
  sm->rests_until = 0;
}

static uint64_t next_wake(const Sm *sm, uint64_t now) {
  const Lsu *lsu = &sm->lsu;
  uint64_t wake = NEVER;
  if (lsu->stage_count && !lsu->is_blocked) wake = lsu->stages[lsu->stage_head].due;
  bool is_full = lsu->stage_count == sm->chip->config.l1_latency;
  if (lsu->queue_count && !(is_full && needs_a_stage(lsu->queue[lsu->queue_head])))
    wake = MIN(wake, lsu->front_free_at);
  return MAX(wake, now + 1);
}

void lsu_resume(const Sm *sm) {
  const Lsu *lsu = &sm->lsu;
  for (uint32_t i = 0; i < lsu->queue_count; i++)
    __builtin_prefetch(lsu->queue[(lsu->queue_head + i) % LSU_MAX_QUEUE]);
  if (lsu->is_blocked) return;
  for (uint32_t i = 0; i < lsu->stage_count; i++) {
    const LsuStage *stage = &lsu->stages[(lsu->stage_head + i) & lsu->stage_mask];
    if (stage->address) mem_expect(sm->chip->mem, (int)sm->index, stage->address, stage->words);
  }
}

void lsu_cycle(Sm *sm, uint64_t now) {
  Lsu *lsu = &sm->lsu;
  if (lsu->stage_count && !lsu->is_blocked && lsu->stages[lsu->stage_head].due <= now)
    lsu_run_last_stage(sm);
  while (arrlenu(lsu->acquired)) lsu_start_fence(sm, arrpop(lsu->acquired));
  if (lsu->queue_count && lsu->front_free_at <= now) run_queue_head(sm, now);
  lsu->wake = next_wake(sm, now);
}

void lsu_memory_done(Sm *sm, TokenKind kind, uint32_t owner) {
  Lsu *lsu = &sm->lsu;
  lsu->wake = sm->horizon;
  switch (kind) {
    case TOKEN_LINE: lsu_line_done(sm, lsu->ops[owner]); break;
    case TOKEN_FENCE: lsu_finish_fence(sm, lsu->ops[owner]); break;
    case TOKEN_RELEASE: lsu->is_blocked = false; break;
    default:
      tag_cache_fill(&lsu->constants, lsu->missed_constant);
      lsu->front_free_at = sm->horizon;
  }
}
