#include "csim/exec/paths.h"

#include <string.h>

static size_t depth(const Warp *warp) { return arrlenu(warp->paths); }

static void save(const Warp *warp) { top_path(warp)->pc = warp->pc; }

static Step resume(Warp *warp, Step result) {
  const Path *top = top_path(warp);
  warp->pc = top->pc;
  warp->join = top->join;
  warp->active = top->lanes;
  warp_use_frame(warp, &top->frame);
  return result;
}

/* The lanes of entry i that are at its PC. */
static LaneMask present(const Warp *warp, size_t i) {
  LaneMask lanes = warp->paths[i].lanes;
  while (++i < depth(warp)) lanes &= ~warp->paths[i].lanes;
  return lanes;
}

static bool can_run(const Warp *warp, size_t i) {
  const Path *path = &warp->paths[i];
  return !path->waits_at && present(warp, i) == path->lanes;
}

/* Raises the path that has waited longest among the first `count`. */
static bool raise_free_path(Warp *warp, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!can_run(warp, i)) continue;
    Path path = warp->paths[i];
    arrdel(warp->paths, i);
    arrput(warp->paths, path);
    return true;
  }
  return false;
}

/* Moves some lanes of entry i to a new one just above it. */
static void split_off(Warp *warp, size_t i, LaneMask lanes) {
  Path part = warp->paths[i];
  part.lanes = lanes;
  warp->paths[i].lanes &= ~lanes;
  arrput(warp->paths, part);
  memmove(&warp->paths[i + 2], &warp->paths[i + 1], (depth(warp) - i - 2) * sizeof part);
  warp->paths[i + 1] = part;
}

/* Lets the lanes at the innermost join that holds any of `wanted` go on alone. */
static bool send_ahead(Warp *warp, LaneMask wanted) {
  for (size_t i = depth(warp); i-- > 0;) {
    LaneMask ahead = present(warp, i);
    if (!(ahead & wanted) || ahead == warp->paths[i].lanes) continue;
    split_off(warp, i, ahead);
    return true;
  }
  return false;
}

void paths_part_waiting(Warp *warp, LaneMask lanes) {
  for (size_t i = depth(warp); i-- > 0;) {
    Path part = warp->paths[i];
    if (!part.waits_at || !(part.lanes & lanes) || !(part.lanes & ~lanes)) continue;
    split_off(warp, i, part.lanes & lanes);
  }
}

static bool is_same_place(const Path *a, const Path *b) {
  return a->pc == b->pc && a->join == b->join && memcmp(&a->frame, &b->frame, sizeof(Frame)) == 0;
}

/* Paths that waited for each other at one instruction go on as one. */
static void merge(Warp *warp) {
  for (size_t i = depth(warp) - 1; i-- > 0;)
    for (size_t j = i + 1; j < depth(warp); j++) {
      if (!is_same_place(&warp->paths[i], &warp->paths[j])) continue;
      if (!can_run(warp, i) || !can_run(warp, j)) continue;
      warp->paths[j].lanes |= warp->paths[i].lanes;
      arrdel(warp->paths, i);
      break;
    }
}

static LaneMask all_wanted(const Warp *warp) {
  LaneMask wanted = 0;
  for (size_t i = 0; i < depth(warp); i++)
    if (warp->paths[i].waits_at) wanted |= warp->paths[i].wanted;
  return wanted;
}

static Step settle(Warp *warp) {
  for (Step result = STEP_JUMP; result != STEP_FAULT;) {
    const Path *top = top_path(warp);
    if (!top->waits_at) {
      if (top->lanes && top->pc != top->join) return resume(warp, result);
      (void)arrpop(warp->paths);
    } else if (collective_complete(warp, COMPLETE_PATHS)) {
      merge(warp);
    } else if (!raise_free_path(warp, depth(warp)) && !send_ahead(warp, all_wanted(warp)) &&
               !send_ahead(warp, ALL_LANES)) {
      if (!collective_complete(warp, COMPLETE_LANES) &&
          !collective_complete(warp, COMPLETE_WITHOUT_ABSENT))
        result = barrier_complete(warp);
      merge(warp);
    }
  }
  return STEP_FAULT;
}

Step paths_split(Warp *warp, const Group *groups, unsigned count, uint32_t join) {
  Path side = *top_path(warp);
  if (join == NO_PC || join == side.join) {
    (void)arrpop(warp->paths);
  } else {
    top_path(warp)->pc = join;
    side.join = join;
  }
  for (unsigned i = 0; i < count; i++) {
    side.pc = groups[i].pc;
    side.lanes = groups[i].lanes;
    if (side.pc != side.join) arrput(warp->paths, side);
  }
  return settle(warp);
}

Step paths_join(Warp *warp) {
  save(warp);
  return settle(warp);
}

Step paths_call(Warp *warp, LaneMask lanes, uint32_t entry, const Frame *frame) {
  save(warp);
  arrput(warp->paths, ((Path){.pc = entry, .join = NO_PC, .lanes = lanes, .frame = *frame}));
  return resume(warp, STEP_JUMP);
}

static void remove_lanes(Warp *warp, LaneMask lanes, uint32_t from_depth) {
  for (size_t i = depth(warp); i-- > 0;) {
    Path *path = &warp->paths[i];
    if (path->frame.depth >= from_depth) path->lanes &= ~lanes;
    if (!path->lanes) arrdel(warp->paths, i);
  }
}

Step paths_return(Warp *warp, LaneMask lanes) {
  save(warp);
  remove_lanes(warp, lanes, top_path(warp)->frame.depth);
  return settle(warp);
}

Step paths_exit(Warp *warp, LaneMask lanes) {
  warp->live &= ~lanes;
  if (!warp->live) {
    warp->active = 0;
    block_end_warp(warp);
    return STEP_EXIT;
  }
  save(warp);
  remove_lanes(warp, lanes, 0);
  return settle(warp);
}

Step paths_wait(Warp *warp, const Op *op, LaneMask wanted) {
  save(warp);
  top_path(warp)->waits_at = op;
  top_path(warp)->wanted = wanted;
  return settle(warp);
}

Step paths_yield(Warp *warp) {
  save(warp);
  while (collective_complete(warp, COMPLETE_LANES)) continue;
  send_ahead(warp, ALL_LANES);
  raise_free_path(warp, depth(warp) - 1);
  return settle(warp);
}

LaneMask paths_missing(const Warp *warp, LaneMask wanted) {
  LaneMask missing = wanted & warp->live & ~warp->active;
  for (size_t i = 0; missing && i + 1 < depth(warp); i++) {
    const Path *path = &warp->paths[i];
    if (!path->waits_at && warp->ops[path->pc].is_final) missing &= ~present(warp, i);
  }
  return missing;
}
