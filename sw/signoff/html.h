/* Writing HTML in which users' text stays text. Private to sw/signoff. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* `format` is HTML. In it %s takes text, which is escaped; %n a uint64_t, whose thousands are
 * marked; and %f a double, shown with one decimal. */
void html(FILE *page, const char *format, ...);

/* A unified diff, with its lines coloured. */
void html_diff(FILE *page, const char *diff);

/* Findings that have a "file" and a "line", each under its line of the source, file by file. */
void html_in_source(FILE *page, const json_t *findings, void (*describe)(FILE *, const json_t *));
