#include "sw/synth/elaborate.h"

#include <string.h>

#include "base/file.h"
#include "tb/cosim/yosys/yosys.h"

char *elaborate(const Design *design, Error *error) {
  char *rtlil = yosys_read(design, &(YosysReading){0}, error), *kept = rtlil;
  if (!rtlil) return NULL;
  for (const char *line = rtlil, *end; *line; line = end) {
    end = strchrnul(line, '\n');
    end += *end != '\0';
    if (has_prefix(line + strspn(line, " "), "attribute \\src ")) continue;
    kept = (char *)memmove(kept, line, (size_t)(end - line)) + (end - line);
  }
  *kept = '\0';
  return rtlil;
}
