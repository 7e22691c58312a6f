#include "sw/viewer/members.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool has(const char *digits, size_t width, size_t index) {
  return index < width && digits[width - 1 - index] == '1';
}

static void print_members(const char *digits, FILE *out) {
  size_t width = strcspn(digits, "\n");
  const char *separator = "";
  for (size_t index = 0; index < width; index++) {
    if (!has(digits, width, index)) continue;
    size_t first = index;
    while (has(digits, width, index + 1)) index++;
    fprintf(out, "%s%zu", separator, first);
    if (index > first) fprintf(out, "-%zu", index);
    separator = " ";
  }
  fputs(*separator ? "\n" : "-\n", out);
}

void members_translate(FILE *in, FILE *out) {
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, in) > 0; fflush(out)) print_members(line, out);
  free(line);
}
