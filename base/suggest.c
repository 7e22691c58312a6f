#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"

enum { COMPARED_LENGTH = 80, LISTED_CHOICES = 12 };

static int fold(char c) { return c == '-' ? '_' : tolower((unsigned char)c); }

bool names_match(const char *a, const char *b) {
  while (*a && (*a == *b || fold(*a) == fold(*b))) a++, b++;
  return *a == *b;
}

/* Insertions, deletions, changes and swaps of neighbours, each counting one. */
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strnlen(a, COMPARED_LENGTH), columns = strnlen(b, COMPARED_LENGTH);
  size_t cost[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
  for (size_t i = 0; i <= rows; i++) cost[i][0] = i;
  for (size_t j = 0; j <= columns; j++) cost[0][j] = j;
  for (size_t i = 1; i <= rows; i++)
    for (size_t j = 1; j <= columns; j++) {
      size_t change = cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
      size_t gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
      cost[i][j] = MIN(change, gap);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

const char *suggest_nearest(const char *name, const char *const *names, size_t count) {
  const char *nearest = NULL;
  size_t least = 0;
  for (size_t i = 0; i < count; i++) {
    size_t distance = edit_distance(name, names[i]);
    if (!nearest || distance < least) nearest = names[i], least = distance;
  }
  return nearest;
}

bool fail_unknown(Error *error, const char *kind, const char *name, const char *const *names,
                  size_t count) {
  fail(error, "unknown %s '%.*s'", kind, COMPARED_LENGTH, name);
  if (count == 0) return false;
  error_append(error, "; did you mean '%s'?", suggest_nearest(name, names, count));
  if (count == 1 || count > LISTED_CHOICES) return false;
  for (size_t i = 0; i < count; i++) error_append(error, i ? ", %s" : " (one of: %s", names[i]);
  return error_append(error, ")");
}

int find_name(const char *kind, const char *name, const char *const *names, size_t count,
              Error *error) {
  for (size_t i = 0; i < count; i++)
    if (names_match(name, names[i])) return (int)i;
  fail_unknown(error, kind, name, names, count);
  return -1;
}
