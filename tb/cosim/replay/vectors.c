#include "tb/cosim/replay/vectors.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "tb/cosim/verilator/harness.h"

static bool open_in(Output *output, const Vectors *vectors, const char *name, Error *error) {
  return export_folder_create(&vectors->folder, name, output, error);
}

void vectors_discard(Vectors *vectors) {
  output_discard(&vectors->inputs);
  output_discard(&vectors->outputs);
  export_folder_free(&vectors->folder);
}

bool vectors_open(Vectors *vectors, const Design *design, const char *folder, Error *error) {
  *vectors = (Vectors){.design = design};
  bool ok = export_folder_open(&vectors->folder, folder, design, error) &&
            open_in(&vectors->inputs, vectors, "inputs.hex", error) &&
            open_in(&vectors->outputs, vectors, "outputs.hex", error);
  if (!ok) vectors_discard(vectors);
  return ok;
}

static void print_words(FILE *stream, const uint64_t *words, unsigned bytes) {
  for (size_t i = bytes / sizeof *words; i--;) fprintf(stream, "%016" PRIx64, words[i]);
}

static void add_line(Vectors *vectors, bool reset, const PortIn *in, const PortOut *out) {
  const Port *port = &vectors->design->port;
  fputc(reset ? '1' : '0', vectors->inputs.stream);
  uint64_t packed[PORT_IN_WORDS];
  inputs_pack(&port->layout, in, packed);
  print_words(vectors->inputs.stream, packed, 8 * port->layout.count);
  fputc('\n', vectors->inputs.stream);
  print_words(vectors->outputs.stream, out->words, port->outputs.size);
  fputc('\n', vectors->outputs.stream);
  vectors->count++;
}

static void see(void *context, const SchedulerUnit *unit, const Step *step) {
  Vectors *vectors = context;
  if (!step->cycle && vectors->count) add_line(vectors, true, &(PortIn){0}, &(PortOut){0});
  add_line(vectors, step->reset, &step->in,
           unit->rtl && unit->reference ? &unit->expected : &unit->out);
}

Watcher vectors_watcher(Vectors *vectors) { return (Watcher){see, vectors}; }

/* A user's quiet_o need not be its reference's; the checker sees that it tells the truth. */
static void print_compared(FILE *stream, const Design *design) {
  PortOut mask = {0};
  FOR_EACH_SIGNAL(output, &design->port.outputs) {
    if (design->built_in || strcmp(output->name, "quiet") != 0)
      signal_set(output, &mask, 0, ~(Value)0);
  }
  fprintf(stream, "localparam [OUT_BITS-1:0] COMPARED = %u'h", 8 * design->port.outputs.size);
  print_words(stream, mask.words, design->port.outputs.size);
  fputs(";\n", stream);
}

static bool write_layout(const Vectors *vectors, Error *error) {
  const Port *port = &vectors->design->port;
  Output output;
  if (!open_in(&output, vectors, "vectors.vh", error)) return false;
  export_folder_print_mark(&vectors->folder, output.stream);
  fprintf(output.stream, "localparam CYCLES = %" PRIu64 ", IN_BITS = %u, OUT_BITS = %u;\n",
          vectors->count, 64 * port->layout.count, 8 * port->outputs.size);
  print_compared(output.stream, vectors->design);
  fputs("task show(input [OUT_BITS-1:0] expected, input [OUT_BITS-1:0] actual);\n  begin\n",
        output.stream);
  FOR_EACH_SIGNAL(s, &port->outputs) {
    fprintf(output.stream,
            "    $display(\"  %s_o: expected %%h, got %%h\", expected[%u+:%u], actual[%u+:%u]);\n",
            s->name, 8 * s->offset, s->bits, 8 * s->offset, s->bits);
  }
  fputs("  end\nendtask\n", output.stream);
  return output_commit(&output, error);
}

static bool write_text(const Vectors *vectors, const char *name, const char *text, Error *error) {
  Output output;
  if (!open_in(&output, vectors, name, error)) return false;
  fputs(text, output.stream);
  return output_commit(&output, error);
}

bool vectors_close(Vectors *vectors, Error *error) {
  char *harness = harness_text(vectors->design, HARNESS_CHECKED);
  bool ok = write_layout(vectors, error) && output_commit(&vectors->inputs, error) &&
            output_commit(&vectors->outputs, error) &&
            write_text(vectors, "harness.v", harness, error) &&
            export_folder_fill(&vectors->folder, vectors->design, error);
  free(harness);
  vectors_discard(vectors);
  return ok;
}
