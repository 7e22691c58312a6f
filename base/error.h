/* Errors. A function that can fail returns false (or NULL) and fills its caller's Error:
 *
 *   Error error = {0};
 *   if (!config_load(&config, path, &error)) return error_report(&error);
 */
#pragma once
#include <stdbool.h>

#include "base/status.h"

typedef struct Error {
  Status status;
  char *message; /* owned; may have several lines, with no newline at the end */
} Error;

/* These replace the message, and return false. The old message may be an argument, to put a place
 * in front of it. fail() sets STATUS_UNABLE. */
bool fail(Error *error, const char *format, ...) PRINTF_LIKE(2);
bool fail_with(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3);

/* Adds to the end of the message, and returns false. */
bool error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);

void error_clear(Error *error);

/* Prints "heddle: message" on stderr, clears the error and returns the status that it had. */
int error_report(Error *error);
