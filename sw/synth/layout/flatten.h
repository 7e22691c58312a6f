/* Makes a Netlist of the module `unit` in a BLIF file. */
#pragma once

#include "sw/synth/layout/netlist.h"

/* The library must outlive the netlist, which is to be freed even after an error. */
bool netlist_read(Netlist *netlist, const char *path, const CellLibrary *library, Error *error);
