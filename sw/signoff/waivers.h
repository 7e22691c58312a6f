/* Waivers: findings that a design's owner accepts, each with its reason. One waiver names one line,
 * net, situation or cover, never a file. docs/signoff.md has the format. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef enum {
  WAIVE_LINT,
  WAIVE_LINE,
  WAIVE_TOGGLE,
  WAIVE_FUNCTIONAL,
  WAIVE_COVER,
  WAIVE_MUTANT,
  WAIVE_KINDS
} WaiverKind;

extern const char *const waiver_kind_names[WAIVE_KINDS];

typedef struct {
  WaiverKind kind;
  char *key, *reason; /* as written */
  size_t name_length; /* of the key, without a net's bits */
  unsigned low, high; /* those bits */
  int line;
} Waiver;

/* Appends to an stb_ds array. A section that names policies is left out unless `policy`, which may
 * be NULL, is among them. */
bool waivers_read(Waiver **waivers, const char *path, const char *policy, Error *error);
void waivers_free(Waiver *waivers);

/* Or NULL. `bit` counts only for a net. */
const Waiver *waiver_find(const Waiver *waivers, WaiverKind kind, const char *name, unsigned bit);
