/* A result of row_measure, as Markdown. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* The table with this one row, and its gist in a sentence. */
void row_print_summary(const json_t *result, FILE *stream);

/* The table of an array of them. */
void row_print_table(const json_t *results, FILE *stream);
