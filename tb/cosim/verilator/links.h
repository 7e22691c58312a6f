/* Links with plain names, through which the tools see a design.
 *
 * Verilator cuts a path at its first space and expands a `$` in it, and Yosys's Tcl garbles all but
 * ASCII. Link 0 is the design's file, which keeps what it can of its name. Link N + 1 is folder N.
 */
#pragma once

#include "tb/cosim/verilator/design.h"

#define LINKS "_links" /* their folder */

size_t link_count(const Design *design);
char *link_name(const Design *design, size_t link); /* a relative path, for the caller to free */

bool links_make(const Design *design, const char *folder, Error *error);

/* What a tool said, with the real paths in place of the links. The caller frees it. */
char *verilator_real_paths(const Design *design, const char *text);
