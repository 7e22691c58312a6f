/* Fetch: refills a warp's instruction buffer from the instruction cache. */
#include "csim/sm/scoreboard.h"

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

void fetch_for(Sm *sm, unsigned w) {
  const Chip *chip = sm->chip;
  SmWarp *warp = &sm->warps[w];
  if (warp->is_mispredicted) {
    warp->is_mispredicted = false;
    return;
  }
  uint32_t pc = warp->pc + warp->buffered, depth = chip->config.fetch_buffer;
  uint64_t address = address_of(sm, w, pc), line = address / MEM_LINE_BYTES;
  bool is_at_hand =
      depth && (number_of(line) == warp->code_line || pc >= kernel_of(sm, w)->op_count);
  if (!is_at_hand) {
    warp->code_line = number_of(line);
    if (!look_up(sm, w, line)) {
      sm->in.fetchable &= ~bit(w);
      sm->fetch_missed |= bit(w);
      return;
    }
  }
  unsigned size_shift = bits_first(chip->config.fetch_instruction_bytes);
  uint32_t rest_of_line = (uint32_t)(MEM_LINE_BYTES - address % MEM_LINE_BYTES) >> size_shift;
  uint32_t count = warp->buffered + MIN(sm->fetch_width, rest_of_line);
  warp->buffered = (uint8_t)(depth ? MIN(count, depth) : count);
  sm->in.buffered[w] = warp->buffered;
  if (warp->buffered >= depth) sm->in.fetchable &= ~bit(w);
  if (bits_has(sm->buffered, w)) return;
  sm->buffered |= bit(w);
  scoreboard_present(sm, w);
}

/* Fetch predicts that no branch is taken. When the PC goes elsewhere, what was fetched after the
 * branch is lost: the rest of the buffer, or else the whole of the next fetch. */
void fetch_advance(Sm *sm, unsigned w, bool goes_on) {
  SmWarp *warp = &sm->warps[w];
  if (sm->chip->config.ideal_fetch && bits_has(sm->live, w)) {
    warp->resume_at = 0;
    scoreboard_present(sm, w);
    return;
  }
  if (--warp->buffered && goes_on) {
    if (sm->chip->config.fetch_buffer) sm->in.fetchable |= bit(w) & ~sm->fetch_missed;
    scoreboard_present(sm, w);
    return;
  }
  if (!goes_on) {
    warp->is_mispredicted = !warp->buffered;
    warp->code_line = 0;
    sm->fetch_missed &= ~bit(w);
  }
  sm->buffered &= ~bit(w);
  sm->in.buffered[w] = warp->buffered = 0;
  sm->in.load &= ~bit(w);
  sm->in.fetchable = bits_with(sm->in.fetchable, w, bits_has(sm->live & ~sm->fetch_missed, w));
}

void fetch_start(Sm *sm, unsigned w) {
  if (!sm->chip->config.ideal_fetch) {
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
  sm->last_code_line = line;
  FOR_EACH_BIT(w, sm->fetch_missed) {
    if (sm->warps[w].code_line != line_number) continue;
    sm->fetch_missed &= ~bit(w);
    sm->in.fetchable |= bit(w);
    sm->warps[w].code_line = 0; /* its fetch must move the stream on */
  }
}
