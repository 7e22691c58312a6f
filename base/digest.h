/* A running 128-bit hash. Start from {0}. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
  uint64_t low, high;
} Digest;

void digest_bytes(Digest *digest, const void *bytes, size_t size);
void digest_text(Digest *digest, const char *text);
bool digest_file(Digest *digest, const char *path, Error *error); /* its contents */
