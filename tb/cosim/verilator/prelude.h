/* Comes first in every C++ file of a variant, and is precompiled. It routes Verilator's printing
 * and stopping through shim.cpp, since the process belongs to the user's program. */
#ifndef HEDDLE_PRELUDE_H /* `#pragma once` is not allowed in a precompiled header */
#define HEDDLE_PRELUDE_H

int shim_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
void vl_stop_maybe(const char *file, int line, const char *scope, bool maybe);

#define VL_PRINTF shim_printf
#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_STOP_MAYBE
#define VL_TIME_CONTEXT
#include <verilated.h>

#endif
