/* The numbers and names in a result's JSON objects. */
#pragma once

#include <jansson.h>

/* Rounded; with no decimals it is an integer. */
void result_put(json_t *object, const char *key, double value, int decimals);
void result_put_text(json_t *object, const char *key, const char *text);

/* The key may be a path, such as "layout.fo4". What is missing gives NULL, or NAN. */
json_t *result_find(const json_t *object, const char *key);
double result_number(const json_t *object, const char *key);
const char *result_text(const json_t *object, const char *key);

/* Keeps an array of objects in falling order of one of their numbers. It takes `row`. */
void result_insert(json_t *rows, json_t *row, const char *key);
