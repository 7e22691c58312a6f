/* Where an export puts a design's files, and how a simulator is to read them there.
 *
 * Heddle's own files lie side by side in rtl/. The user's keep their places among each other, from
 * the folder that holds them all. Tables lie where the Verilog names them. */
#pragma once

#include "tb/cosim/verilator/design.h"

typedef struct {
  char *from, *name; /* the name is a path within the export */
} ExportCopy;

typedef struct {
  ExportCopy *copies;
  ExportCopy *renamed;   /* the strings that name tables, before and after, with their quotes */
  char **bench, **units; /* the names of the copies to compile, in order: Heddle's, the design's */
  char **folders;        /* for included files */
  bool has_systemverilog;
} ExportPlan;

/* Leaves a plan to be freed, even when it fails. */
bool export_plan(ExportPlan *plan, const Design *design, Error *error);
void export_plan_free(ExportPlan *plan);
