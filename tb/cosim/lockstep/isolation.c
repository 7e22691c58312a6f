#include "tb/cosim/lockstep/isolation.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "tb/cosim/plugin/answers.h"

enum { SOURCE_LIMIT = 64 << 20 };

static bool has_any(const char *text, const char *const *words) {
  while (*words && !strstr(text, *words)) words++;
  return *words;
}

/* $error and $fatal are not here: they stop the unit, and become its message. */
static bool verilog_is_isolated(const char *path) {
  static const char *const words[] = {"$display",  "$write",  "$monitor",  "$strobe",  "$info",
                                      "$warning",  "$fopen",  "$fdisplay", "$fwrite",  "$fmonitor",
                                      "$fstrobe",  "$system", "$random",   "$urandom", "$dist_",
                                      "randomize", "\"DPI",   NULL};
  Error ignored = {0};
  char *text = file_read(path, SOURCE_LIMIT, NULL, &ignored);
  bool is_isolated = text && !has_any(text, words);
  error_clear(&ignored);
  free(text);
  return is_isolated;
}

/* A line of objdump's table ends with the symbol's name. */
static bool symbol_is_isolated(const char *line) {
  static const char *const writable[] = {" .bss\t", " .data\t", " .tbss\t", " .tdata\t", NULL};
  static const char *const not_the_users[] = {" __", " completed.", " stbds_", NULL};
  static const char *const calls[] = {"printf", "put", "rand", "open", NULL};
  static const char *const to_strings[] = {"sprintf", "snprintf", NULL};
  if (has_any(line, writable)) return has_any(line, not_the_users);
  return !strstr(line, "*UND*") || !has_any(line, calls) || has_any(line, to_strings);
}

static bool object_is_isolated(const char *path) {
  Error ignored = {0};
  Process objdump = {0};
  char *table = NULL;
  process_add(&objdump, "objdump", "--syms", path);
  bool is_isolated = !answer_of_tool(&objdump, &table, &ignored);
  for (char *rest = table, *line; is_isolated && (line = strsep(&rest, "\n"));)
    is_isolated = symbol_is_isolated(line);
  process_free(&objdump);
  error_clear(&ignored);
  free(table);
  return is_isolated;
}

bool dut_is_isolated(const Dut *dut) {
  const Design *design = &dut->design;
  if (design->built_in || !design->file) return true;
  char *library = install_path("share/heddle/rtl/");
  bool is_isolated = !dut->reference.object || object_is_isolated(dut->reference.object);
  for (size_t i = 0; is_isolated && i < arrlenu(design->sources); i++)
    is_isolated =
        has_prefix(design->sources[i], library) || verilog_is_isolated(design->sources[i]);
  free(library);
  return is_isolated;
}
