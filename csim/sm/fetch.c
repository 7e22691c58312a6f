/* Fetch: refills a warp's instruction buffer from the instruction cache. */
#include "csim/sm/scoreboard.h"
#include "csim/sm/sm.h"

#define FIRST_LINE (CODE_REGION / MEM_LINE_BYTES)

static uint32_t number_of(uint64_t line) { return (uint32_t)(line - FIRST_LINE) + 1; }

static uint64_t address_of(const Sm *sm, unsigned w, uint32_t pc) {
  return kernel_of(sm, w)->code_address + (uint64_t)pc * sm->chip->config.fetch_instruction_bytes;
}

static void request(Sm *sm, unsigned w, uint64_t line) {
  for (size_t i = 0; i < arrlenu(sm->code_requests); i++)
    if (sm->code_requests[i] == line) return;
  arrput(sm->code_requests, line);
  counters_of(sm, w)->instruction_misses++;
  MemRequest request = {.line = line * MEM_LINE_BYTES,
                        .words = UINT32_MAX,
                        .token = make_token(TOKEN_CODE, number_of(line)),
                        .kind = MEM_FETCH,
                        .payer = sm->warps[w].seat};
  mem_offer(sm->chip->mem, (int)sm->index, &request);
}

/* One stream, which a miss restarts, runs ahead of the fetches that follow it. */
static void prefetch(Sm *sm, unsigned w, uint64_t line, bool missed) {
  const Chip *chip = sm->chip;
  uint64_t ahead = line + chip->config.fetch_prefetch_lines;
  if (missed) sm->prefetched_line = line;
  if (sm->prefetched_line < line || sm->prefetched_line >= ahead) return;
  uint64_t last = address_of(sm, w, kernel_of(sm, w)->op_count - 1) / MEM_LINE_BYTES;
  while (sm->prefetched_line < MIN(ahead, last))
    if (!tag_cache_touch(&sm->code, ++sm->prefetched_line)) request(sm, w, sm->prefetched_line);
}

static bool look_up(Sm *sm, unsigned w, uint64_t line) {
  if (line == sm->last_code_line) return true;
  bool hits = tag_cache_touch(&sm->code, line);
  if (hits)
    sm->last_code_line = line;
  else
    request(sm, w, line);
  if (sm->chip->config.fetch_prefetch_lines) prefetch(sm, w, line, !hits);
  return hits;
}

/* Returns how many instructions from `pc` on the fetch can have, or 0 if it is lost. */
static uint32_t reach_line(Sm *sm, unsigned w, uint32_t pc) {
  SmWarp *warp = &sm->warps[w];
  if (warp->is_mispredicted) {
    warp->is_mispredicted = false;
    return 0;
  }
  uint64_t address = address_of(sm, w, pc), line = address / MEM_LINE_BYTES;
  unsigned size_shift = bits_first(sm->chip->config.fetch_instruction_bytes);
  uint32_t rest_of_line = (uint32_t)(MEM_LINE_BYTES - address % MEM_LINE_BYTES) >> size_shift;
  if (sm->fetch_depth && pc >= kernel_of(sm, w)->op_count) return rest_of_line;
  warp->code_line = number_of(line);
  if (!look_up(sm, w, line)) {
    sm->in.fetchable &= ~bit(w);
    sm->fetch_missed |= bit(w);
    return 0;
  }
  if (sm->fetch_depth) warp->line_end = pc + rest_of_line;
  return rest_of_line;
}

void fetch_for(Sm *sm, unsigned w) {
  SmWarp *warp = &sm->warps[w];
  uint32_t had = warp->buffered, pc = warp->pc + had, depth = sm->fetch_depth;
  uint32_t at_hand = warp->line_end - pc, count = had + 1;
  if (pc >= warp->line_end && !(at_hand = reach_line(sm, w, pc))) return;
  if (sm->fetch_width > 1)
    count = MIN(had + MIN(sm->fetch_width, at_hand), depth ? depth : UINT8_MAX);
  sm->in.buffered[w] = warp->buffered = (uint8_t)count;
  sm->in.fetchable ^= (WarpMask)(count >= depth) << w;
  if (had) return;
  sm->buffered |= bit(w);
  scoreboard_present(sm, w);
}

static void empty_buffer(Sm *sm, unsigned w) {
  sm->buffered &= ~bit(w);
  sm->in.buffered[w] = sm->warps[w].buffered = 0;
  sm->in.fetchable = bits_with(sm->in.fetchable, w, bits_has(sm->live & ~sm->fetch_missed, w));
}

void fetch_advance(Sm *sm, unsigned w) {
  SmWarp *warp = &sm->warps[w];
  if (sm->has_ideal_fetch) {
    warp->resume_at = 0;
  } else if (!--warp->buffered) {
    empty_buffer(sm, w);
    return;
  } else if (sm->fetch_depth) {
    sm->in.fetchable |= bit(w) & ~sm->fetch_missed;
  }
  scoreboard_present(sm, w);
}

/* Fetch predicts that no branch is taken. When the PC goes elsewhere, what was fetched after the
 * branch is lost: the rest of the buffer, or else the whole of the next fetch. */
void fetch_redirect(Sm *sm, unsigned w) {
  SmWarp *warp = &sm->warps[w];
  if (sm->has_ideal_fetch && bits_has(sm->live, w)) {
    fetch_advance(sm, w);
    return;
  }
  warp->is_mispredicted = warp->buffered == 1;
  warp->code_line = warp->line_end = 0;
  sm->fetch_missed &= ~bit(w);
  empty_buffer(sm, w);
}

void fetch_start(Sm *sm, unsigned w) {
  if (!sm->has_ideal_fetch) {
    sm->in.fetchable |= bit(w);
    return;
  }
  sm->in.buffered[w] = sm->warps[w].buffered = 1;
  sm->buffered |= bit(w);
  scoreboard_present(sm, w);
}

void fetch_filled(Sm *sm, uint32_t line_number) {
  uint64_t line = FIRST_LINE + line_number - 1;
  size_t at = 0;
  while (sm->code_requests[at] != line) at++;
  arrdelswap(sm->code_requests, at);
  tag_cache_fill(&sm->code, line);
  sm->rests_until = 0;
  sm->last_code_line = line;
  FOR_EACH_BIT(w, sm->fetch_missed) {
    if (sm->warps[w].code_line != line_number) continue;
    sm->fetch_missed &= ~bit(w);
    sm->in.fetchable |= bit(w);
    sm->warps[w].code_line = 0;
  }
}

void sm_warm_code(Sm *sm, uint64_t address, uint64_t bytes) {
  for (uint64_t line = address / MEM_LINE_BYTES; line * MEM_LINE_BYTES < address + bytes; line++)
    if (!tag_cache_touch(&sm->code, line)) tag_cache_fill(&sm->code, line);
  sm->last_code_line = 0;
}
