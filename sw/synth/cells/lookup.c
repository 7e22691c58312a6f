#include "sw/synth/cells/lookup.h"

#include "base/file.h"

static double *numbers_of(const Liberty *statement) {
  double *numbers = NULL;
  for (size_t i = 0; statement && i < arrlenu(statement->values); i++) {
    char *at = statement->values[i], *end;
    for (double number; number = strtod(at, &end), end > at; at = end + strspn(end, " \t,"))
      arrput(numbers, number);
  }
  return numbers;
}

bool lookup_read(Lookup *lookup, const Liberty *table, const Liberty *library) {
  static const char *const indices[] = {"index_1", "index_2"};
  *lookup = (Lookup){0};
  if (!table) return true;
  const Liberty *template = table;
  FOR_EACH_STATEMENT(each, library) {
    if (!has_suffix(each->name, "_template") ||
        strcmp(liberty_title(each), liberty_title(table)) != 0)
      continue;
    template = each;
    if (has_prefix(each->name, "power") == has_suffix(table->name, "power")) break;
  }
  const char *first = liberty_text(template, "variable_1");
  lookup->is_transposed = first && !has_prefix(first, "input") && !has_prefix(first, "constrained");
  size_t size = 1;
  for (unsigned i = 0; i < 2; i++) {
    const Liberty *own = liberty_find(table, indices[i]);
    lookup->axes[i] = numbers_of(own ? own : liberty_find(template, indices[i]));
    size *= MAX(arrlenu(lookup->axes[i]), 1);
  }
  lookup->values = numbers_of(liberty_find(table, "values"));
  return arrlenu(lookup->values) == size;
}

void lookup_free(Lookup *lookup) {
  arrfree(lookup->axes[0]);
  arrfree(lookup->axes[1]);
  arrfree(lookup->values);
}

/* Two neighbouring points of an axis, and the weight of the second. */
typedef struct {
  size_t low, high;
  double weight;
} Span;

static Span span_of(const double *axis, double value) {
  if (arrlenu(axis) < 2) return (Span){0};
  size_t high = 1;
  while (high + 1 < arrlenu(axis) && axis[high] < value) high++;
  double width = axis[high] - axis[high - 1];
  return (Span){high - 1, high, width > 0 ? (value - axis[high - 1]) / width : 0};
}

static double between(Span span, double low, double high) {
  return low + span.weight * (high - low);
}

double lookup_at(const Lookup *lookup, double slew, double other) {
  if (!lookup->values) return 0;
  Span row = span_of(lookup->axes[0], lookup->is_transposed ? other : slew);
  Span column = span_of(lookup->axes[1], lookup->is_transposed ? slew : other);
  size_t width = MAX(arrlenu(lookup->axes[1]), 1);
  const double *low = lookup->values + row.low * width, *high = lookup->values + row.high * width;
  return between(row, between(column, low[column.low], low[column.high]),
                 between(column, high[column.low], high[column.high]));
}
