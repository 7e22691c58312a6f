/* Branches, calls and returns. */
#include <string.h>

#include "csim/exec/paths.h"

enum { MAX_CALL_DEPTH = 4096, MAX_STACK_ROWS = 1 << 17 };

static uint32_t pc_of(const Warp *warp, const Op *op) { return (uint32_t)(op - warp->ops); }

Step run_branch(Warp *warp, const Op *op, LaneMask lanes) {
  uint32_t pc = warp->pc - 1;
  BranchCount *count = &warp->launch->branches[pc];
  if (lanes != warp->active) {
    count->split++;
    const Group sides[] = {{warp->pc, warp->active & ~lanes}, {op->target, lanes}};
    return paths_split(warp, sides, 2, op->join);
  }
  count->taken++;
  warp->pc = op->target;
  return op->target <= pc ? watch_loop(warp, op) : STEP_JUMP;
}

/* The lanes among `lanes` whose first source has the same value as the lowest one's. */
static LaneMask lanes_alike(const Warp *warp, const Op *op, LaneMask lanes, uint64_t *value) {
  LaneMask alike = 0;
  *value = lane_read(warp, op->source[0], first_lane(lanes));
  FOR_LANES(l, lanes) alike |= (LaneMask)(lane_read(warp, op->source[0], l) == *value) << l;
  return alike;
}

Step run_indexed_branch(Warp *warp, const Op *op, LaneMask lanes) {
  Group groups[WARP_LANES] = {{warp->pc, warp->active & ~lanes}};
  unsigned count = groups[0].lanes != 0;
  while (lanes) {
    uint64_t index;
    LaneMask alike = lanes_alike(warp, op, lanes, &index);
    if (index >= arrlenu(op->targets))
      return warp_fault(warp, op, first_lane(alike), FAULT_ILLEGAL_INSTRUCTION,
                        "branch index %lu is past the last of %zu targets", index,
                        arrlenu(op->targets));
    unsigned i = 0;
    while (i < count && groups[i].pc != op->targets[index]) i++;
    count += i == count;
    groups[i] = (Group){op->targets[index], groups[i].lanes | alike};
    lanes &= ~alike;
  }
  if (count > 1) return paths_split(warp, groups, count, op->join);
  warp->pc = groups[0].pc;
  return warp->pc <= pc_of(warp, op) ? watch_loop(warp, op) : STEP_JUMP;
}

static uint8_t *stack_bytes(const Warp *warp, const Place *place, unsigned l) {
  return warp->local + (size_t)l * warp->local_stride + warp->local_base + place->offset;
}

uint64_t place_read(const Warp *warp, const Place *place, unsigned l) {
  if (!place->is_on_stack) return lane_read(warp, place->operand, l);
  uint64_t value = 0;
  memcpy(&value, stack_bytes(warp, place, l), MIN(place->bytes, sizeof value));
  return value;
}

void place_write(const Warp *warp, const Place *place, unsigned l, uint64_t value) {
  if (place->is_on_stack)
    memcpy(stack_bytes(warp, place, l), &value, MIN(place->bytes, sizeof value));
  else
    lane_write(warp, place->operand, l, value);
}

static void copy_on_stack(const Warp *warp, LaneMask lanes, uint8_t *to, const uint8_t *from,
                          size_t bytes) {
  size_t stride = warp->local_stride, done = 0;
  for (; done + 4 <= bytes; done += 4)
    FOR_LANES(l, lanes) memcpy(to + l * stride + done, from + l * stride + done, 4);
  for (; done < bytes; done++)
    FOR_LANES(l, lanes) to[l * stride + done] = from[l * stride + done];
}

/* Leaves the warp in the receiving frame. */
static void pass(Warp *warp, LaneMask lanes, const Place *from, const Frame *from_frame,
                 const Place *to, const Frame *to_frame) {
  Warp reader = *warp;
  warp_use_frame(&reader, from_frame);
  warp_use_frame(warp, to_frame);
  for (size_t i = 0; i < MIN(arrlenu(from), arrlenu(to)); i++) {
    if (from[i].is_on_stack && to[i].is_on_stack)
      copy_on_stack(warp, lanes, stack_bytes(warp, &to[i], 0), stack_bytes(&reader, &from[i], 0),
                    MIN(from[i].bytes, to[i].bytes));
    else
      FOR_LANES(l, lanes) place_write(warp, &to[i], l, place_read(&reader, &from[i], l));
  }
}

static Extent extent_add(Extent a, Extent b) {
  return (Extent){a.rows + b.rows, a.predicates + b.predicates, a.local + b.local};
}

static Step enter(Warp *warp, const Op *op, LaneMask lanes, uint64_t index, const Frame *caller) {
  const Code *code = warp->launch->kernel->code;
  if (index >= code->routine_count || code->routines[index].entry == NO_PC ||
      code->routines[index].entry == 0)
    return warp_fault(warp, op, first_lane(lanes), FAULT_ILLEGAL_INSTRUCTION,
                      "call through 0x%lx, which is not a function", index + FUNCTION_BASE);
  const Routine *callee = &code->routines[index];
  Frame frame = {extent_add(caller->base, code->routines[op->call->caller].size), caller->depth + 1,
                 pc_of(warp, op), (uint32_t)index};
  Extent end = extent_add(frame.base, callee->size);
  if (frame.depth > MAX_CALL_DEPTH || end.local > LAUNCH_MAX_STACK_BYTES ||
      end.rows > MAX_STACK_ROWS)
    return warp_fault(warp, op, first_lane(lanes), FAULT_STACK_OVERFLOW,
                      "the stack overflows, %u calls deep", frame.depth);
  warp_reserve(warp, end);
  pass(warp, lanes, op->call->arguments, caller, callee->parameters, &frame);
  warp->predicates[PREDICATE_TRUE] |= lanes;
  return paths_call(warp, lanes, callee->entry, &frame);
}

Step run_call(Warp *warp, const Op *op, LaneMask lanes) {
  Frame caller = top_path(warp)->frame;
  if (op->call->callee != PTX_NONE)
    return enter(warp, op, lanes, (uint64_t)op->call->callee, &caller);
  while (lanes) {
    uint64_t address;
    warp_use_frame(warp, &caller);
    LaneMask alike = lanes_alike(warp, op, lanes, &address);
    if (enter(warp, op, alike, address - FUNCTION_BASE, &caller) == STEP_FAULT) return STEP_FAULT;
    lanes &= ~alike;
  }
  return STEP_JUMP;
}

Step run_return(Warp *warp, const Op *op, LaneMask lanes) {
  (void)op;
  const Routine *routines = warp->launch->kernel->code->routines;
  const Frame *frame = &top_path(warp)->frame;
  const Call *call = warp->ops[frame->call_pc].call;
  Extent size = routines[call->caller].size;
  Frame caller = {.base = {frame->base.rows - size.rows, frame->base.predicates - size.predicates,
                           frame->base.local - size.local}};
  pass(warp, lanes, routines[frame->routine].results, frame, call->results, &caller);
  return paths_return(warp, lanes);
}

Step run_exit(Warp *warp, const Op *op, LaneMask lanes) {
  (void)op;
  return paths_exit(warp, lanes);
}

Step run_trap(Warp *warp, const Op *op, LaneMask lanes) {
  return warp_fault(warp, op, first_lane(lanes), FAULT_TRAP, "the thread ran %s",
                    op->instruction->mnemonic);
}
