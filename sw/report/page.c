#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "sw/report/report.h"

enum { MAX_PART_BYTES = 16 << 20 };

/* The policy keeps the page off the network, whatever its data holds. */
static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:\">\n"
    "<title>Heddle report</title>\n";

static bool put_part(FILE *stream, const char *tag, const char *name, Error *error) {
  char *path = install_path("share/heddle/report/%s", name);
  char *text = file_read(path, MAX_PART_BYTES, NULL, error);
  bool ok = text && fprintf(stream, "<%s>\n%s</%s>\n", tag, text, tag);
  free(text);
  free(path);
  return ok;
}

static bool put_scripts(FILE *stream, const char *const *names, Error *error) {
  for (; *names; names++)
    if (!put_part(stream, "script", *names, error)) return false;
  return true;
}

/* With no '<' in it, nothing in the data can end its element. */
static int put_escaped(const char *json, size_t size, void *stream) {
  for (size_t i = 0; i < size; i++)
    if (json[i] == '<')
      fputs("\\u003c", stream);
    else
      fputc(json[i], stream);
  return 0;
}

/* What the table of counters says of each stall_STATE, after its colon. */
static json_t *stall_meanings(void) {
  static const char *const counters[][2] = {
#define COUNTER(name, help) {#name, help},
#include "csim/counters/counters.def"
  };
  json_t *meanings = json_object();
  for (size_t i = 0; i < COUNT_OF(counters); i++)
    if (has_prefix(counters[i][0], "stall_"))
      json_object_set_new(meanings, counters[i][0] + strlen("stall_"),
                          json_string(strstr(counters[i][1], ": ") + 2));
  return meanings;
}

bool report_write(const char *path, const char *const *scripts, json_t *data, Error *error) {
  json_object_set_new(data, "stall_meanings", stall_meanings());
  Output output;
  if (!output_open(&output, path, FILE_REPORT, error)) return false;
  FILE *stream = output.stream;
  fputs(head, stream);
  bool ok = put_part(stream, "style", "report.css", error);
  fputs("<main></main>\n<script id=\"data\" type=\"application/json\">", stream);
  json_dump_callback(data, put_escaped, stream, JSON_COMPACT);
  fputs("</script>\n", stream);
  static const char *const common[] = {"plotly.js", "labels.js", "figure.js", "slots.js", NULL};
  ok = ok && put_scripts(stream, common, error) && put_scripts(stream, scripts, error);
  fputs("</html>\n", stream);
  if (ok) return output_commit(&output, error);
  output_discard(&output);
  return false;
}
