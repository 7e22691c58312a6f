/* heddle run --export: a port's traffic in a real program, as the bench of replay/vectors.h.
 *
 * It is that of the unit of --record. Otherwise it is the dispatcher's if that alone is the user's,
 * or else the warp schedulers'. The inputs are kept during the run and played again afterwards, up
 * to any failure. SMs and programs follow each other, with a reset between. */
#pragma once

#include "tb/cosim/cosim.h"

enum { EXPORT_USUAL_CYCLES = 50000, EXPORT_MAX_CYCLES = 1 << 22 };

typedef struct RunExport RunExport;

/* Before the run, which is to have run_export_feed() as its CosimOptions' `traffic`. */
RunExport *run_export_begin(const char *folder, uint64_t cycles, const CosimOptions *options,
                            const GpuConfig *config, Error *error);
const char *run_export_feed(const RunExport *export);

/* Writes the folder, and says so on stderr. */
bool run_export_write(RunExport *export, Error *error);
void run_export_free(RunExport *export); /* it may be NULL */
