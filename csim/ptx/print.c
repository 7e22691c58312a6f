/* Writes a module: every function's header first, so that anything may refer to any of them. */
#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "csim/ptx/ptx.h"

enum { NAMES_PER_LINE = 10, VALUES_PER_LINE = 16 };

static const char *const linkages[] = {"", ".visible ", ".weak ", ".common ", ".extern "};

static void print_string(const char *text, FILE *out) {
  fputc('"', out);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
      fprintf(out, "\\%03o", *at);
    else
      fputc(*at, out);
  }
  fputc('"', out);
}

static void print_relocation(const PtxRelocation *relocation, FILE *out) {
  const char *name = relocation->variable ? relocation->variable->name : relocation->function->name;
  if (relocation->bytes == 1) fprintf(out, "0x%" PRIX64 "(", UINT64_C(0xff) << relocation->shift);
  fprintf(out, relocation->is_generic ? "generic(%s)" : "%s", name);
  if (relocation->addend) fprintf(out, "+%" PRId64, relocation->addend);
  if (relocation->bytes == 1) fputc(')', out);
}

static void print_value(const uint8_t *bytes, PtxType type, FILE *out) {
  uint64_t bits = 0;
  memcpy(&bits, bytes, MIN(ptx_type_bytes(type), sizeof bits));
  if (type == PTX_F32)
    fprintf(out, "0f%08" PRIX64, bits);
  else if (type == PTX_F64)
    fprintf(out, "0d%016" PRIX64, bits);
  else
    fprintf(out, "%" PRIu64, bits);
}

static void print_initialiser(const PtxVariable *variable, FILE *out) {
  size_t size = ptx_type_bytes(variable->type), relocated = 0;
  fputs(variable->is_array ? " = {" : " = ", out);
  for (size_t offset = 0; offset < arrlenu(variable->data); offset += size) {
    if (offset) fputs(offset / size % VALUES_PER_LINE ? ", " : ",\n\t", out);
    if (relocated < arrlenu(variable->relocations) &&
        variable->relocations[relocated].offset == offset)
      print_relocation(&variable->relocations[relocated++], out);
    else
      print_value(variable->data + offset, variable->type, out);
  }
  if (variable->is_array) fputc('}', out);
}

static void print_variable(const PtxVariable *variable, FILE *out) {
  unsigned size = ptx_type_bytes(variable->type);
  fprintf(out, "%s.%s", linkages[variable->linkage], ptx_space_name(variable->space));
  if (variable->is_managed) fputs(" .attribute(.managed)", out);
  if (variable->is_array || variable->alignment != size)
    fprintf(out, " .align %u", variable->alignment);
  fprintf(out, " .%s %s", ptx_type_name(variable->type), variable->name);
  if (variable->is_array) fprintf(out, "[%.0" PRIu64 "]", variable->bytes / size);
  if (arrlen(variable->data)) print_initialiser(variable, out);
}

static void print_parameters(PtxVariable **parameters, const char *indent, FILE *out) {
  fputc('(', out);
  for (int i = 0; i < arrlen(parameters); i++) {
    fprintf(out, "%s%s", i ? "," : "", indent);
    print_variable(parameters[i], out);
  }
  fputc(')', out);
}

static void print_header(const PtxFunction *function, FILE *out) {
  fprintf(out, "\n%s%s", linkages[function->linkage], function->is_kernel ? ".entry " : ".func ");
  if (arrlen(function->results)) {
    print_parameters(function->results, "", out);
    fputc(' ', out);
  }
  fputs(function->name, out);
  print_parameters(function->parameters, "\n\t", out);
  if (function->never_returns) fputs(" .noreturn", out);
}

static void print_bounds(const PtxFunction *function, FILE *out) {
  const unsigned *most = function->max_threads, *exact = function->required_threads;
  if (most[0]) fprintf(out, ".maxntid %u, %u, %u\n", most[0], most[1], most[2]);
  if (exact[0]) fprintf(out, ".reqntid %u, %u, %u\n", exact[0], exact[1], exact[2]);
  if (function->min_blocks) fprintf(out, ".minnctapersm %u\n", function->min_blocks);
  if (function->max_registers) fprintf(out, ".maxnreg %u\n", function->max_registers);
  if (function->other_directives) fputs(function->other_directives, out);
}

static void exclude_parameters(PtxVariable **parameters, bool *is_local) {
  for (int i = 0; i < arrlen(parameters); i++)
    if (parameters[i]->space == PTX_SPACE_REG) is_local[parameters[i]->reg] = false;
}

static void print_registers(const PtxFunction *function, FILE *out) {
  size_t count = arrlenu(function->registers);
  bool *is_local = memset(xmalloc(count + 1), true, count);
  exclude_parameters(function->results, is_local);
  exclude_parameters(function->parameters, is_local);
  for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++) {
    int printed = 0;
    for (size_t reg = 0; reg < count; reg++) {
      if (!is_local[reg] || function->registers[reg].type != type) continue;
      if (!printed)
        fprintf(out, "\t.reg .%s ", ptx_type_name(type));
      else
        fputs(printed % NAMES_PER_LINE ? ", " : ",\n\t\t", out);
      fputs(function->registers[reg].name, out);
      printed++;
    }
    if (printed) fputs(";\n", out);
  }
  free(is_local);
}

static int by_target(const void *left, const void *right) {
  const PtxLabel *a = left, *b = right;
  return a->target != b->target ? a->target - b->target : strcmp(a->name, b->name);
}

static void print_instructions(const PtxFunction *function, FILE *out) {
  size_t label_count = arrlenu(function->labels), next = 0;
  PtxLabel *labels = xcalloc(label_count + 1, sizeof *labels);
  for (size_t i = 0; i < label_count; i++) labels[i] = function->labels[i];
  qsort(labels, label_count, sizeof *labels, by_target);
  PtxSource source = {0};
  for (int i = 0; i < arrlen(function->instructions); i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    for (; next < label_count && labels[next].target == i; next++)
      fprintf(out, "%s:\n", labels[next].name);
    if (instruction->pragma) {
      fputs("\t.pragma ", out);
      print_string(instruction->pragma, out);
      fputs(";\n", out);
    }
    if (instruction->source.file && memcmp(&source, &instruction->source, sizeof source) != 0) {
      source = instruction->source;
      fprintf(out, "\t.loc %d %d %d\n", source.file, source.line, source.column);
    }
    fputc('\t', out);
    ptx_print_instruction(function, instruction, out);
    fputs(instruction->is_folded ? " // folded\n" : "\n", out);
  }
  free(labels);
}

static void print_definition(const PtxFunction *function, FILE *out) {
  print_header(function, out);
  fputc('\n', out);
  print_bounds(function, out);
  fputs("{\n", out);
  print_registers(function, out);
  for (int i = 0; i < arrlen(function->variables); i++) {
    fputc('\t', out);
    print_variable(function->variables[i], out);
    fputs(";\n", out);
  }
  fputc('\n', out);
  print_instructions(function, out);
  fputs("}\n", out);
}

void ptx_print(const PtxModule *module, FILE *out) {
  fprintf(out, ".version %d.%d\n.target %s\n.address_size 64\n", module->version_major,
          module->version_minor, module->target);
  for (int i = 0; i < arrlen(module->files); i++) {
    fprintf(out, ".file %d ", module->files[i].number);
    print_string(module->files[i].path, out);
    fputc('\n', out);
  }
  for (int i = 0; i < arrlen(module->functions); i++) {
    print_header(module->functions[i], out);
    fputs(";\n", out);
  }
  for (int i = 0; i < arrlen(module->variables); i++) {
    if (module->variables[i]->function) continue;
    print_variable(module->variables[i], out);
    fputs(";\n", out);
  }
  for (int i = 0; i < arrlen(module->functions); i++)
    if (module->functions[i]->is_defined) print_definition(module->functions[i], out);
}
