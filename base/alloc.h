/* Allocation that cannot fail: out of memory ends the process with STATUS_UNABLE.
 * Also brings in stb_ds, for growing arrays (arrput, arrlenu, arrfree) and maps (hmput, shget). */
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/status.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

__attribute__((__noreturn__)) void out_of_memory(void);

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
void *xrealloc(void *old, size_t size);
void *xaligned(size_t size); /* zeroed, and aligned to 64 bytes */
char *xstrdup(const char *text);
char *xstrndup(const char *text, size_t length);
char *xasprintf(const char *format, ...) PRINTF_LIKE(1);
char *xvasprintf(const char *format, va_list arguments);

/* Frees an stb_ds array of owned strings. */
void strings_free(char **strings);

#ifndef __cplusplus
#define typeof __typeof__ /* stb_ds uses the GNU spelling */
#endif
#define STBDS_REALLOC(context, old, size) xrealloc(old, size)
#define STBDS_FREE(context, old) free(old)
#include <stb/stb_ds.h>
