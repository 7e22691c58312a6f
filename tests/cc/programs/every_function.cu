// Every device function that computes a value, on special and random operands.
//   every_function SEED write FILE    stores all results
//   every_function SEED compare FILE  checks all against those that another compiler's build stored
//   every_function SEED host          checks <math.h>'s against the host's; needs -DREFERENCES
// -DSINGLE_ONLY leaves out what -ftz and -use_fast_math cannot change.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "operands.h"
#include "references.h"

struct Result {
  uint64_t bits;
  int width;  // of a floating-point number; 0 for an integer, and -16 for a pair of halves
};

#define RESULT __host__ __device__ static Result result
template <class Bits, class T>
__host__ __device__ static Bits bits_of(T value) {
  Bits bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
template <class Integer>
RESULT(Integer value) {
  return {(uint64_t)value, 0};
}
RESULT(half value) { return {bits_of<uint16_t>(value), 16}; }
RESULT(half2 value) { return {bits_of<uint32_t>(value), -16}; }
RESULT(float value) { return {bits_of<uint32_t>(value), 32}; }
RESULT(double value) { return {bits_of<uint64_t>(value), 64}; }

// Each kernel fills one case's column of the table, a row for each function.
#define PUT(...) *out = result(__VA_ARGS__), out += CASES;
#define REAL_OPERANDS(T, triple)                                                           \
  T x = triple.first, y = triple.second, z = triple.third, xyz[] = {x, y, z}, part, other; \
  int n = in.power, whole;

#define REAL(device, host, ulps) PUT(device)
#define F(name) name##f
__device__ static void singles(Operands in, Result *&out){REAL_OPERANDS(float, in.singles)
#include "real_functions.def"
}
#undef F

#define F(name) name
__device__ static void doubles(Operands in, Result *&out){
#ifndef SINGLE_ONLY
    REAL_OPERANDS(double, in.doubles)
#include "real_functions.def"
#endif
}
#undef REAL

#define EXACT(...) NEAR((__VA_ARGS__), 0)
#define NEAR(device, ulps) PUT(device)
__device__ static void others(Operands in, Result *&out) {
  float f = in.singles.first, g = in.singles.second, e = in.singles.third, sine, cosine;
  double x = in.doubles.first, y = in.doubles.second, z = in.doubles.third;
  unsigned u = in.words.first, v = in.words.second, w = in.words.third;
  long long l = in.longs.first, m = in.longs.second;
  half a = __ushort_as_half(in.halves.first), b = __ushort_as_half(in.halves.second),
       c = __ushort_as_half(in.halves.third), kept;
  half2 p(c, a), q(a, b), r(b, c);
  bool low, high;
#include "exact_functions.def"
}
#undef NEAR

__global__ void apply(const Operands *all, Result *table, int part) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  Result *out = table + index;
  if (part == 0) singles(all[index], out);
  if (part == 1) doubles(all[index], out);
  if (part == 2) others(all[index], out);
}

struct Row {
  const char *text;
  int part;
  uint64_t ulps;
  Result (*host)(const Operands &in);
};

template <class T>
static T narrowed(long double value) {
  return (T)value;
}
template <class T, class Other>
static Other narrowed(Other value) {
  return value;
}

#define QUOTE(...) #__VA_ARGS__
#ifdef REFERENCES
#define REAL_ROW(T, triple, number, device, host, ulps)  \
  {QUOTE(device), number, ulps, [](const Operands &in) { \
     REAL_OPERANDS(T, in.triple)                         \
     return result(narrowed<T>(host));                   \
   }},
#else
#define REAL_ROW(T, triple, number, device, host, ulps) {QUOTE(device), number, ulps},
#endif
static const Row rows[] = {
#undef F
#define F(name) name##f
#define REAL(...) REAL_ROW(float, singles, 0, __VA_ARGS__)
#include "real_functions.def"
#undef REAL
#undef F
#define F(name) name
#ifndef SINGLE_ONLY
#define REAL(...) REAL_ROW(double, doubles, 1, __VA_ARGS__)
#include "real_functions.def"
#endif
#define NEAR(device, ulps) {QUOTE(device), 2, ulps},
#include "exact_functions.def"
};
enum { ROWS = sizeof rows / sizeof *rows };

// Any NaN is like any other. The signs must agree, of zeros too.
static bool near(uint64_t a, uint64_t b, int width, uint64_t ulps) {
  if (width == 0) return a == b;
  if (width < 0) return near(a >> 16, b >> 16, 16, ulps) && near(a & 0xffff, b & 0xffff, 16, ulps);
  uint64_t sign = 1ULL << (width - 1), infinity = sign - (1ULL << (width == 16   ? 10
                                                                   : width == 32 ? 23
                                                                                 : 52));
  bool a_is_nan = (a & ~sign) > infinity, b_is_nan = (b & ~sign) > infinity;
  if (a_is_nan || b_is_nan) return a_is_nan && b_is_nan;
  return !((a ^ b) & sign) && (a > b ? a - b : b - a) <= ulps;
}

static void print_result(const char *label, Result result) {
  if (result.width == 32)
    printf(" %s %a", label, bits_of<float>((uint32_t)result.bits));
  else if (result.width == 64)
    printf(" %s %a", label, bits_of<double>(result.bits));
  else
    printf(" %s 0x%lx", label, result.bits);
}

static void print_difference(const Row &row, const Operands &in, Result got, Result expected) {
  const Triple<float> &singles = in.singles;
  const Triple<double> &doubles = in.doubles;
  printf("%s:", row.text);
  print_result("got", got);
  print_result("for", expected);
  if (row.part != 1) printf(" | %a %a %a", singles.first, singles.second, singles.third);
  if (row.part != 0) printf(" | %a %a %a", doubles.first, doubles.second, doubles.third);
  if (row.part != 2)
    printf(" | %d\n", in.power);
  else
    printf(" | %x %x %x | %x %x %x\n", in.words.first, in.words.second, in.words.third,
           in.halves.first, in.halves.second, in.halves.third);
}

// Prints a function's first few differences. Two builds may each be off, in opposite directions.
// The results for a zero, an infinity or a NaN are exact, unless they are lengths.
static bool check_row(const Row &row, const Operands *all, const Result *got,
                      const Result *stored) {
  bool is_length = strchr(row.text, 'z') || strstr(row.text, "rhypot");
  int differences = 0;
  for (int i = 0; i < CASES && differences < 3; i++) {
    Result expected = stored ? stored[i] : row.host(all[i]);
    float x = all[i].singles.first;
    bool exact = (x == 0 || !isfinite(x)) && i < PAIRS && !is_length;
    if (got[i].width == expected.width &&
        near(got[i].bits, expected.bits, expected.width, exact ? 0 : row.ulps * (stored ? 2 : 1)))
      continue;
    print_difference(row, all[i], got[i], expected);
    differences++;
  }
  return differences == 0;
}

int main(int argc, char **argv) {
  Operands *all;
  Result *table;
  cudaMallocManaged(&all, CASES * sizeof *all);
  cudaMallocManaged(&table, ROWS * CASES * sizeof *table);
  make_operands(all, strtoull(argv[1], NULL, 0));
  for (int row = 0; row < ROWS; row++)
    if (row == 0 || rows[row].part != rows[row - 1].part)
      apply<<<CASES / 64, 64>>>(all, table + row * CASES, rows[row].part);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;

  if (strcmp(argv[2], "write") == 0)
    return fwrite(table, sizeof *table * CASES, ROWS, fopen(argv[3], "w")) != ROWS;
  static Result stored[ROWS * CASES];
  if (argc > 3 && fread(stored, sizeof *table * CASES, ROWS, fopen(argv[3], "r")) != ROWS) return 1;
  bool ok = argc > 3 || rows[0].host;
  for (int row = 0; row < ROWS && (argc > 3 || rows[row].host); row++)
    ok &= check_row(rows[row], all, table + row * CASES, argc > 3 ? &stored[row * CASES] : NULL);
  puts(ok ? "ok" : "wrong");
  return !ok;
}
