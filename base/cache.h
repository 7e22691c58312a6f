/* The cache of built things, in $XDG_CACHE_HOME/heddle. An entry is a folder named by a hash of all
 * that went into it. It is filled under a lock and a temporary name, then renamed: concurrent runs
 * build it once, and a killed or failed build leaves no entry.
 *
 * Past a limit on its size, the entries that were used longest ago are removed; but none while a
 * process that got it lives. */
#pragma once
#include "base/digest.h"

/* Writes an entry's files into `folder`, which exists, is empty and will be renamed. */
typedef bool CacheBuilder(void *context, const char *folder, Error *error);

/* The folder of the entry, built first if it is missing. The caller frees the path. */
char *cache_get(const char *kind, Digest key, CacheBuilder *build, void *context, Error *error);

/* The same if the entry is there, and else NULL. */
char *cache_find(const char *kind, Digest key);

/* Adds to `key`, which is {0}, all that goes into an entry. */
typedef bool CacheKeyMaker(void *context, Digest *key, Error *error);

/* As cache_get, for an entry made from files that a user may save during the build. The key is made
 * again afterwards; if it differs, the build fails and leaves no entry. */
char *cache_get_checked(const char *kind, CacheKeyMaker *make_key, CacheBuilder *build,
                        void *context, Error *error);

typedef struct {
  const char *kind;
  CacheBuilder *build; /* runs in a child process, under base/observe.h */
  void *context;
  const char *ignored; /* NULL, or the name of a file that it reads and that does not matter */
  bool is_optional;    /* it only saves time: where it cannot be observed, give NULL and no error */
} CacheRecipe;

/* As cache_get, for an entry that also depends on every file that its build opened or looked for.
 * Afterwards `key` covers those too. Where a build cannot be observed, each call makes one. */
char *cache_get_observed(const CacheRecipe *recipe, Digest *key, Error *error);

/* Whether a path, which has no links, is in the cache. */
bool cache_contains(const char *path);
