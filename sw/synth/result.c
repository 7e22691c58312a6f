#include "sw/synth/result.h"

#include <math.h>

void result_put(json_t *object, const char *key, double value, int decimals) {
  double scale = pow(10, decimals);
  json_object_set_new(
      object, key,
      decimals ? json_real(round(value * scale) / scale) : json_integer(llround(value)));
}

void result_put_text(json_t *object, const char *key, const char *text) {
  json_object_set_new(object, key, json_text(text));
}

void result_insert(json_t *rows, json_t *row, const char *key) {
  size_t at = 0;
  while (json_number_at(json_array_get(rows, at), key) >= json_number_at(row, key)) at++;
  json_array_insert_new(rows, at, row);
}
