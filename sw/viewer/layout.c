#include "sw/viewer/layout.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/port/port.h"
#include "tb/cosim/wave/changes.h"

enum { LAYOUT_LIMIT = 1 << 20, SHOWN_CYCLES = 16, CYCLE_PICOSECONDS = 1000 };

/* A group of inputs with more traces starts closed, so that others stay in view. */
enum { OPEN_TRACES = 16 };

/* GTKWave's flags, which hold for the lines that follow them. */
#define AS_DECIMAL "@24"
#define AS_BIT "@28"
#define AS_FILTERED "@4028"
#define GROUP_OPEN "@800200"
#define GROUP_OPEN_END "@1000200"
#define GROUP_CLOSED "@c00200"
#define GROUP_CLOSED_END "@1401200"

typedef struct {
  const Survey *survey;
  const char *unit;
  FILE *stream;
  char *members; /* the line that applies that filter; GTKWave wants it before each trace */
  char **group;  /* the lines of the group so far */
  unsigned traces;
} Writer;

static void add_line(Writer *writer, const char *line) { arrput(writer->group, xstrdup(line)); }

/* Takes `pattern`. `filter` may be NULL. */
static void add_matches(Writer *writer, char *pattern, const char *filter) {
  for (size_t i = 0; i < arrlenu(writer->survey->traces); i++) {
    const WaveTrace *trace = &writer->survey->traces[i];
    if (fnmatch(pattern, trace->name, 0) != 0) continue;
    if (filter) add_line(writer, filter);
    arrput(writer->group, xasprintf("%s%s", trace->name, trace->range));
    writer->traces++;
  }
  free(pattern);
}

static void end_group(Writer *writer) {
  for (size_t i = 0; writer->traces && i < arrlenu(writer->group); i++)
    fprintf(writer->stream, "%s\n", writer->group[i]);
  strings_free(writer->group);
  writer->group = NULL;
  writer->traces = 0;
}

/* ---- The port's groups ---- */

/* Each output stands above the reference's. */
static void add_signal(Writer *writer, const Signal *signal, bool is_output) {
  const char *filter = signal->role == SIGNAL_SET ? writer->members : NULL;
  add_line(writer, filter ? AS_FILTERED : signal->bits == 1 ? AS_BIT : AS_DECIMAL);
  static const char *const scopes[] = {"port", "reference"};
  for (size_t i = 0; i < COUNT_OF(scopes); i++) {
    char *name = xasprintf("heddle.%s.%s.%s_%c", writer->unit, scopes[i], signal->name,
                           is_output ? 'o' : 'i');
    add_matches(writer, xasprintf("%s\\[*", name), filter);
    add_matches(writer, name, filter);
  }
}

/* Writes the group that starts at `first`, and returns the signal after it. */
static const Signal *write_port_group(Writer *writer, const Signal *first, bool is_output) {
  const Signal *signal = first;
  for (; signal->name && !strcmp(signal->group, first->group); signal++)
    add_signal(writer, signal, is_output);
  bool is_open = is_output || writer->traces <= OPEN_TRACES;
  if (writer->traces)
    fprintf(writer->stream, "%s\n-%s\n", is_open ? GROUP_OPEN : GROUP_CLOSED, first->group);
  add_line(writer, is_open ? GROUP_OPEN_END : GROUP_CLOSED_END);
  arrput(writer->group, xasprintf("-%s", first->group));
  end_group(writer);
  return signal;
}

/* ---- The layout's lines ---- */

static char *with_unit(const char *line, const char *unit) {
  const char *at = strstr(line, "UNIT");
  return at ? xasprintf("%.*s%s%s", (int)(at - line), line, unit, at + strlen("UNIT"))
            : xstrdup(line);
}

static void write_lines(Writer *writer, const Port *port, char *text) {
  const Signal *input = port->inputs.list, *output = port->outputs.list;
  bool is_ending = false;
  for (char *rest, *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    if (!strcmp(line, "[outputs]")) {
      while (output->name) output = write_port_group(writer, output, true);
    } else if (!strcmp(line, "[first inputs]")) {
      input = write_port_group(writer, input, false);
    } else if (!strcmp(line, "[other inputs]")) {
      while (input->name) input = write_port_group(writer, input, false);
    } else if (*line == '@' || *line == '-') {
      add_line(writer, line);
      if (is_ending) end_group(writer);
      is_ending = !strcmp(line, GROUP_OPEN_END) || !strcmp(line, GROUP_CLOSED_END);
    } else if (*line != '[') {
      add_matches(writer, with_unit(line, writer->unit), NULL);
    }
  }
}

/* GTKWave ends a program's path at the first space, but passes the rest on as one argument. */
static char *members_line(void) {
  char *path = install_path("share/heddle/waves/members.sh");
  char *line = xasprintf("^>1 /bin/sh %s", path);
  free(path);
  return line;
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
  char *source = install_path("share/heddle/waves/unit.gtkw");
  char *text = file_read(source, LAYOUT_LIMIT, NULL, error);
  Output output;
  bool ok = text && output_open(&output, path, FILE_LAYOUT, error);
  if (ok) {
    print_window(layout_framing(survey, cycle), output.stream);
    GpuConfig config = config_default(); /* names and groups are the same at every size */
    PortParams params = port_params(&config, strcmp(unit, "dispatcher") ? PORT_WARP : PORT_BLOCK);
    Port port = port_describe(&params);
    Writer writer = {survey, unit, output.stream, .members = members_line()};
    write_lines(&writer, &port, text);
    free(writer.members);
    ok = output_commit(&output, error);
  }
  free(text);
  free(source);
  return ok;
}
