/* NVIDIA's libraries, which Heddle lacks: how to know each, so that a message can name it. */
#pragma once

#include <stdbool.h>

/* The title, such as "cuBLAS", of the library whose file is libSTEM.so or libSTEM.a; else NULL.
 * `stem` ends at a dot, so "cublas" and "cublas.so.13" are alike. */
const char *nvidia_library_named(const char *stem);

/* The title of the first library whose header or function a compiler or linker missed, from what
 * it printed; else NULL. */
const char *nvidia_library_missed(const char *diagnostics);

bool nvidia_library_has_standin(const char *title);
