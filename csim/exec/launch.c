/* A launch's parts. */
#include "csim/exec/launch.h"

#include <string.h>

#include "base/alloc.h"

Launch *launch_add_part(Launch *whole) {
  Launch *part = xaligned(sizeof *part);
  memcpy(part, whole, offsetof(Launch, warp_instructions));
  part->whole = whole;
  part->next_part = whole->next_part;
  part->branches = whole->kernel->branches;
  return whole->next_part = part;
}

void launch_collect(Launch *whole) {
  for (Launch *part = whole->next_part; part; part = part->next_part) {
    whole->warp_instructions += part->warp_instructions;
    whole->thread_instructions += part->thread_instructions;
    whole->has_read_clock |= part->has_read_clock;
    whole->changes += part->changes - part->changes_seen;
    part->warp_instructions = part->thread_instructions = 0;
    part->changes_seen = part->changes;
  }
}

void launch_end_parts(Launch *whole) {
  launch_collect(whole);
  for (Launch *part; (part = whole->next_part); free(part)) whole->next_part = part->next_part;
}

bool launch_has_blocks(const Launch *whole) {
  FOR_EACH_PART(part, whole)
    if (part->blocks) return true;
  return false;
}

void launch_forget_reach(Launch *whole) {
  for (Launch *part = whole; part; part = part->next_part)
    memset(part->reached, 0, sizeof part->reached);
}
