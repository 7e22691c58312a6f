#include "tb/cosim/replay/vectors.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "tb/cosim/verilator/harness.h"

enum { SOURCE_LIMIT = 256 << 20 }; /* bytes; a netlist can be large */

static bool open_in(Output *output, const Vectors *vectors, const char *name, Error *error) {
  char *path = xasprintf("%s/%s", vectors->folder, name);
  bool ok = output_open(output, path, FILE_UNGUARDED, error);
  free(path);
  return ok;
}

bool vectors_open(Vectors *vectors, const Design *design, const char *folder, Error *error) {
  *vectors = (Vectors){.design = design, .folder = folder};
  char *sources = xasprintf("%s/rtl", folder);
  bool ok = make_folders(sources, error) && open_in(&vectors->inputs, vectors, "inputs.hex", error);
  free(sources);
  if (!ok || open_in(&vectors->outputs, vectors, "outputs.hex", error)) return ok;
  output_discard(&vectors->inputs);
  return false;
}

static void print_words(FILE *stream, const uint64_t *words, unsigned bytes) {
  for (size_t i = bytes / sizeof *words; i--;) fprintf(stream, "%016" PRIx64, words[i]);
}

static void add_line(Vectors *vectors, bool reset, const PortIn *in, const PortOut *out) {
  const Port *port = &vectors->design->port;
  fputc(reset ? '1' : '0', vectors->inputs.stream);
  print_words(vectors->inputs.stream, in->words, port->inputs.size);
  fputc('\n', vectors->inputs.stream);
  print_words(vectors->outputs.stream, out->words, port->outputs.size);
  fputc('\n', vectors->outputs.stream);
  vectors->count++;
}

static void see(void *context, const Unit *unit, const Step *step) {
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
  fprintf(output.stream,
          "// Written by Heddle. harness.v shows where each signal lies in a line of the vectors.\n"
          "localparam CYCLES = %" PRIu64 ", IN_BITS = %u, OUT_BITS = %u;\n",
          vectors->count, 8 * port->inputs.size, 8 * port->outputs.size);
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

/* Copies a source into rtl/, and lists it unless it is there to be included. */
static bool copy_source(const Vectors *vectors, const char *path, FILE *list, Error *error) {
  char *text = file_read(path, SOURCE_LIMIT, NULL, error),
       *name = xasprintf("rtl/%s", basename(path));
  for (char *space; (space = strchr(name, ' '));) *space = '_'; /* a list cannot quote */
  bool ok = text && write_text(vectors, name, text, error);
  if (!has_suffix(name, ".vh") && !has_suffix(name, ".svh")) fprintf(list, "%s\n", name);
  free(name);
  free(text);
  return ok;
}

static bool copy_sources(const Vectors *vectors, Error *error) {
  const Design *design = vectors->design;
  char *own[] = {
      install_path("share/heddle/tb/checkers/vector_bench.v"),
      install_path("share/heddle/tb/checkers/checker.vh"),
      install_path("share/heddle/tb/checkers/%s_port_checker.v", design->port.info->name)};
  Output list;
  bool opened = open_in(&list, vectors, "files.f", error), ok = opened;
  if (ok) fputs("+incdir+.\n+incdir+rtl\nharness.v\n", list.stream);
  for (size_t i = 0; i < COUNT_OF(own); i++) {
    ok = ok && copy_source(vectors, own[i], list.stream, error);
    free(own[i]);
  }
  for (size_t i = 0; ok && i < arrlenu(design->sources); i++)
    ok = copy_source(vectors, design->sources[i], list.stream, error);
  if (opened && !ok) output_discard(&list);
  return ok && output_commit(&list, error);
}

bool vectors_close(Vectors *vectors, Error *error) {
  char *harness = harness_text(vectors->design, HARNESS_CHECKED);
  bool inputs = output_commit(&vectors->inputs, error);
  bool ok = output_commit(&vectors->outputs, error) && inputs && write_layout(vectors, error) &&
            write_text(vectors, "harness.v", harness, error) && copy_sources(vectors, error);
  free(harness);
  return ok;
}
