/* One streaming multiprocessor: the timing of fetch, the scoreboard, issue and the pipelines.
 *
 * The warp scheduler behind its port makes every choice. The SM keeps the port's inputs up to date
 * as things happen, never by polling, and carries the picks out. An instruction computes its result
 * at issue; only global memory is read and written later, where the memory system serves it. */
#pragma once
#include "csim/sm/chip.h"

Sm *sm_create(Chip *chip, unsigned index);
void sm_destroy(Sm *sm);

/* Before the first kernel, and once chip->warp_reads is set. The SM takes the port. */
void sm_attach(Sm *sm, WarpPort *port);

/* The SMs' time is counted while some kernel has a seat, and they run while one is unfinished. */
void sm_start_counting(Sm *sm, uint64_t now);
void sm_start_running(Sm *sm, uint64_t now);

/* A kernel's stages, each before the SM runs cycle `now`: the dispatcher hears of it; all its
 * blocks have finished (both with chip->running_ids up to date), and the SM flushes its writes; it
 * has ended, and is charged the SM's stalls. */
void sm_begin_kernel(Sm *sm, uint64_t now);
void sm_finish_kernel(Sm *sm, uint64_t now);
void sm_flush_kernel(Sm *sm, unsigned seat);
void sm_end_kernel(Sm *sm, unsigned seat, uint64_t now);

/* The dispatcher delivers a block in cycle `now`. */
void sm_take_block(Sm *sm, unsigned seat, uint64_t number, bool stolen, uint64_t now);

/* The first on the SM's list of finished blocks; and takes it off, giving its number. */
const FinishedBlock *sm_next_report(const Sm *sm);
uint32_t sm_report_block(Sm *sm);

/* What has happened since the last call, up to the start of cycle `now`. */
SmFeedback sm_feedback(Sm *sm, uint64_t now);

typedef enum { SM_RUNNING, SM_FAULT, SM_PORT_STOPPED } SmStatus;

/* Runs cycle `now`, and sets chip->wake. Cycles before that may be left out. */
SmStatus sm_cycle(Sm *sm, uint64_t now);

/* What the memory system calls back with, before the SM runs cycle `now`. */
void sm_memory_done(Sm *sm, uint32_t token, uint64_t now);
void sm_memory_unblocked(Sm *sm, uint64_t now);

/* The warps in each state, given the port's answer for this cycle (NULL for its last one). */
void sm_states(const Sm *sm, const WarpOut *out, WarpMask states[STATE_COUNT]);
uint32_t sm_warp_pc(const Sm *sm, unsigned warp);

/* Whether a warp is ready, and has not issued since this was last asked. */
bool sm_starves_a_warp(Sm *sm);
