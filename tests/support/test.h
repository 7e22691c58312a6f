/* What every suite includes: cmocka, and help with running commands in a scratch folder. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a fail() of its own; in tests, as elsewhere, the name means base/error.h's. */
#include <cmocka.h>
#undef fail
#undef fail_msg
#define fail_msg(format, ...) (print_error(format "\n", ##__VA_ARGS__), _fail(__FILE__, __LINE__))

#include "base/alloc.h"
#include "base/error.h"

/* For a test that counts on the times or sizes of this GPU, and on PTX as it is written. */
#define ON_GTX480 "--gpu gtx480 --opt none "

/* A folder with a space in its name, made on first use and removed at exit. */
const char *scratch_folder(void);

/* These three return memory that lasts until exit. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text); /* returns the path */
const char *scratch_read(const char *name);

typedef struct {
  int status;
  const char *out, *err; /* last until exit */
} Outcome;

/* Runs a shell command in the scratch folder, with this build's heddle on PATH and the checkout in
 * $ROOT. */
Outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* Lists a test once for each compiler. compiler_of gives the name, and skips if nvcc is missing. */
#define WITH_BOTH_COMPILERS(test) \
  {#test " (clang)", test, NULL, NULL, "clang"}, {#test " (nvcc)", test, NULL, NULL, "nvcc"}
const char *compiler_of(void **state);

/* The seed for a random test: $SEED, else `usual`. Prints how to replay it. */
uint64_t test_seed(uint64_t usual);

/* Each shows the whole output, or message, when it fails. */
#define assert_status(outcome, expected) check_status(outcome, expected, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_ok(call, error) \
  if (!(call)) fail_msg("%s: %s", #call, (error)->message)

void check_status(Outcome outcome, int expected, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
