#include "sw/synth/result.h"

#include <math.h>

#include "base/json.h"

void result_put(json_t *object, const char *key, double value, int decimals) {
  double scale = pow(10, decimals);
  json_object_set_new(
      object, key,
      decimals ? json_real(round(value * scale) / scale) : json_integer(llround(value)));
}

void result_put_text(json_t *object, const char *key, const char *text) {
  json_object_set_new(object, key, json_text(text));
}

json_t *result_find(const json_t *object, const char *key) {
  size_t length = strcspn(key, ".");
  json_t *value = json_object_getn(object, key, length);
  return key[length] ? result_find(value, key + length + 1) : value;
}

double result_number(const json_t *object, const char *key) {
  const json_t *value = result_find(object, key);
  return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *result_text(const json_t *object, const char *key) {
  return json_string_value(result_find(object, key));
}

void result_insert(json_t *rows, json_t *row, const char *key) {
  size_t at = 0;
  while (result_number(json_array_get(rows, at), key) >= result_number(row, key)) at++;
  json_array_insert_new(rows, at, row);
}
