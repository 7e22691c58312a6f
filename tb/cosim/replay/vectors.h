/* Exports stimulus for any Verilog simulator, as a folder that needs nothing from Heddle:
 *
 *   inputs.hex, outputs.hex   a line for each cycle, for $readmemh
 *   harness.v                 connects the design, and the checker of the port's rules
 *   rtl/                      the design's files, the checker, and a bench that prints PASS or FAIL
 *   vectors.vh                the vectors' sizes, and the mark of an export
 *   files.f                   the list of files, for a simulator's -f
 *   design.sv                 for a list or SystemVerilog: its macros, and its files in order
 *   plain.v                   for SystemVerilog: what design.sv gives Icarus in their place
 */
#pragma once

#include "tb/cosim/replay/drive.h"
#include "tb/cosim/replay/export_folder.h"

typedef struct {
  const Design *design;
  ExportFolder folder;
  Output inputs, outputs;
  uint64_t count;
} Vectors;

bool vectors_open(Vectors *vectors, const Design *design, const char *folder, Error *error);

/* The expected outputs are the reference's, or the unit's own if it has none. A unit's first step
 * is put after a reset, so that several episodes can follow each other. */
Watcher vectors_watcher(Vectors *vectors);

/* Each ends the Vectors. The second leaves an earlier export as it was. */
bool vectors_close(Vectors *vectors, Error *error);
void vectors_discard(Vectors *vectors);
