/* Where a package or a module is declared, by a look at the text, before any tool can read it. */
#pragma once

#include "tb/cosim/verilator/design.h"

/* Whether the file has "KEYWORD NAME" outside its comments. */
bool file_declares(const char *path, const char *keyword, const char *name);

/* Verilator looks for modules, but not for packages. If `refusal` is its message for a package that
 * it has not read yet, and the design's files or folders have that, lists it first and returns
 * true. If two files have it, says so at the end of the message. */
bool list_missing_package(Design *design, Error *refusal);
