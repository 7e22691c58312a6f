#include "base/shell_word.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

char *shell_word(const char *text) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (*text && !text[strspn(text, plain)]) return xstrdup(text);
  char *word = xmalloc(4 * strlen(text) + 3), *at = word;
  *at++ = '\'';
  for (; *text; text++) at = *text == '\'' ? stpcpy(at, "'\\''") : mempcpy(at, text, 1);
  stpcpy(at, "'");
  return word;
}
