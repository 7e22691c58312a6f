/* Whether two runs of a program did the same work. Each function returns NULL if so, and otherwise
 * words for the caller to free, in which `other` names the second run. */
#pragma once

#include <jansson.h>

#include "base/inputs.h"

/* Takes the files that hold what each wrote to stdout. */
char *compare_output(const char *path, const char *other_path, const char *other);

/* Takes what each was seen to use. Only a file that both wrote is compared. */
char *compare_files(const Inputs *used, const Inputs *other_used, const char *other);

char *compare_launches(const json_t *stats, const json_t *other_stats, const char *other);
