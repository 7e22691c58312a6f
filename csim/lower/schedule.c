#include "csim/lower/lower.h"

/* Bundles stay in the order in which they were selected. */
void lower_schedule(const Lowering *lowering) { (void)lowering; }
