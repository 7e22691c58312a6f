#include "sw/viewer/layout.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "tb/cosim/port/port.h"
#include "tb/cosim/wave/changes.h"

enum { LAYOUT_LIMIT = 1 << 20, SHOWN_CYCLES = 16, CYCLE_PICOSECONDS = 1000 };

/* In pixels. */
enum {
  WINDOW_WIDTH = 1500,
  WIDEST_PICTURE = 2400,
  SCREEN_HEIGHT = 1000,
  NAMES_WIDTH = 400,
  CYCLE_WIDTH = 40, /* if there is room, to hold a few digits */
  ROW_HEIGHT = 21,
  FRAME_HEIGHT = 190,
};

/* A group of inputs with more traces starts closed, so that others stay in view. */
enum { OPEN_TRACES = 16 };

/* GTKWave's flags, which hold for the lines that follow them. */
#define AS_TEXT "@20"
#define AS_HEX "@22"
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
  unsigned rows; /* of the groups so far, on the screen */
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

static void add_registers(Writer *writer) {
  char *scope = xasprintf("heddle.%s.rtl.", writer->unit);
  for (size_t i = 0; i < arrlenu(writer->survey->traces); i++) {
    const WaveTrace *trace = &writer->survey->traces[i];
    if (!trace->is_register || !has_prefix(trace->name, scope)) continue;
    arrput(writer->group, xasprintf("%s%s", trace->name, trace->range));
    writer->traces++;
  }
  free(scope);
}

/* The group's last two lines are its closing flags and its title. */
static void end_group(Writer *writer) {
  if (writer->traces)
    writer->rows +=
        strcmp(writer->group[arrlenu(writer->group) - 2], GROUP_OPEN_END) ? 1 : writer->traces + 2;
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

/* ---- A failure's diagnosis, as tb/cosim/diagnosis/spotlight.h has it ---- */

static const char *after(const char *text, const char *prefix) {
  return has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

static void add_aliased(Writer *writer, const char *flags, const char *alias,
                        const WaveTrace *trace) {
  add_line(writer, flags);
  arrput(writer->group, xasprintf("+{%s} %s%s", alias, trace->name, trace->range));
  writer->traces++;
}

static void add_diagnosis(Writer *writer, const Port *port) {
  enum { DECIMAL_BITS = 24 };
  char *scope = xasprintf("heddle.%s.why.", writer->unit);
  for (size_t i = 0; i < arrlenu(writer->survey->traces); i++) {
    const WaveTrace *trace = &writer->survey->traces[i];
    const char *name = after(trace->name, scope), *last = name ? strchr(name, '.') : NULL;
    if (!last++) continue;
    if (has_prefix(name, "output.")) {
      char *plain = xstrndup(last, strlen(last) - strlen("_o"));
      const Signal *output = signals_find(&port->outputs, plain);
      add_signal(writer, output ? output : &(Signal){.name = plain}, true); /* or a counter */
      free(plain);
    } else if (has_prefix(name, "text.") || has_prefix(name, "events.")) {
      add_aliased(writer, AS_TEXT, last, trace);
    } else if (!strcmp(last, "remark")) {
      add_aliased(writer, AS_TEXT, "declared", trace);
    } else {
      unsigned long top_bit = strtoul(trace->range + !!*trace->range, NULL, 10);
      add_aliased(writer,
                  !top_bit                 ? AS_BIT
                  : top_bit < DECIMAL_BITS ? AS_DECIMAL
                                           : AS_HEX,
                  last, trace);
    }
  }
  free(scope);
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
    } else if (!strcmp(line, "[diagnosis]")) {
      add_diagnosis(writer, port);
    } else if (!strcmp(line, "[registers]")) {
      add_registers(writer);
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

static Framing frame(const Survey *survey, const char *unit, uint64_t cycle, unsigned height) {
  enum { LEAD_IN = 3 };
  bool is_at_end = survey->has_mismatch && cycle == survey->mismatch_tick / WAVE_TICKS_PER_CYCLE;
  uint64_t before = is_at_end ? SHOWN_CYCLES - 1 : SHOWN_CYCLES / 4, cycles = SHOWN_CYCLES;
  uint64_t scene = survey_scene(survey, unit) / WAVE_TICKS_PER_CYCLE;
  if (is_at_end && scene < cycle) {
    before = MIN(MAX(before, cycle - scene + LEAD_IN), cycle - survey->first_cycle);
    cycles = MAX(cycles, before + 1);
  }
  uint64_t from = cycle - MIN(cycle - survey->first_cycle, before);
  return (Framing){
      from * CYCLE_PICOSECONDS, (from + cycles) * CYCLE_PICOSECONDS, cycle * CYCLE_PICOSECONDS,
      MIN(MAX(WINDOW_WIDTH, NAMES_WIDTH + (unsigned)cycles * CYCLE_WIDTH), WIDEST_PICTURE), height};
}

static void print_window(Framing framing, FILE *stream) {
  fprintf(stream, "[size] %u %u\n[pos] 0 0\n[signals_width] %d\n", framing.width, framing.height,
          NAMES_WIDTH);
  /* The last line has a zoom that fits the cycles to this window, and then the markers. */
  double zoom =
      -11.5 - log2((double)(framing.to - framing.from) / CYCLE_PICOSECONDS / SHOWN_CYCLES *
                   (WINDOW_WIDTH - NAMES_WIDTH) / (framing.width - NAMES_WIDTH));
  fprintf(stream, "[timestart] %" PRIu64 "\n*%.2f %" PRIu64 " -1\n", framing.from, zoom,
          framing.marker);
}

/* The caller frees the text. */
static char *groups_text(const Survey *survey, const char *unit, char *pattern, unsigned *rows) {
  GpuConfig config = config_default(); /* names and groups are the same at every size */
  PortParams params = port_params(&config, strcmp(unit, "dispatcher") ? PORT_WARP : PORT_BLOCK);
  Port port = port_describe(&params);
  char *text;
  size_t size;
  Writer writer = {survey, unit, open_memstream(&text, &size), .members = members_line()};
  write_lines(&writer, &port, pattern);
  fclose(writer.stream);
  free(writer.members);
  *rows = writer.rows;
  return text;
}

bool layout_write(const Survey *survey, const char *unit, uint64_t cycle, bool is_for_picture,
                  const char *path, Framing *framing, Error *error) {
  char *source = install_path("share/heddle/waves/unit.gtkw");
  char *pattern = file_read(source, LAYOUT_LIMIT, NULL, error);
  Output output;
  bool ok = pattern && output_open(&output, path, FILE_LAYOUT, error);
  if (ok) {
    unsigned rows;
    char *groups = groups_text(survey, unit, pattern, &rows);
    *framing = frame(survey, unit, cycle,
                     is_for_picture ? FRAME_HEIGHT + rows * ROW_HEIGHT : SCREEN_HEIGHT);
    if (!is_for_picture) framing->width = WINDOW_WIDTH;
    print_window(*framing, output.stream);
    fputs(groups, output.stream);
    free(groups);
    ok = output_commit(&output, error);
  }
  free(pattern);
  free(source);
  return ok;
}
