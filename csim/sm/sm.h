/* One streaming multiprocessor: the timing of fetch, the scoreboard, issue and the pipelines.
 *
 * The warp scheduler behind its port makes every choice. The SM keeps the port's inputs up to date
 * as things happen, never by polling, and carries the picks out. An instruction computes its result
 * at issue; only global memory is read and written later, where the memory system serves it.
 *
 * It changes nothing but itself, its L1, its books and its part of each launch, so SMs can run side
 * by side. After any call that takes `now`, it must run that cycle. */
#pragma once
#include "csim/sm/chip.h"

/* `notes` is an stb_ds array, to which it adds in the order of their cycles. */
Sm *sm_create(const Chip *chip, unsigned index, Books *books, SmNote **notes);
void sm_destroy(Sm *sm);

/* Before the first kernel, and once chip->warp_reads is set. The SM takes the port. */
void sm_attach(Sm *sm, WarpPort *port);

/* Before a run of many cycles, on any thread: brings its state to the host's caches. */
void sm_resume(Sm *sm, Books *books);

/* Puts code in the instruction cache, in no time. */
void sm_warm_code(Sm *sm, uint64_t address, uint64_t bytes);

/* The SMs' time is counted while some kernel has a seat, and they run while one is unfinished. */
void sm_start_counting(Sm *sm, uint64_t start);
void sm_start_running(Sm *sm);

/* A kernel's stages, after each of the first two of which the SM must run a cycle: the dispatcher
 * hears of it; all its blocks have finished (both with chip->running_ids up to date); the SM
 * flushes its writes; it has ended, and is charged the SM's stalls. */
void sm_begin_kernel(Sm *sm);
void sm_finish_kernel(Sm *sm);
bool sm_flush_kernel(Sm *sm, unsigned seat); /* false if sm_memory_done is to say when */
void sm_end_kernel(Sm *sm, unsigned seat, uint64_t end);

/* Its warps start one a cycle, from the next on. */
void sm_take_block(Sm *sm, const Delivery *delivery);

/* What has happened since the last call, up to the start of cycle `end`. */
SmFeedback sm_feedback(Sm *sm, uint64_t end);

typedef enum { SM_RUNNING, SM_FAULT, SM_PORT_STOPPED } SmStatus;

/* Runs cycle `now`, and sets *wake. Cycles before that may be left out. */
SmStatus sm_cycle(Sm *sm, uint64_t now, uint64_t *wake);

/* After SM_FAULT: makes the fault that of its whole launch. */
void sm_report_fault(const Sm *sm);

/* What the memory system calls back with. The first returns the seat whose flush is over, in which
 * case the SM need not run; or else 0. */
unsigned sm_memory_done(Sm *sm, uint32_t token, uint64_t now);
void sm_memory_unblocked(Sm *sm, uint64_t now);

/* The warps in each state, given the port's answer for this cycle (NULL for its last one). */
void sm_states(const Sm *sm, const WarpOut *out, WarpMask states[STATE_COUNT]);
uint32_t sm_warp_pc(const Sm *sm, unsigned warp);

/* Whether a warp is ready, and has not issued since this was last asked. */
bool sm_starves_a_warp(Sm *sm);
