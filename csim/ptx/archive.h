/* Edited functions as text that only this build of Heddle reads. Unlike PTX it holds all that
 * lowering sets, and is quick to read. It has no NUL. */
#pragma once

#include "csim/ptx/ptx.h"

/* Some of a module's functions, given as an stb_ds array, and all of its variables but for their
 * values. Returns an stb_ds array, whose last byte is a NUL. */
char *ptx_archive(PtxModule *module, PtxFunction **functions);

/* Makes them as they were when archived. They must be as they were before those edits, and the text
 * must be sound. */
void ptx_restore(PtxModule *module, PtxFunction **functions, const char *text);
