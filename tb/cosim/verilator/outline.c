#include "tb/cosim/verilator/outline.h"

#include <expat.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/run.h"

enum { XML_LIMIT = 256 << 20 };

/* The depths of the elements that matter: verilator_xml/cells/cell, verilator_xml/netlist/module
 * and verilator_xml/netlist/module/var. */
enum { DEPTH_MODULE = 3, DEPTH_PIN = 4 };

typedef struct {
  Outline *outline;
  OutlineModule *module; /* the top module being read, if any */
  char *module_name;     /* of any module being read, as the source has it */
  int depth;
} Reader;

static const char *attribute(const char **attributes, const char *name, const char *otherwise) {
  for (; *attributes; attributes += 2)
    if (!strcmp(attributes[0], name)) return attributes[1];
  return otherwise;
}

static int number(const char **attributes, const char *name) {
  return (int)strtol(attribute(attributes, name, "0"), NULL, 10);
}

static void read_file(Reader *reader, const char *name) {
  if (name[0] == '<' || strstr(name, "verilated_std.sv")) return; /* Verilator's own */
  for (size_t i = 0; i < arrlenu(reader->outline->files); i++)
    if (!strcmp(reader->outline->files[i], name)) return;
  arrput(reader->outline->files, xstrdup(name));
}

static void read_module(Reader *reader, const char **attributes) {
  const char *name = attribute(attributes, "name", "");
  reader->module_name = xstrdup(attribute(attributes, "origName", ""));
  for (size_t i = 0; i < arrlenu(reader->outline->tops); i++)
    if (!strcmp(reader->outline->tops[i].name, name)) reader->module = &reader->outline->tops[i];
}

static void read_pin(Reader *reader, const char **attributes) {
  const char *direction = attribute(attributes, "dir", NULL);
  if (!direction && !attribute(attributes, "param", NULL)) return;
  Pin pin = {.name = xstrdup(attribute(attributes, "origName", "")),
             .kind = !direction                     ? PIN_PARAMETER
                     : !strcmp(direction, "input")  ? PIN_INPUT
                     : !strcmp(direction, "output") ? PIN_OUTPUT
                                                    : PIN_INOUT,
             .type = (unsigned)number(attributes, "dtype_id")};
  arrput(reader->module->pins, pin);
}

static void read_variable(Reader *reader, const char **attributes) {
  const char *name = attribute(attributes, "origName", "");
  if (reader->module && reader->depth == DEPTH_PIN) read_pin(reader, attributes);
  if (attribute(attributes, "param", NULL) || attribute(attributes, "localparam", NULL)) return;
  char *key = xasprintf("%s %s", reader->module_name, name);
  bool is_integer = !strcmp(attribute(attributes, "vartype", ""), "integer");
  if (is_integer || shgeti(reader->outline->nets, key) < 0)
    shput(reader->outline->nets, key, !is_integer);
  free(key);
}

/* Types come after the modules that use them. */
static void read_vector_type(Reader *reader, const char **attributes) {
  unsigned type = (unsigned)number(attributes, "id");
  unsigned bits = (unsigned)abs(number(attributes, "left") - number(attributes, "right")) + 1;
  for (size_t m = 0; m < arrlenu(reader->outline->tops); m++) {
    Pin *pins = reader->outline->tops[m].pins;
    for (size_t i = 0; i < arrlenu(pins); i++)
      if (pins[i].type == type) pins[i].bits = bits;
  }
}

static void enter(void *context, const char *element, const char **attributes) {
  Reader *reader = context;
  reader->depth++;
  if (!strcmp(element, "file"))
    read_file(reader, attribute(attributes, "filename", "<"));
  else if (!strcmp(element, "cell") && reader->depth == DEPTH_MODULE)
    arrput(reader->outline->tops,
           (OutlineModule){.name = xstrdup(attribute(attributes, "submodname", ""))});
  else if (!strcmp(element, "module"))
    read_module(reader, attributes);
  else if (!strcmp(element, "var") && reader->module_name)
    read_variable(reader, attributes);
  else if (!strcmp(element, "basicdtype"))
    read_vector_type(reader, attributes);
}

static void leave(void *context, const char *element) {
  Reader *reader = context;
  reader->depth--;
  if (strcmp(element, "module") != 0) return;
  free(reader->module_name);
  reader->module_name = NULL;
  reader->module = NULL;
}

static bool parse(Outline *outline, const char *path, Error *error) {
  size_t size;
  char *xml = file_read(path, XML_LIMIT, &size, error);
  if (!xml) return false;
  Reader reader = {.outline = outline};
  sh_new_strdup(outline->nets);
  XML_Parser parser = XML_ParserCreate("ISO-8859-1"); /* strings in Verilog are any bytes */
  XML_SetUserData(parser, &reader);
  XML_SetElementHandler(parser, enter, leave);
  bool ok = XML_Parse(parser, xml, (int)size, true) == XML_STATUS_OK ||
            fail(error, "cannot read Verilator's outline of the design: %s",
                 XML_ErrorString(XML_GetErrorCode(parser)));
  XML_ParserFree(parser);
  free(reader.module_name);
  free(xml);
  return ok;
}

bool outline_read(Outline *outline, const Design *design, Error *error) {
  *outline = (Outline){0};
  char *folder = make_scratch_folder(error);
  if (!folder) return false;
  Process arguments = {0};
  process_add(&arguments, "--xml-only", "--xml-output", "outline.xml", "-Wno-lint",
              "-Wno-MULTITOP");
  if (design->top) process_add(&arguments, "--top-module", design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    process_addf(&arguments, "-G%s", design->parameters[i]);
  char *path = xasprintf("%s/outline.xml", folder);
  char *warnings = verilator_run(design, folder, &arguments, error);
  bool ok = warnings && parse(outline, path, error);
  for (size_t i = 0; i < arrlenu(outline->files); i++) {
    char *link = outline->files[i];
    outline->files[i] = verilator_real_paths(design, link);
    free(link);
  }
  remove_scratch_folder(folder);
  free(warnings);
  free(path);
  return ok;
}

void outline_free(Outline *outline) {
  for (size_t m = 0; m < arrlenu(outline->tops); m++) {
    OutlineModule *module = &outline->tops[m];
    for (size_t i = 0; i < arrlenu(module->pins); i++) free(module->pins[i].name);
    arrfree(module->pins);
    free(module->name);
  }
  arrfree(outline->tops);
  shfree(outline->nets);
  strings_free(outline->files);
  *outline = (Outline){0};
}

const Pin *outline_pin(const OutlineModule *module, const char *name) {
  for (size_t i = 0; i < arrlenu(module->pins); i++)
    if (!strcmp(module->pins[i].name, name)) return &module->pins[i];
  return NULL;
}
