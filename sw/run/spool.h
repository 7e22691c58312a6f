/* The long part of an output, written while the program runs. It waits beside the output, which
 * needs that room anyway, and is moved there at the end. That of a pipe waits in $TMPDIR. */
#pragma once

#include <stdint.h>

#include "base/output.h"

typedef struct {
  FILE *stream;

  /* Private. */
  char *path, *folder;
  int lost_errno;
} Spool;

bool spool_open(Spool *spool, const char *output_path, Error *error);
uint64_t spool_size(Spool *spool);

/* Copies the bytes from `start` up to `end`, and gives their room back. */
void spool_move(Spool *spool, uint64_t start, uint64_t end, FILE *to);

/* Commits the output, or discards it if the spool lost anything. */
bool spool_commit(Spool *spool, Output *output, Error *error);

void spool_close(Spool *spool);
