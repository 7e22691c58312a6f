/* Writes the records of changes.h as an FST file. A cycle lasts 1 ns.
 *
 * Everything is in the scope `heddle`, which also has the clock, the cycle, the kernel and the
 * launch. */
#pragma once

#include "base/output.h"

typedef struct Fst Fst;

/* Takes over an Output that is open, even if it fails. */
Fst *fst_open(Output *output, Error *error);

/* `records` are whole ones. After a failure the file can still be closed, with what came before. */
bool fst_add(Fst *fst, const char *records, size_t size, Error *error);

bool fst_has_cycles(const Fst *fst);

/* The file appears under its name. */
bool fst_close(Fst *fst, Error *error);

/* The FST library is built to call this for tmpfile(), which ignores TMPDIR. */
FILE *fst_scratch_file(void);
