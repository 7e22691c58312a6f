#include "csim/lower/lower.h"

#include "csim/lower/steps.h"

void lower_select(const Lowering *lowering) { (void)lowering; }
