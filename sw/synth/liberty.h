/* The areas of a Liberty file's cells, which older Yosyses give only in prose. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* An object from each cell's name to its area, for the caller to json_decref; or NULL. */
json_t *liberty_areas(const char *path, Error *error);
