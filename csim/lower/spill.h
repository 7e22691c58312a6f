/* Keeps values in local memory where the registers do not hold them all. */
#pragma once

#include "csim/lower/lowering.h"

/* Brings the pressure down to `ceiling`, or as near as single instructions allow. A spilled value
 * is stored after each write and loaded before each read. Returns the bytes that this takes. */
int spill(const Lowering *lowering, int ceiling);
