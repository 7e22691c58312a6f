#include <stdarg.h>

#include "csim/lower/lowering.h"

void lower_explain(const Lowering *lowering, int line, const char *format, ...) {
  FILE *out = lowering->explanation;
  if (!out) return;
  va_list arguments;
  va_start(arguments, format);
  fprintf(out, "%s:%d: ", lowering->module->name, line);
  vfprintf(out, format, arguments);
  fputc('\n', out);
  va_end(arguments);
}
