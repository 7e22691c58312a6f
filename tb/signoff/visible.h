/* The tokens of one file of SystemVerilog, as it is written: macros are not expanded. */
#pragma once

#include "tb/source/tokens.h"

/* An stb_ds array that ends with TOKEN_END. Comments are left out, and so is text that `ifdef
 * hides, going by `defines` (an stb_ds array of NAME or NAME=VALUE) and the file's own. Text that
 * depends on which tool reads it, as under `ifdef SYNTHESIS, is left out in every branch. */
Token *visible_tokens(const char *text, char *const *defines);
