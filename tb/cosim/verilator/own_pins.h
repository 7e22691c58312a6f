/* What a user's top module has beyond its port: parameters of its own, and counters. */
#pragma once

#include "tb/cosim/verilator/outline.h"

/* Notes the module's own parameters, and narrows the design's settings to those among them, spelt
 * as the module spells them. */
void own_parameters_take(Design *design, const OutlineModule *top);

/* For the module as elaborated with those settings: whether each parameter holds its value. */
bool own_parameters_check(const Design *design, const OutlineModule *top, Error *error);

/* Whether a pin is named like stat_NAME_o. */
bool own_stat_is(const Pin *pin);
bool own_stat_add(Design *design, const Pin *pin, Error *error);
