/* OpenMP's header for .cu files: g++'s own, so that its types are those of the program's other
 * files. clang does not know the argument that g++ allows this attribute. */
#pragma once

#define __malloc__(deallocator) __malloc__
#include <gnu_omp.h>
#undef __malloc__
