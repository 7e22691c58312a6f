#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/ini.h"
#include "base/number.h"
#include "base/suggest.h"
#include "tb/cosim/replay/replay.h"

typedef struct {
  Replay *replay;
  bool has_version, has_port, in_cycles;
  uint64_t cycles;
  Port port; /* from the first line of [cycles] on */
  Step step;
} Reader;

static char *decode_text(const char *text) {
  char *decoded = xstrdup(text), *end = decoded;
  for (; *text; end++) {
    bool escaped = text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
    *end = (char)(escaped ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text);
    text += escaped ? 3 : 1;
  }
  *end = 0;
  return decoded;
}

static bool read_version(Reader *reader, const IniEntry *entry, Error *error) {
  uint64_t version;
  if (!names_match(entry->section, "replay") || !names_match(entry->key, "version"))
    return fail(error, "this is not a replay, which starts with [replay] and its version");
  if (!parse_whole("version", entry->value, 1, UINT32_MAX, &version, error)) return false;
  reader->has_version = true;
  return version <= REPLAY_VERSION ||
         fail(error, "the replay has version %" PRIu64 ", and this Heddle reads up to version %d",
              version, REPLAY_VERSION);
}

static bool read_port(Reader *reader, const IniEntry *entry, Error *error) {
  PortKind kind;
  if (!names_match(entry->key, "port")) return fail(error, "the port must follow the version");
  if (!port_find(entry->value, &kind, error)) return false;
  GpuConfig defaults = config_default();
  reader->replay->params = port_params(&defaults, kind);
  return reader->has_port = true;
}

static bool read_text(char **field, const char *text) {
  free(*field);
  *field = decode_text(text);
  return true;
}

static bool read_header(Reader *reader, const IniEntry *entry, Error *error) {
  enum { POLICY, RTL, ORIGIN, SEED, SKIP, CYCLES };
  static const char *const keys[] = {"policy", "rtl", "origin", "seed", "skip", "cycles"};
  Replay *replay = reader->replay;
  uint64_t number;
  switch (find_name("key", entry->key, keys, COUNT_OF(keys), error)) {
    case POLICY: return replay->has_policy = port_set_policy(&replay->params, entry->value, error);
    case RTL: return read_text(&replay->rtl_file, entry->value);
    case ORIGIN: return read_text(&replay->origin, entry->value);
    case CYCLES:
      return parse_whole("cycles", entry->value, 1, REPLAY_MAX_CYCLES, &reader->cycles, error);
    case SEED:
      if (!parse_whole("seed", entry->value, 0, UINT32_MAX, &number, error)) return false;
      replay->seed = (uint32_t)number;
      return true;
    case SKIP:
      if (!parse_whole("skip", entry->value, 0, 1, &number, error)) return false;
      replay->skips_quiet = number;
      return true;
    default: return false;
  }
}

static bool read_parameter(PortParams *params, const IniEntry *entry, Error *error) {
  const char *own = rtl_setting_name(entry->key);
  if (own) return rtl_settings_set(&params->rtl, own, entry->value, error);
  const Parameter *parameters = port_parameters(params->kind);
  const char **names = NULL;
  for (const Parameter *p = parameters; p->name; p++) arrput(names, p->name);
  int index = find_name("parameter", entry->key, names, arrlenu(names), error);
  arrfree(names);
  if (index < 0) return false;
  const Parameter *parameter = &parameters[index];
  uint64_t value;
  if (!parse_whole(entry->key, entry->value, parameter->least, parameter->most, &value, error))
    return false;
  parameter_set(parameter, params, (uint32_t)value);
  return true;
}

/* Returns false if the number of that many bits overflows. */
static bool append_digit(uint8_t *number, unsigned bits, unsigned base, unsigned digit) {
  unsigned carry = digit;
  for (unsigned low = 0; low < bits; low += 8) {
    unsigned sum = *number * base + carry, width = MIN(bits - low, 8);
    *number++ = (uint8_t)sum;
    carry = sum >> width;
  }
  return !carry;
}

/* Decimal, or hexadecimal after 0x, and no wider than the signal. */
static bool parse_value(const Signal *signal, const char *text, uint8_t *value, Error *error) {
  static const char digits[] = "0123456789abcdef";
  unsigned base = strncasecmp(text, "0x", 2) ? 10 : 16;
  const char *c = base == 16 ? text + 2 : text;
  memset(value, 0, signal->size);
  do {
    const char *at = memchr(digits, tolower((uint8_t)*c), base);
    if (!at || !append_digit(value, signal->bits, base, (unsigned)(at - digits)))
      return fail(error, "%s takes a number of %u bits, not '%s'", signal->name, signal->bits,
                  text);
  } while (*++c);
  return true;
}

static const Signal *find_input(const Signals *inputs, const char *name, Error *error) {
  const char *names[PORT_MAX_SIGNALS];
  size_t count = 0;
  FOR_EACH_SIGNAL(input, inputs) {
    if (!strcmp(input->name, name)) return input;
    names[count++] = input->name;
  }
  int index = find_name("input", name, names, count, error);
  return index < 0 ? NULL : &inputs->list[index];
}

/* `reset`, NAME for an event, NAME=VALUE, or NAME[ELEMENT]=VALUE. */
static bool read_change(Reader *reader, char *word, Error *error) {
  if (names_match(word, "reset")) return reader->step.reset = true;
  char *target = strsep(&word, "="), *name = strsep(&target, "[");
  const Signal *input = find_input(&reader->port.inputs, name, error);
  if (!input) return false;
  const char *implied = input->role == SIGNAL_EVENT ? "1" : "";
  uint64_t element = 0;
  if (target && !parse_whole("an element's number", strsep(&target, "]"), 0, input->count - 1,
                             &element, error))
    return false;
  uint8_t *value = (uint8_t *)&reader->step.in + input->offset + element * input->size;
  return parse_value(input, word ? word : implied, value, error);
}

static void add_step(Reader *reader) {
  Trace *trace = &reader->replay->trace;
  trace_add(trace, &reader->port.layout, trace->steps, reader->step.reset, &reader->step.in);
  reader->step.reset = false;
  FOR_EACH_SIGNAL(input, &reader->port.inputs) {
    if (input->role == SIGNAL_EVENT) signal_set(input, &reader->step.in, 0, 0);
  }
}

static bool read_cycle(Reader *reader, const IniEntry *entry, Error *error) {
  const Trace *trace = &reader->replay->trace;
  if (!reader->in_cycles) reader->port = port_describe(&reader->replay->params);
  reader->in_cycles = true;
  if (trace->steps == reader->cycles)
    return fail(error, "this is past the %" PRIu64 " cycles that [replay] gives", reader->cycles);
  uint64_t cycle;
  if (!parse_whole("the next cycle", entry->key, trace->steps, reader->cycles - 1, &cycle, error))
    return false;
  while (trace->steps < cycle) add_step(reader);
  char *words = xstrdup(entry->value), *rest;
  bool ok = true;
  for (char *word = strtok_r(words, " \t", &rest); ok && word; word = strtok_r(NULL, " \t", &rest))
    ok = read_change(reader, word, error);
  free(words);
  add_step(reader);
  return ok;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
  enum { HEADER, PARAMETERS, CYCLES };
  static const char *const sections[] = {"replay", "parameters", "cycles"};
  Reader *reader = context;
  if (!reader->has_version) return read_version(reader, entry, error);
  if (!reader->has_port) return read_port(reader, entry, error);
  int section = find_name("section", entry->section, sections, COUNT_OF(sections), error);
  if (section < 0) return false;
  if (section == CYCLES) return read_cycle(reader, entry, error);
  if (reader->in_cycles) return fail(error, "[cycles] must be the last section");
  return section == HEADER ? read_header(reader, entry, error)
                           : read_parameter(&reader->replay->params, entry, error);
}

bool replay_read(Replay *replay, const char *path, Error *error) {
  *replay = (Replay){0};
  size_t size;
  char *text = file_read(path, REPLAY_MAX_BYTES, &size, error);
  if (!text) return false;
  Reader reader = {.replay = replay};
  bool ok = ini_read_text(path, text, size, read_entry, &reader, error);
  free(text);
  if (!ok) return false;
  if (!reader.in_cycles) return fail(error, "%s has no cycles to replay", path);
  if (replay->trace.steps < reader.cycles)
    return fail(error, "%s is cut short: it ends at cycle %" PRIu64 " of %" PRIu64, path,
                replay->trace.steps - 1, reader.cycles);
  return replay->has_policy || replay->rtl_file ||
         fail(error, "%s names neither a policy nor a Verilog file", path);
}

void replay_free(Replay *replay) {
  free(replay->rtl_file);
  free(replay->origin);
  trace_free(&replay->trace);
}
