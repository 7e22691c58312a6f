/* How many registers a thread may have, and what they cost in warps. */
#pragma once

#include "csim/lower/lowering.h"

/* A pressure is the words of the values that are live at once. The registers that hold them are
 * more by the stack pointer, and two that the hardware keeps. */
int registers_for(int pressure);
int pressure_within(int registers); /* the most that fits */

/* The least of the GPU's limit, .maxnreg, and what the launch bounds leave. A function that is not
 * a kernel is held to the limits of the kernels that can call it. */
int register_limit(const Lowering *lowering);

/* The most that lets a block of any size that the kernel allows be launched. */
int launchable_registers(const Lowering *lowering);

/* The warps that an SM holds at this count, as far as a compiler can know. */
int resident_warps(const Lowering *lowering, int registers);

/* The most registers, up to `limit`, that leave as many warps as `registers` do. */
int occupancy_step(const Lowering *lowering, int registers, int limit);
