/* Regions for testing and measuring the colony, and their true optima. */
#pragma once

#include "base/random.h"
#include "csim/lower/region.h"

/* Loads, arithmetic and ordered stores, with ceilings at every fourth register. */
Region random_region(Random *random, int nodes);

/* Tries every schedule that could be the best. For up to about 20 nodes. */
ScheduleCost exhaustive_cost(const Region *region);
