/* Yosys's slang stops at much that only a simulator needs, where other synthesis tools pass over
 * it. So it reads copies, in which that is blanked or put another way, and every line keeps its
 * number.
 *
 *   $display, $finish and their like      nothing
 *   $isunknown, $time and plusargs        0, since hardware has none
 *   $onehot, $onehot0                     by $countones
 *   repeat                                a for loop
 *   properties, bind, $error, $stop       nothing, unless assertions are wanted
 */
#pragma once

#include <stdbool.h>

/* The caller frees the text. */
char *synthesizable(const char *verilog, bool keep_assertions);
