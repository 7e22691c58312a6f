#include "tools/oracle/listing.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "csim/exec/kernel.h"

static int sass_words(const char *opcode) {
  static const char *const accesses[] = {"LDG", "LDS", "LDL", "LD.", "ST", "ATOM", "RED"};
  for (size_t i = 0; i < COUNT_OF(accesses); i++)
    if (has_prefix(opcode, accesses[i]))
      return strstr(opcode, ".128") ? 4 : strstr(opcode, ".64") ? 2 : 1;
  return 0;
}

/* Only the results of global loads are followed, so every other register counts as read. */
static Listed parse_sass(const char *opcode, const char *operands) {
  Listed listed = {
      .target = PTX_NONE, .words = sass_words(opcode), .is_global_load = has_prefix(opcode, "LDG")};
  for (const char *at = operands; (at = strchr(at, 'R')); at++) {
    if (!isdigit((unsigned char)at[1])) continue;
    int reg = (int)strtol(at + 1, NULL, 10);
    if (listed.is_global_load && !listed.writes)
      for (int n = 0; n < listed.words; n++) arrput(listed.writes, reg + n);
    else
      arrput(listed.reads, reg);
  }
  return listed;
}

/* A label is .L_x_N, and a branch names it by N until every label is known. */
static void parse_line(char *line, Listed **listing, int **labels) {
  const char *label = strstr(line, ".L_x_");
  int number = label ? (int)strtol(label + strlen(".L_x_"), NULL, 10) : PTX_NONE;
  if (label == line) {
    while (arrlen(*labels) <= number) arrput(*labels, PTX_NONE);
    (*labels)[number] = (int)arrlen(*listing);
  }
  char *rest = strstr(line, "*/");
  if (!rest) return;
  const char *opcode = strtok_r(rest + 2, " ;", &rest);
  if (opcode && *opcode == '@') opcode = strtok_r(NULL, " ;", &rest);
  if (!opcode || has_prefix(opcode, "NOP")) return;
  Listed listed = parse_sass(opcode, rest);
  if (has_prefix(opcode, "BRA")) listed.target = number;
  arrput(*listing, listed);
}

Listed *listing_of_sass(const char *text, const char *kernel, int *registers) {
  char *heading = xasprintf("\t.section\t.text.%s,", kernel);
  const char *start = strstr(text, heading);
  const char *count = start ? strstr(start, "SHI_REGISTERS=") : NULL;
  free(heading);
  if (!count) return NULL;
  *registers = (int)strtol(strchr(count, '=') + 1, NULL, 10);
  const char *end = strstr(count, "\t.section\t");
  char *copy = xstrndup(count, end ? (size_t)(end - count) : strlen(count)), *rest;
  Listed *listing = NULL;
  int *labels = NULL;
  for (char *line = strtok_r(copy, "\n", &rest); line && *line != '$';
       line = strtok_r(NULL, "\n", &rest))
    parse_line(line, &listing, &labels);
  for (int i = 0; i < arrlen(listing); i++) {
    int label = listing[i].target;
    listing[i].target = label != PTX_NONE && label < arrlen(labels) ? labels[label] : PTX_NONE;
  }
  int last = (int)arrlen(listing) - 1;
  if (listing && listing[last].target == last) arrsetlen(listing, (size_t)last); /* never run */
  arrfree(labels);
  free(copy);
  return listing;
}

static void describe_access(Listed *listed, const PtxInstruction *instruction) {
  OpClass class = op_class(instruction);
  if (class != OP_GLOBAL && class != OP_SHARED && class != OP_LOCAL) return;
  listed->words = ((int)ptx_type_bytes(instruction->types[0]) * instruction->vector + 3) / 4;
  listed->is_global_load = class == OP_GLOBAL && instruction->opcode == PTX_OP_LD;
}

Listed *listing_of_lowered(const PtxFunction *kernel) {
  Listed *listing = NULL, listed = {.target = PTX_NONE};
  int *place = xcalloc(arrlenu(kernel->instructions) + 1, sizeof(int));
  PtxUses uses;
  for (int i = 0; i < arrlen(kernel->instructions); i++) {
    const PtxInstruction *instruction = &kernel->instructions[i];
    place[i] = (int)arrlen(listing);
    ptx_uses(instruction, &uses);
    for (int n = 0; n < uses.read_count; n++) arrput(listed.reads, uses.reads[n]);
    if (instruction->is_folded) continue;
    for (int n = 0; n < uses.write_count; n++) arrput(listed.writes, uses.writes[n]);
    if (instruction->opcode == PTX_OP_BRA)
      listed.target = kernel->labels[instruction->operands[0].index].target;
    describe_access(&listed, instruction);
    arrput(listing, listed);
    listed = (Listed){.target = PTX_NONE};
  }
  for (int i = 0; i < arrlen(listing); i++)
    if (listing[i].target != PTX_NONE) listing[i].target = place[listing[i].target];
  free(place);
  return listing;
}

void listing_free(Listed *listing) {
  for (int i = 0; i < arrlen(listing); i++) {
    arrfree(listing[i].reads);
    arrfree(listing[i].writes);
  }
  arrfree(listing);
}

static int distance_to_use(const Listed *listing, int load) {
  for (int i = load + 1; i < arrlen(listing); i++)
    for (int r = 0; r < arrlen(listing[i].reads); r++)
      for (int w = 0; w < arrlen(listing[load].writes); w++)
        if (listing[i].reads[r] == listing[load].writes[w]) return i - load;
  return 0;
}

Summary summarise(const Listed *listing) {
  Summary summary = {.length = (int)arrlen(listing)};
  int most_words = 0, last_loop_end = PTX_NONE, loads = 0;
  for (int i = 0; i < summary.length; i++) {
    int distance = listing[i].is_global_load ? distance_to_use(listing, i) : 0;
    summary.load_distance += distance;
    loads += distance > 0;
    int first = listing[i].target, words = 0;
    if (first == PTX_NONE || first > i) continue;
    for (int n = first; n <= i; n++) words += listing[n].words;
    if (first > last_loop_end && words > most_words) {
      most_words = words;
      summary.loop_cost = (double)(i + 1 - first) / words;
    }
    summary.has_loop = true;
    last_loop_end = i;
  }
  if (loads) summary.load_distance /= loads;
  return summary;
}
