#include <inttypes.h>
#include <string.h>

#include "base/output.h"
#include "tb/cosim/replay/replay.h"

/* Bytes that would end an INI value, or be trimmed from it, are written as %XX. */
static void print_text(FILE *stream, const char *key, const char *text) {
  fprintf(stream, "%s = ", key);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    fprintf(stream, *c < ' ' || strchr("%;#", *c) || (*c == ' ' && !c[1]) ? "%%%02X" : "%c", *c);
  fputc('\n', stream);
}

static void print_header(FILE *stream, const Replay *replay, const Port *port) {
  fprintf(stream, "; A Heddle replay: heddle verify --replay FILE\n[replay]\nversion = %d\n",
          REPLAY_VERSION);
  fprintf(stream, "port = %s\n", port->info->name);
  if (replay->has_policy) fprintf(stream, "policy = %s\n", port_policy_name(&replay->params));
  if (replay->rtl_file) print_text(stream, "rtl", replay->rtl_file);
  if (replay->origin) print_text(stream, "origin", replay->origin);
  if (replay->skips_quiet) fputs("skip = 1\n", stream);
  fprintf(stream, "seed = %u\ncycles = %" PRIu64 "\n\n[parameters]\n", replay->seed,
          replay->trace.steps);
  for (const Parameter *p = port_parameters(replay->params.kind); p->name; p++)
    fprintf(stream, "%s = %u\n", p->name, parameter_get(p, &replay->params));
  const RtlSettings *own = &replay->params.rtl;
  for (unsigned i = 0; i < own->count; i++)
    fprintf(stream, "rtl.%s = %d\n", own->list[i].name, own->list[i].value);
}

/* A set is in hexadecimal, and may be wider than any integer. */
static void print_value(FILE *stream, const Signal *signal, const PortIn *in, unsigned element) {
  const uint8_t *bytes = (const uint8_t *)in + signal->offset;
  unsigned size = signal->role == SIGNAL_SET ? signal->size : 0;
  while (size && !bytes[size - 1]) size--;
  if (!size)
    fprintf(stream, "=%" PRIu64, signal_get(signal, in, element));
  else
    fprintf(stream, "=0x%x", bytes[--size]);
  while (size) fprintf(stream, "%02x", bytes[--size]);
}

static void print_step(FILE *stream, const Port *port, const Step *step, const PortIn *before) {
  if (step->reset) fputs(" reset", stream);
  FOR_EACH_SIGNAL(input, &port->inputs) {
    for (unsigned k = 0; k < input->count; k++) {
      size_t at = input->offset + k * input->size;
      bool is_event = input->role == SIGNAL_EVENT;
      if (is_event ? !signal_get(input, &step->in, k)
                   : !memcmp((const char *)&step->in + at, (const char *)before + at, input->size))
        continue;
      fprintf(stream, " %s", input->name);
      if (input->count > 1) fprintf(stream, "[%u]", k);
      if (!is_event) print_value(stream, input, &step->in, k);
    }
  }
}

static bool has_event(const Port *port, const Step *step) {
  FOR_EACH_SIGNAL(input, &port->inputs) {
    if (input->role == SIGNAL_EVENT && signal_get(input, &step->in, 0)) return true;
  }
  return step->reset;
}

bool replay_write(const Replay *replay, const char *path, Error *error) {
  Output output;
  if (!output_open(&output, path, FILE_REPLAY, error)) return false;
  Port port = port_describe(&replay->params);
  print_header(output.stream, replay, &port);
  fputs("\n[cycles]\n", output.stream);
  PortIn before = {0};
  for (TraceReader reader = {.trace = &replay->trace}; trace_next(&reader);
       before = reader.step.in) {
    bool is_last = reader.count == replay->trace.steps; /* always there, to show a whole file */
    if (!is_last && !has_event(&port, &reader.step) &&
        !signals_differ(&port.inputs, &before, &reader.step.in))
      continue;
    fprintf(output.stream, "%" PRIu64 " =", reader.count - 1);
    print_step(output.stream, &port, &reader.step, &before);
    fputc('\n', output.stream);
  }
  return output_commit(&output, error);
}
