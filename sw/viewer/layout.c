#include "sw/viewer/layout.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/wave/changes.h"

enum { LAYOUT_LIMIT = 1 << 20, GROUP_END = 0x1000000 /* one of GTKWave's trace flags */ };

enum { SHOWN_CYCLES = 16, CYCLE_PICOSECONDS = 1000 };

typedef struct {
  const Survey *survey;
  const char *unit;
  char *filter; /* the line that applies one; GTKWave wants it before each signal */
  char **group; /* the lines of the group so far */
  bool has_signal, is_ending;
} Writer;

static void add_matches(Writer *writer, const char *line) {
  const char *marker = strstr(line, "UNIT");
  char *pattern = marker
                      ? xasprintf("%.*s%s%s", (int)(marker - line), line, writer->unit, marker + 4)
                      : xstrdup(line);
  for (size_t i = 0; i < arrlenu(writer->survey->traces); i++) {
    const Trace *trace = &writer->survey->traces[i];
    if (fnmatch(pattern, trace->name, 0) != 0) continue;
    if (writer->filter) arrput(writer->group, xstrdup(writer->filter));
    arrput(writer->group, xasprintf("%s%s", trace->name, trace->range));
    writer->has_signal = true;
  }
  free(pattern);
}

/* `line` is the filter's number, a space, and its file in waves/; or NULL for no filter. */
static void set_filter(Writer *writer, const char *line) {
  free(writer->filter);
  writer->filter = NULL;
  if (!line) return;
  const char *file = strrchr(line, ' ') + 1;
  char *path = install_path("share/heddle/waves/%s", file);
  writer->filter = xasprintf("%.*s%s", (int)(file - line), line, path);
  free(path);
}

static void end_group(Writer *writer, FILE *stream) {
  for (size_t i = 0; writer->has_signal && i < arrlenu(writer->group); i++)
    fprintf(stream, "%s\n", writer->group[i]);
  strings_free(writer->group);
  writer->group = NULL;
  writer->has_signal = writer->is_ending = false;
}

static void take_line(Writer *writer, const char *line, FILE *stream) {
  switch (line[0]) {
    case '[': break;
    case '^': set_filter(writer, line); break;
    case '@':
      set_filter(writer, NULL);
      writer->is_ending = strtoul(line + 1, NULL, 16) & GROUP_END;
      arrput(writer->group, xstrdup(line));
      break;
    case '-':
      arrput(writer->group, xstrdup(line));
      if (writer->is_ending) end_group(writer, stream);
      break;
    default: add_matches(writer, line);
  }
}

Framing layout_framing(const Survey *survey, uint64_t cycle) {
  bool is_at_end = survey->has_mismatch && cycle == survey->mismatch_tick / WAVE_TICKS_PER_CYCLE;
  uint64_t from =
      cycle - MIN(cycle - survey->first_cycle, is_at_end ? SHOWN_CYCLES - 1 : SHOWN_CYCLES / 4);
  return (Framing){from * CYCLE_PICOSECONDS, (from + SHOWN_CYCLES) * CYCLE_PICOSECONDS,
                   cycle * CYCLE_PICOSECONDS};
}

static void print_window(Framing framing, FILE *stream) {
  fputs("[size] 1500 1000\n[pos] 0 0\n[signals_width] 400\n", stream);
  /* The last line has a zoom that fits the cycles to this window, and then the markers. */
  fprintf(stream, "[timestart] %" PRIu64 "\n*-11.5 %" PRIu64 " -1\n", framing.from, framing.marker);
}

bool layout_write(const Survey *survey, const char *unit, uint64_t cycle, const char *path,
                  Error *error) {
  const char *name = strcmp(unit, "dispatcher") == 0 ? "dispatcher" : "warp";
  char *source = install_path("share/heddle/waves/%s.gtkw", name);
  char *text = file_read(source, LAYOUT_LIMIT, NULL, error), *rest;
  Output output;
  bool ok = text && output_open(&output, path, FILE_LAYOUT, error);
  if (ok) {
    print_window(layout_framing(survey, cycle), output.stream);
    Writer writer = {.survey = survey, .unit = unit};
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
      take_line(&writer, line, output.stream);
    ok = output_commit(&output, error);
  }
  free(text);
  free(source);
  return ok;
}
