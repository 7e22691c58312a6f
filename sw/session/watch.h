/* The model's observer in a run: it puts blocks, warps and source lines in the journal, within the
 * limits that the options set, and shows progress on a terminal. */
#pragma once

#include "csim/gpu.h"
#include "sw/run/journal.h"
#include "sw/run/options.h"

typedef struct Watch Watch;

/* `check` is called some times a second while a kernel runs, with the run's warp instructions so
 * far. It need not return. */
Watch *watch_create(const RunOptions *options, Journal *journal,
                    void (*check)(void *context, uint64_t instructions), void *context);
Observer *watch_observer(Watch *watch);

/* Around each stretch that ends with a kernel's end. The first is given the run so far and a kernel
 * that is under way. The second returns what the stretch adds to the run. */
void watch_begin(Watch *watch, const char *name, Tally before);
Tally watch_end(Watch *watch, const char *name, const KernelRun *run);

/* Takes the progress line off the terminal, before something else is printed. */
void watch_hide_progress(Watch *watch);
