/* Instruction scheduling by ant colony, after "Instruction Scheduling for the GPU on the GPU"
 * (CGO 2024, doi:10.1109/CGO57630.2024.10444869). docs/compiler.md describes the search.
 *
 * A first pass lowers a region's register pressure, and a second shortens it within the occupancy
 * that the first reached. The schedule depends on the options, but not on the back end. */
#pragma once

#include "csim/lower/region.h"
#include "sw/passes/aco/options.h"

/* Every optimisation on, and the numbers of docs/compiler.md. */
AcoOptions aco_defaults(Backend backend, uint64_t seed);

typedef struct Aco Aco;

/* NULL if the options are bad or the kernel cannot load. A given accelerator stays the caller's,
 * and must outlive the result. */
Aco *aco_open(const AcoOptions *options, Error *error);
void aco_close(Aco *aco);

/* What BACKEND_CUDA runs on, for telling the user; NULL for the other back ends. */
const char *aco_device(const Aco *aco);

/* Improves the schedule in `order`, or leaves it. `why` is static text on how the search ended. */
bool aco_schedule(Aco *aco, const Region *region, int *order, const char **why, Error *error);
