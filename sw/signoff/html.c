#include "sw/signoff/html.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/file.h"
#include "sw/signoff/items.h"

enum { SOURCE_LIMIT = 16 << 20, CONTEXT_LINES = 2 };

static void put_text(FILE *page, const char *text) {
  for (; *text; text++)
    if (strchr("<>&\"'", *text))
      fprintf(page, "&#%d;", *text);
    else if (*text != '\r')
      fputc(*text, page);
}

static void put_number(FILE *page, uint64_t number) {
  if (number >= 1000) put_number(page, number / 1000);
  fprintf(page, number >= 1000 ? ",%03" PRIu64 : "%" PRIu64, number % 1000);
}

void html(FILE *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    bool converts = *format == '%';
    format += converts;
    if (!converts || *format == '%')
      fputc(*format, page);
    else if (*format == 's')
      put_text(page, va_arg(arguments, const char *));
    else if (*format == 'n')
      put_number(page, va_arg(arguments, uint64_t));
    else
      fprintf(page, "%.1f", va_arg(arguments, double));
  }
  va_end(arguments);
}

void html_diff(FILE *page, const char *diff) {
  char *copy = xstrdup(diff), *rest = strstr(copy, "\n@@") + 1;
  strsep(&rest, "\n");
  html(page, "<pre class=diff>");
  for (char *line; (line = strsep(&rest, "\n")) && *line;)
    html(page, "<span class=%s>%s</span>",
         *line == '-'   ? "gone"
         : *line == '+' ? "come"
                        : "kept",
         line);
  html(page, "</pre>\n");
  free(copy);
}

static bool is_in(const json_t *finding, const char *file) {
  return !strcmp(text_at(finding, "file"), file);
}

static void put_file(FILE *page, const char *file, const json_t *findings,
                     void (*describe)(FILE *, const json_t *)) {
  Error ignored = {0};
  char *source = file_read(file, SOURCE_LIMIT, NULL, &ignored), *rest = source;
  uint64_t last = 0, shown = 0;
  size_t index;
  json_t *finding;
  json_array_foreach(findings, index, finding) {
    if (is_in(finding, file)) last = MAX(last, count_at(finding, "line"));
  }
  html(page, "<div class=source><h4 title=\"%s\">%s</h4>\n", file, basename(file));
  for (uint64_t line = 1; line <= last + CONTEXT_LINES; line++) {
    const char *text = strsep(&rest, "\n");
    uint64_t distance = UINT64_MAX;
    json_array_foreach(findings, index, finding) {
      uint64_t at = count_at(finding, "line");
      if (is_in(finding, file)) distance = MIN(distance, at < line ? line - at : at - line);
    }
    if (distance > (text ? CONTEXT_LINES : 0)) continue;
    if (shown && shown + 1 < line) html(page, "<hr>");
    shown = line;
    json_t *valid = json_text(text ? text : "");
    fprintf(page, "<pre%s><i>%" PRIu64 "</i>", distance ? "" : " class=marked", line);
    html(page, "%s</pre>\n", json_string_value(valid));
    json_decref(valid);
    json_array_foreach(findings, index, finding) {
      if (is_in(finding, file) && count_at(finding, "line") == line) describe(page, finding);
    }
  }
  html(page, "</div>\n");
  error_clear(&ignored);
  free(source);
}

void html_in_source(FILE *page, const json_t *findings, void (*describe)(FILE *, const json_t *)) {
  json_t *done = json_object(), *finding;
  size_t index;
  json_array_foreach(findings, index, finding) {
    const char *file = text_at(finding, "file");
    if (!*file || json_object_get(done, file)) continue;
    json_object_set(done, file, json_true());
    put_file(page, file, findings, describe);
  }
  json_decref(done);
}
