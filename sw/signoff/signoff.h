/* Sign-off: every kind of verification on one scheduler, within a time limit. docs/signoff.md
 * describes the steps, and the report that they fill. */
#pragma once

#include <jansson.h>

#include "sw/signoff/request.h"

/* Shows progress on stderr, and writes signoff.json and signoff.html. Returns the report, for the
 * caller to json_decref, or NULL if the sign-off could not begin. Even with a report, `error` is
 * set by a fault in the design (status 123), or by a step that could not run. */
json_t *signoff_run(const SignoffRequest *request, Error *error);

/* A line for each step, and the verdict. */
void signoff_print(const json_t *report, FILE *stream);
