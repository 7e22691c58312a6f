/* Lowering: turns PTX into code that is timed as the machine code that ptxas makes of it would be.
 *
 * The result is still a PtxFunction, and computes the same bits. It is a row of bundles, each of
 * which is one machine instruction: any number of instructions that are folded, and then one that
 * is not (ptx_bundle_end). A folded instruction has no issue slot, latency or register of its own.
 * It is pure or reads a constant, and writes a folded register, which only its bundle reads. A
 * bundle moves as a whole, and a label is at its start.
 *
 * What becomes several machine instructions is preceded by bundles of PTX_OP_STEP, which read and
 * write registers for the sake of their timing alone. A step that writes none marks a place, and
 * stays there. op_class gives the unit and latency of each bundle's last instruction. */
#pragma once

#include "csim/lower/lowering.h"

/* The three stages, in their order. Another scheduler may stand in for the second. */
void lower_select(const Lowering *lowering);
void lower_schedule(const Lowering *lowering);
void lower_allocate(const Lowering *lowering);

/* A thread's registers, once the kernel and all that it calls have been through every stage. */
int lower_registers(const PtxModule *module, const PtxFunction *kernel);
