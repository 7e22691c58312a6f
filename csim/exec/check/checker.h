/* Finds faults whose effect depends on the schedule, as the functional engine runs: races within a
 * launch, reads of memory that nothing wrote, and collectives whose masks PTX leaves undefined.
 * docs/checking.md has the rules. Give each launch the checker as its `checker`. */
#pragma once

#include "csim/exec/warp.h"

/* `report` is given each finding once for its pair of source lines, with no final newline. */
typedef void FindingReport(void *context, const Kernel *kernel, const char *text);
Checker *checker_create(FindingReport *report, void *context);
void checker_destroy(Checker *checker);

/* A range of device memory is newly allocated, or else the host has written it. */
void checker_set_unwritten(Checker *checker, uint64_t address, uint64_t bytes, bool is_unwritten);

/* The rest is for csim/exec, for launches that have a checker. */
void check_begin_launch(Launch *launch);
void check_end_launch(Launch *launch);
void check_end_block(Block *block); /* before its storage is freed */

/* Before the warp's next instruction runs. */
void check_step(Warp *warp);

/* These lanes run a collective at `op` without some that its mask names, which wait at `other`. */
void check_absent_lanes(Warp *warp, const struct Op *op, LaneMask absent, const struct Op *other);
