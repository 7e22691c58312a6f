#include "sw/run/detail.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "csim/sched/warp_port.h"
#include "sw/run/digits.h"

enum { MAX_SOURCE_BYTES = 16 << 20, SHOWN_COLUMNS = 200 };

#define NO_ENTRY UINT64_MAX

typedef struct KeptBlock {
  uint64_t entry;
  BlockRun run;
} KeptBlock;

typedef struct Line {
  char *key; /* the line's number, the kernel's name and the file, with newlines between */
  LineRecord record;
} Line;

/* Spans come in order of their ends. Those that were open at the limit are cut off there. */
static void keep_span(Detail *detail, SpanRecord span) {
  size_t count = arrlenu(detail->spans);
  if (span.sm != 0 || count >= detail->limit + WARP_MAX_WARPS) return;
  if (count >= detail->limit) span.end = detail->spans[detail->limit - 1].end;
  if (span.start < span.end) arrput(detail->spans, span);
}

static void keep_line(Detail *detail, const Record *record) {
  char *key = xasprintf("%d\n%s", record->line.line, record->text);
  Line *line = detail->lines ? shgetp_null(detail->lines, key) : NULL;
  if (line) {
    pc_profile_add(&line->record.profile, &record->line.profile);
    free(key);
  } else {
    shputs(detail->lines, ((Line){key, record->line}));
  }
}

/* Entries are in the order of the kernels' ends, so a block learns its own only then. */
static void number_blocks(Detail *detail, uint64_t launch) {
  KeptBlock *blocks = detail->blocks;
  for (size_t i = detail->first_open; i < arrlenu(blocks); i++) {
    if (blocks[i].run.launch == launch && blocks[i].entry == NO_ENTRY)
      blocks[i].entry = detail->launches;
    if (i == detail->first_open && blocks[i].entry != NO_ENTRY) detail->first_open++;
  }
  detail->launches++;
}

void detail_add(Detail *detail, const Record *record) {
  if (record->kind == RECORD_KERNEL) number_blocks(detail, record->kernel.launch);
  if (record->kind == RECORD_SPAN) keep_span(detail, record->span);
  if (record->kind == RECORD_LINE) keep_line(detail, record);
  if (record->kind == RECORD_BLOCK && detail->launches < detail->launch_limit &&
      arrlenu(detail->blocks) < detail->limit * (record->block.stolen ? 2 : 1))
    arrput(detail->blocks, ((KeptBlock){NO_ENTRY, record->block}));
}

void detail_forget_times(Detail *detail) {
  arrfree(detail->spans);
  arrfree(detail->blocks);
}

static uint64_t cycles_at(const Line *line) {
  uint64_t cycles = 0;
  for (int state = 0; state < STATE_COUNT; state++) cycles += line->record.profile.cycles[state];
  return cycles;
}

static int hotter_first(const void *a, const void *b) {
  const Line *x = a, *y = b;
  if (cycles_at(x) == cycles_at(y)) return strverscmp(x->key, y->key);
  return cycles_at(x) < cycles_at(y) ? 1 : -1;
}

/* A line of a source file without its indentation, or "" if the file is not at hand. */
static char *source_text(const char *path, int number) {
  Error missing = {0};
  char *source = file_read(path, MAX_SOURCE_BYTES, NULL, &missing), *rest = source, *line = NULL;
  error_clear(&missing);
  while (number-- > 0) line = strsep(&rest, "\n");
  const char *start = line ? line + strspn(line, " \t") : "";
  char *text = xstrndup(start, MIN(strcspn(start, "\r"), SHOWN_COLUMNS));
  free(source);
  return text;
}

static void put_line(FILE *stream, const Line *line) {
  char *file = strchr(line->key, '\n') + 1;
  const char *kernel = strsep(&file, "\n");
  char *text = source_text(file, line->record.line);
  fputs("\n   {\"kernel\": ", stream);
  json_put_string(stream, kernel);
  fputs(", \"file\": ", stream);
  json_put_string(stream, file);
  fprintf(stream, ", \"line\": %d, \"text\": ", line->record.line);
  json_put_string(stream, text);
  for (int state = STATE_ISSUED; state < STATE_COUNT; state++)
    fprintf(stream, "%s\"%s\": %" PRIu64, state == STATE_ISSUED ? ", \"warp_cycles\": {" : ", ",
            warp_state_names[state], line->record.profile.cycles[state]);
  fputs("}}", stream);
  free(text);
}

static void put_row(FILE *stream, bool is_first, const uint64_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    put_bytes(stream, i ? "," : is_first ? "[" : ",[");
    put_digits(stream, numbers[i]);
  }
  put_bytes(stream, "]");
}

void detail_write(Detail *detail, FILE *stream) {
  fputs("{\n  \"states\": [", stream);
  for (int state = 0; state < STATE_COUNT; state++)
    fprintf(stream, "%s\"%s\"", state ? ", " : "", span_state_name((WarpState)state));
  fputs("],\n  \"spans\": [", stream);
  for (size_t i = 0; i < arrlenu(detail->spans); i++) {
    const SpanRecord *span = &detail->spans[i];
    uint64_t row[] = {span->warp, span->block, span->state, span->start, span->end};
    put_row(stream, !i, row, COUNT_OF(row));
  }
  fputs("],\n  \"blocks\": [", stream);
  for (size_t i = 0, written = 0; i < arrlenu(detail->blocks); i++) {
    const BlockRun *block = &detail->blocks[i].run;
    if (detail->blocks[i].entry >= MIN(detail->launch_limit, detail->launches)) continue;
    uint64_t row[] = {detail->blocks[i].entry, block->number, block->sm,
                      block->stolen,           block->start,  block->end};
    put_row(stream, !written++, row, COUNT_OF(row));
  }
  fputs("],\n  \"lines\": [", stream);
  if (detail->lines) qsort(detail->lines, shlenu(detail->lines), sizeof(Line), hotter_first);
  for (size_t i = 0; i < MIN(shlenu(detail->lines), DETAIL_HOT_LINES); i++) {
    if (i) fputc(',', stream);
    put_line(stream, &detail->lines[i]);
  }
  fputs("]}", stream);
}

void detail_free(Detail *detail) {
  detail_forget_times(detail);
  for (size_t i = 0; i < shlenu(detail->lines); i++) free(detail->lines[i].key);
  shfree(detail->lines);
}
