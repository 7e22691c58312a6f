#include "sw/passes/options.h"

#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"

const char *const pass_names[PASS_COUNT] = {"none", "auto", "list", "trace", "aco"};

bool passes_have(const Passes *passes, Pass pass) {
  for (int i = 0; i < passes->count; i++)
    if (passes->passes[i] == pass) return true;
  return false;
}

bool passes_parse(Passes *passes, const char *text, Error *error) {
  *passes = (Passes){0};
  for (const char *at = text;; at++) {
    size_t length = strcspn(at, ",");
    char *name = xstrndup(at, length);
    int pass = find_name("pass", name, pass_names, PASS_COUNT, error);
    free(name);
    if (pass < 0) return false;
    if (passes_have(passes, (Pass)pass))
      return fail(error, "the pass '%s' is named twice", pass_names[pass]);
    if (pass != PASS_NONE) passes->passes[passes->count++] = (Pass)pass;
    at += length;
    if (!*at) return true;
  }
}
