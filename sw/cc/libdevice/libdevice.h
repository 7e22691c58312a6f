/* What the parts of the device library share. */
#pragma once

/* Whether the program is built with -ftz. LLVM fills this in once the library is part of it.
 * clang's builtin of that name is marked as never returning. */
int reflect(const char *name) __asm__("__nvvm_reflect");
#define FLUSHES reflect("__CUDA_FTZ")

/* Overloading gives a declaration the name that libclc exports. */
#define LIBCLC __attribute__((overloadable))

#define INFINITY __builtin_inff()

float __nv_exp2f(float x);
