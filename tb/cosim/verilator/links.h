/* Links with plain names, through which the tools see a design.
 *
 * Verilator cuts a path at its first space and expands a `$` in it, and slang takes it for a
 * pattern. A link to a file keeps what it can of the file's name. */
#pragma once

#include "base/process.h"
#include "tb/cosim/verilator/design.h"

#define LINKS "_links" /* their folder */

bool links_make(const Design *design, const char *folder, Error *error);

/* Adds the design's files, folders and defines, in the options that Verilator and slang share. */
void links_add_arguments(const Design *design, Process *tool);

/* Adds by which links the sources are reached, since a compiled design names them so. */
void links_digest(const Design *design, Digest *digest);

/* What a tool said, with the real paths in place of the links. The caller frees it. */
char *verilator_real_paths(const Design *design, const char *text);
