/* What compare.js needs of a run: its counters by kernel, and its hottest lines. A sweep has many
 * runs, so these are rows of numbers, and a text is its index in a list that they share. */
#pragma once

#include <jansson.h>

/* The shared part: "counters" and "states" name the columns, and "texts" grows with
 * each profile. */
json_t *profile_legend(void);

/* From what report_run_data gave: {"cycles", "kernels": [[name, counters...]], "lines": [[kernel,
 * place, warp-cycles by state...]], "is_cut"}. It has as many lines as `room` numbers allow, and is
 * NULL if even the kernels take more. */
json_t *profile_of(const json_t *run, json_t *legend, size_t room);
