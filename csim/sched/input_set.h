/* What the two ports' headers share. */
#pragma once

#include <stdint.h>

/* Some of a port's inputs, a bit for each in the order of its table: see WARP_READS and
 * BLOCK_READS.
 */
typedef uint64_t InputSet;

/* The field for a row of a table, by the row's `is_array`. */
#define INPUT_FIELD_0(type, name, count) type name;
#define INPUT_FIELD_1(type, name, count) type name[count];
