/* Plugins: a user's C or C++ file, compiled into a shared object on first use and then cached. */
#pragma once
#include "base/error.h"

/* Each list ends with NULL. */
typedef struct {
  const char *kind;            /* "reference" or "memory" */
  const char *const *compiler; /* the command that the file's name follows */
  const char *const *linking;  /* what follows that */
  const char *library;         /* a file among those whose contents count too, or NULL */
  bool is_slow;                /* so say on stderr that it is being compiled */
} PluginRecipe;

/* The path of the shared object, which the caller frees. A change in a header counts. */
char *plugin_build(const PluginRecipe *recipe, const char *source, Error *error);
