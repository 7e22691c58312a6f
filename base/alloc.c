#define STB_DS_IMPLEMENTATION
#include "base/alloc.h"

#include <stdio.h>
#include <string.h>

void out_of_memory(void) {
  fputs("heddle: out of memory\n", stderr);
  _Exit(STATUS_UNABLE);
}

static void *checked(void *memory) {
  if (!memory) out_of_memory();
  return memory;
}

void *xmalloc(size_t size) { return checked(malloc(MAX(size, 1))); }
void *xcalloc(size_t count, size_t size) { return checked(calloc(MAX(count, 1), MAX(size, 1))); }
void *xrealloc(void *old, size_t size) { return checked(realloc(old, MAX(size, 1))); }
char *xstrdup(const char *text) { return checked(strdup(text)); }
char *xstrndup(const char *text, size_t length) { return checked(strndup(text, length)); }

void *xaligned(size_t size) {
  size_t rounded = (MAX(size, 1) + 63) / 64 * 64;
  return memset(checked(aligned_alloc(64, rounded)), 0, rounded);
}

char *xvasprintf(const char *format, va_list arguments) {
  char *text;
  return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = xvasprintf(format, arguments);
  va_end(arguments);
  return text;
}

void strings_free(char **strings) {
  for (size_t i = 0; i < arrlenu(strings); i++) free(strings[i]);
  arrfree(strings);
}
