/* Keeping the cache within its limit. Private to base/cache*.c. */
#pragma once
#include <stdint.h>

#include "base/error.h"

enum { CACHE_DEFAULT_MB = 2000 }; /* unless $HEDDLE_CACHE_MB gives the limit */

bool cache_limit(uint64_t *bytes, Error *error);

/* Whether the entry exists. If so it counts as used now, and stays until this process ends. */
bool entry_hold(const char *entry);

/* Counts a new entry, and trims the cache in `root` if that is now too large. */
void cache_note_growth(const char *root, const char *entry, uint64_t limit);
