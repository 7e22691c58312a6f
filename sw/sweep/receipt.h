/* What a sweep keeps about a finished run: how it ended, and all that went into it. */
#pragma once

#include "base/inputs.h"

/* The counters that are kept from every repeat; the first is the cycles. */
enum { REPEATED_COUNTERS = 3 };
extern const char *const repeated_counters[REPEATED_COUNTERS];

typedef struct {
  uint64_t counts[REPEATED_COUNTERS];
  uint64_t launch_digest;
} Reading;

/* Start from {0}. The texts are owned; after reading, none is NULL. */
typedef struct {
  int status;
  Digest setup;       /* of the command, its options and the compiled program */
  Digest results;     /* of the files that the run left for the sweep */
  char *failure;      /* in words, or empty */
  char *cause;        /* why the run before this one was out of date, or empty */
  char *unrepeatable; /* how a repeat showed that the run cannot be made twice, or empty */
  char *environment;
  Inputs inputs;
  Reading *readings;   /* an stb_ds array: the run's own, and then each repeat's */
  bool has_references; /* lockstep held each scheduler to one, so they alone give the same cycles */
} Receipt;

/* Fails if there is none, or it is cut short or of another release. Free it even then. */
bool receipt_read(Receipt *receipt, const char *path);
bool receipt_write(const Receipt *receipt, const char *path, Error *error);
void receipt_free(Receipt *receipt);

/* Why a run would not give this result now, in words for the caller to free; or NULL. Takes what
 * `setup`, `results` and `environment` would be. */
char *receipt_objection(const Receipt *receipt, const Receipt *now);
