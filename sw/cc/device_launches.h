/* clang refuses a launch in device code. heddle/device_runtime.h has a form that it accepts. */
#pragma once

#include <stdbool.h>

/* A copy of a source in which those launches have that form, for the caller to free; or NULL if it
 * has none. Lines are kept. It takes a function for the device's by the words __global__ and
 * __device__, and a macro for the device's if such a function names it. With `is_relocatable`,
 * functions that are also the host's count too. */
char *device_launches_rewrite(const char *text, bool is_relocatable);
