/* A fit, for people to read. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "sw/calibrate/fit.h"

static const FitSource *source_of(const Fit *fit, const char *key) {
  for (size_t i = 0; i < arrlenu(fit->sources); i++)
    if (strcmp(fit->sources[i].key, key) == 0) return &fit->sources[i];
  return NULL;
}

static void print_figure(const Fit *fit, const Survey *survey, ProbeFigure figure, FILE *stream) {
  fprintf(stream, "%s: %.4g %s measured, %.4g modelled\n", figure_names[figure],
          survey->figures[figure], figure_units[figure], fit->model[figure]);
}

void fit_write(const Fit *fit, const Survey *survey, FILE *stream) {
  fputs("; Written by heddle calibrate, for ", stream);
  for (const char *c = survey->name; *c; c++) fputc(iscntrl((unsigned char)*c) ? ' ' : *c, stream);
  fprintf(stream,
          ".\n; Keys without a comment were not measured, and have %s's values.\n"
          "; Keys that are left out have the values in gtx480.ini, which explains them all.\n",
          fit->config.name);
  GpuConfig defaults = config_default();
  const char *previous = "";
  for (size_t i = 0; config_keys[i]; i++) {
    const char *key = config_keys[i];
    const FitSource *source = source_of(fit, key);
    char value[CONFIG_TEXT_BYTES], usual[CONFIG_TEXT_BYTES];
    config_format(&fit->config, i, value);
    config_format(&defaults, i, usual);
    if (!source && strcmp(value, usual) == 0 && strcmp(key, "gpu.version") != 0) continue;
    int dot = (int)strcspn(key, ".");
    if (strncmp(key, previous, (size_t)dot + 1) != 0) fprintf(stream, "\n[%.*s]\n", dot, key);
    previous = key;
    int width = fprintf(stream, "%s = %s", key + dot + 1, value);
    if (source) fprintf(stream, "%*s ; ", MAX(27 - width, 0), "");
    if (source && !source->origin)
      print_figure(fit, survey, source->figure, stream);
    else
      fprintf(stream, "%s\n", source ? source->origin : "");
  }
}

void fit_print_misses(const Fit *fit, const Survey *survey, FILE *stream) {
  bool is_far[FIGURE_COUNT];
  int near = 0;
  for (ProbeFigure i = 0; i < FIGURE_COUNT; i++) {
    is_far[i] = fabs(fit->model[i] - survey->figures[i]) > 0.1 * survey->figures[i];
    near += !is_far[i];
  }
  fprintf(stream, "The model is within 10%% on %d of %d figures%s\n", near, FIGURE_COUNT,
          near < FIGURE_COUNT ? ". The others:" : ".");
  for (ProbeFigure i = 0; i < FIGURE_COUNT; i++) {
    if (!is_far[i]) continue;
    fputs("  ", stream);
    print_figure(fit, survey, i, stream);
  }
}
