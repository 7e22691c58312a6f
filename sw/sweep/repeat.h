/* Which runs are repeated under perturbed timing, and with what options. */
#pragma once

#include "sw/sweep/job.h"

/* Why it is not safe to make a run again, in words for the caller to free; or NULL. One that only
 * replaces its outputs is safe. A study that asks for repeats gets them, until one shows
 * that the run cannot be made twice. */
char *repeat_obstacle(const Sweep *sweep, size_t job, const Receipt *receipt);

/* Whether the run has succeeded, took cycles, and can have a repeat that it still lacks. */
bool needs_repeat(const Sweep *sweep, size_t job, const Receipt *receipt);

/* Unresolved options that give the same cycles as `options` as fast as can be, and write nothing
 * but brief stats. `has_references` is the receipt's. A `repeat` above 0 moves the seed on by so
 * much, in the last "set". Free them with run_options_free. */
RunOptions quick_options(const RunOptions *options, bool has_references, uint32_t repeat);
