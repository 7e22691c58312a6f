// A workload's arguments. Anything but a whole number in range ends the program with status 2, so
// that a run is never of another size than the one asked for.
#pragma once
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

[[noreturn]] static inline void refuse_arg(char **argv, int i, const char *why) {
  fprintf(stderr, "argument %d, '%s', %s\n", i, argv[i], why);
  if (strncmp(argv[i], "--", 2) == 0) fputs("Heddle's options go before the program.\n", stderr);
  exit(2);
}

// Call it first, with the number that the program takes.
static inline void limit_args(int argc, char **argv, int most) {
  if (argc > most + 1) refuse_arg(argv, most + 1, "is one too many");
}

static inline int arg(int argc, char **argv, int i, int fallback, int least = 1,
                      int most = INT_MAX) {
  if (i >= argc) return fallback;
  char *end, why[80];
  long long value = strtoll(argv[i], &end, 10);
  if (end != argv[i] && !*end && value >= least && value <= most) return (int)value;
  snprintf(why, sizeof why, "must be a whole number from %d to %d, in digits", least, most);
  refuse_arg(argv, i, why);
}

static inline int multiple_arg(int argc, char **argv, int i, int fallback, int unit) {
  int size = arg(argc, argv, i, fallback);
  if (size % unit == 0) return size;
  char why[80];
  snprintf(why, sizeof why, "must be a positive multiple of %d", unit);
  refuse_arg(argv, i, why);
}

[[noreturn]] static inline void refuse_size(void) {
  fputs("the size is too large\n", stderr);
  exit(2);
}

// The product of sizes that come from arguments. It must fit an int, as the kernels' indices do.
static inline int size_product(int a, int b, int c = 1) {
  if ((double)a * b * c <= INT_MAX) return a * b * c;
  refuse_size();
}
