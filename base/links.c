#include "base/links.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

enum { MAX_LINKS = 40 }; /* as in Linux */

/* Resolves the part that exists. If the next name is a link to nothing, replaces that too, and
 * returns true. */
static bool resolve_once(char **path) {
  char *head = xstrdup(*path), *real = NULL, target[PATH_MAX];
  for (char *slash; !(real = realpath(head, NULL)) && (slash = strrchr(head, '/'));) *slash = '\0';
  const char *rest = *path + strlen(head), *after = *rest ? strchrnul(rest + 1, '/') : rest;
  const char *folder = real && (real[1] || !*rest) ? real : "";
  char *next = xasprintf("%s%.*s", folder, (int)(after - rest), rest);
  int length = *rest ? (int)readlink(next, target, sizeof target) : -1;
  char *whole = length <= 0      ? xasprintf("%s%s", folder, rest)
                : *target == '/' ? xasprintf("%.*s%s", length, target, after)
                                 : xasprintf("%s/%.*s%s", folder, length, target, after);
  free(head);
  free(real);
  free(next);
  free(*path);
  *path = whole;
  return length > 0;
}

char *path_without_links(const char *path) {
  char *result = xstrdup(path);
  for (int links = 0; links < MAX_LINKS && resolve_once(&result);) links++;
  return result;
}

char *path_without_links_above(const char *path) {
  size_t length = strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  const char *last = memrchr(path, '/', length);
  char *folder = xstrndup(path, (size_t)(last - path)), *real = path_without_links(folder);
  char *place =
      xasprintf("%s%.*s", strcmp(real, "/") != 0 ? real : "", (int)(path + length - last), last);
  free(folder);
  free(real);
  return place;
}
