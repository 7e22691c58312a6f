/* The covers of users' schedulers, on their way through the journal. */
#pragma once

#include "sw/run/journal.h"
#include "tb/cosim/verilator/covers.h"

/* The program's side: visits a RECORD_COVER for each cover that is new or has more hits than in
 * `*sent`, which it then replaces with `now`. */
void cover_records_send(Cover **sent, Cover *now,
                        void (*visit)(void *context, const Record *record), void *context);

/* Adds a RECORD_COVER to `covers`, and passes over any other. */
void cover_records_add(Cover **covers, const Record *record);
