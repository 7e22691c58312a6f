/* The wire model that is nearest to some routed designs. */
#pragma once

#include "tools/routes/routed.h"

/* Its constants have three decimals, so that they are the same once printed. */
bool fit_wire_model(WireModel *model, Routed *designs, size_t count, Error *error);
