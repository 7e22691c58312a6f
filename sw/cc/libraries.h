/* NVIDIA's libraries, which Heddle lacks: how to know each, so that a message can name it. */
#pragma once

#include <stdbool.h>

typedef struct {
  const char *title;
  /* Extended regular expressions for its files, and for the start of its headers' and functions'
   * names. */
  const char *files, *names;
  bool has_standin;
} NvidiaLibrary;

/* The library whose file is libSTEM.so or libSTEM.a; else NULL. `stem` ends at a dot, so "cublas"
 * and "cublas.so.13" are alike. */
const NvidiaLibrary *nvidia_library_named(const char *stem);

/* The first library whose header or function a compiler or linker missed, from what it printed;
 * else NULL. */
const NvidiaLibrary *nvidia_library_missed(const char *diagnostics);
