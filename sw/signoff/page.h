/* A sign-off's page: one HTML file with no script, made from the report and the design's sources.
 */
#pragma once

#include <jansson.h>

#include "base/error.h"

bool page_write(const char *path, const json_t *report, Error *error);

/* The verdict, as a phrase. */
const char *page_verdict(const json_t *report);
