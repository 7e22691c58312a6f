/* The object that a device link makes, from heddle/linked.h. */
#pragma once

#include "sw/cc/build.h"

/* Adds to `units` the registration functions that an object or archive calls. Their names go on
 * from DEVICE_LINK_SYMBOL with `infix`. */
void registrations_list(Build *build, const char *bytes, size_t size, const char *infix,
                        const char **units);

/* With clang's objects, linked.fatbin must be in the scratch folder. */
bool registrations_compile(Build *build, const char *units, const char *output);
