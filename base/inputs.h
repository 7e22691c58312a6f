/* The files that some work depended on, as base/observe.h saw them, and whether they are still the
 * same. A file is known by its contents, so a copy on another machine or a `touch` changes nothing;
 * its size and times only save reading it again. */
#pragma once
#include <stdio.h>

#include "base/digest.h"

/* A larger file is known by its size and times alone. */
enum { INPUT_MAX_HASHED_BYTES = 256 << 20 };

typedef enum {
  INPUT_FILE = 'f',    /* opened or looked for, whether or not it was there */
  INPUT_LISTING = 'l', /* a folder whose names were read */
  INPUT_CHANGED = 'c', /* something else changed it during the work */
  INPUT_UNKNOWN = '?', /* what could not be followed; `path` says why, in words */

  /* These are no inputs. */
  INPUT_WRITTEN = 'w', /* a file that the work wrote, as it left it; or a folder that it made */
  INPUT_ALTERED = 'a', /* one that it appended to, or read and then changed or removed */
} InputKind;

typedef struct {
  InputKind kind;
  char *path;        /* absolute */
  uint64_t stamp;    /* of its size and times */
  uint64_t contents; /* 0 if absent; the S_IFMT of what is no file; the stamp if it was not read */
  bool is_fresh;     /* so new that another change might leave the same times */
} Input;

/* Start from {0}. */
typedef struct {
  Input *list; /* an stb_ds array */
} Inputs;

/* Fills in how the file is now. Its size is taken from `budget`, the bytes that may be read. */
void input_measure(Input *input, uint64_t *budget);

/* The first input that is not as it was, or NULL. `state`, unless NULL, takes in how all of them
 * are now. */
const Input *inputs_changed(const Inputs *inputs, Digest *state);

/* The first input of a kind, or NULL. */
const Input *inputs_find(const Inputs *inputs, InputKind kind);

/* Reading fails on anything that is not a whole list. */
void inputs_write(const Inputs *inputs, FILE *stream);
bool inputs_read(Inputs *inputs, FILE *stream);

void inputs_free(Inputs *inputs);
