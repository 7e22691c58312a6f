/* Other processes, by Stillmaker and Baas, "Scaling equations for the accurate prediction of CMOS
 * device performance from 180 nm to 7 nm" (doi:10.1016/j.vlsi.2017.02.002). */
#pragma once

#include "sw/synth/cells/library.h"

/* The yardsticks of a library like Nangate's at a node from 7 to 180 nm. The rule says nothing of
 * leakage, which is 0. */
Yardsticks yardsticks_at(double node_nm);
