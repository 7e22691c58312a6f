#include "tb/cosim/wave/window.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/demangle.h"
#include "base/number.h"

static bool parse_span(const char *option, char *text, uint64_t most, Span *span, Error *error) {
  const char *first = strsep(&text, "-"), *last = text ? text : first;
  span->last = most;
  return parse_whole(option, first, 0, most, &span->first, error) &&
         (!*last || parse_whole(option, last, span->first, most, &span->last, error));
}

static bool parse_spans(const char *option, const char *text, uint64_t most, Span **spans,
                        Error *error) {
  if (!text) return true;
  char *copy = xstrdup(text);
  bool ok = true;
  for (char *rest = copy; ok && rest;)
    ok = parse_span(option, strsep(&rest, ","), most, arraddnptr(*spans, 1), error);
  free(copy);
  return ok;
}

bool window_parse(Window *window, const WaveOptions *options, unsigned sms, Error *error) {
  *window = (Window){0};
  const char *launches = options->kernels;
  if (launches && (isalpha((uint8_t)*launches) || *launches == '_')) {
    window->kernel = launches;
    launches = NULL;
  }
  return parse_spans("--wave-cycles", options->cycles, INT64_MAX, &window->cycles, error) &&
         parse_spans("--wave-kernels", launches, INT64_MAX, &window->launches, error) &&
         parse_spans("--wave-sms", options->sms, sms - 1, &window->sms, error);
}

void window_free(Window *window) {
  arrfree(window->cycles);
  arrfree(window->launches);
  arrfree(window->sms);
}

static bool spans_have(const Span *spans, uint64_t number) {
  for (size_t i = 0; i < arrlenu(spans); i++)
    if (number >= spans[i].first && number <= spans[i].last) return true;
  return !spans;
}

bool window_has_sm(const Window *window, unsigned sm) { return spans_have(window->sms, sm); }

bool window_has_kernel(const Window *window, const GpuMoment *moment) {
  if (!window->kernel) return spans_have(window->launches, moment->launch);
  char *name = demangle_name(moment->kernel);
  bool named = !strcmp(window->kernel, name) || !strcmp(window->kernel, moment->kernel);
  free(name);
  return named;
}

bool window_has_cycle(const Window *window, uint64_t cycle) {
  return spans_have(window->cycles, cycle);
}
