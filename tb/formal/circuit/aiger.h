/* The binary AIGER format, for ABC. */
#pragma once

#include "tb/formal/circuit/aig.h"

/* Writes all that `outputs` depend on. Every register of the file starts at 0: one that may start
 * with either value is read from an input in the first cycle. */
bool aiger_write(const Aig *aig, const Lit *outputs, size_t count, const char *path, Error *error);
