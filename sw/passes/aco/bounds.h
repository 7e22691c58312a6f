/* What no schedule of a region can beat. */
#pragma once

#include "csim/lower/region.h"

int least_pressure(const Region *region); /* in 32-bit registers */
int least_length(const Region *region);   /* in cycles */
