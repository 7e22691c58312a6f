/* Putting numbers and names in a result's JSON objects. */
#pragma once

#include "base/json.h"

/* Rounded; with no decimals it is an integer. */
void result_put(json_t *object, const char *key, double value, int decimals);
void result_put_text(json_t *object, const char *key, const char *text);

/* Keeps an array of objects in falling order of one of their numbers. It takes `row`. */
void result_insert(json_t *rows, json_t *row, const char *key);
