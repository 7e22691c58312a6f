/* Small designs for the tests of the proofs. */
#pragma once

#include "tb/formal/prove.h"
#include "tb/formal/solve.h"

/* A built-in policy, or a file, with `settings` such as "sm.warps=6 sm.blocks=2". */
void open_dut(Dut *dut, const char *name, const char *settings);

/* Fails the test if it has no such property. */
const Property *property_named(const Property *properties, const char *name);

/* Of all that property's goals, the one that came off worst. */
const Goal *worst_goal(const Model *model, const Property *properties, const char *name);

Budget budget_of(double seconds);
