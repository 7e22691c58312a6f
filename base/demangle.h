/* C++ names as their authors wrote them. */
#pragma once

/* "scale<float>" for "_Z5scaleIfEvPT_"; a name that is not mangled is copied. The caller
 * frees it. */
char *demangle_name(const char *name);
