#include "sw/viewer/survey.h"

#include <gtkwave/fstapi.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/wave/changes.h"

static void read_hierarchy(Survey *survey) {
  for (const struct fstHier *item; (item = fstReaderIterateHier(survey->reader));) {
    const char *scope = fstReaderGetCurrentFlatScope(survey->reader);
    if (item->htyp == FST_HT_SCOPE) {
      if (strcmp(scope, "heddle") == 0) arrput(survey->units, xstrdup(item->u.scope.name));
      fstReaderPushScope(survey->reader, item->u.scope.name, NULL);
    } else if (item->htyp == FST_HT_UPSCOPE) {
      fstReaderPopScope(survey->reader);
    } else if (item->htyp == FST_HT_VAR) {
      const char *name = item->u.var.name, *gap = strchrnul(name, ' ');
      WaveTrace trace = {xasprintf("%s.%.*s", scope, (int)(gap - name), name),
                         xstrdup(gap + (*gap == ' ')), item->u.var.handle,
                         item->u.var.typ == FST_VT_VCD_REG};
      arrput(survey->traces, trace);
    }
  }
}

/* A file from release 0.1 does not mark them, so there they are known by their names. */
static void guess_registers(Survey *survey) {
  for (size_t i = 0; i < arrlenu(survey->traces); i++)
    if (survey->traces[i].is_register) return;
  for (WaveTrace *trace = survey->traces; trace < survey->traces + arrlenu(survey->traces); trace++)
    trace->is_register = has_suffix(trace->name, "_q") || strstr(trace->name, "_q[");
}

static const WaveTrace *find(const Survey *survey, const char *unit, const char *name) {
  char *path = xasprintf("heddle.%s%s", unit, name);
  const WaveTrace *found = NULL;
  for (size_t i = 0; i < arrlenu(survey->traces) && !found; i++)
    if (strcmp(survey->traces[i].name, path) == 0) found = &survey->traces[i];
  free(path);
  return found;
}

static void note_if_high(void *first, uint64_t tick, fstHandle handle, const unsigned char *value) {
  (void)handle;
  if (strchr((const char *)value, '1')) *(uint64_t *)first = MIN(*(uint64_t *)first, tick);
}

/* The first tick at which the trace is not zero, or UINT64_MAX. */
static uint64_t first_high(const Survey *survey, const WaveTrace *trace) {
  uint64_t first = UINT64_MAX;
  if (!trace) return first;
  fstReaderClrFacProcessMaskAll(survey->reader);
  fstReaderSetFacProcessMask(survey->reader, trace->handle);
  fstReaderIterBlocks(survey->reader, note_if_high, &first, NULL);
  return first;
}

bool survey_open(Survey *survey, const char *path, Error *error) {
  *survey = (Survey){0};
  if (access(path, R_OK) != 0) return fail_on(error, "read", path);
  survey->reader = fstReaderOpen(path);
  if (!survey->reader) return fail(error, "%s is not an FST waveform", path);
  read_hierarchy(survey);
  guess_registers(survey);
  if (!survey->units) return fail(error, "%s holds no scheduler that Heddle recorded", path);
  survey->first_cycle = fstReaderGetStartTime(survey->reader) / WAVE_TICKS_PER_CYCLE;
  survey->last_cycle = (fstReaderGetEndTime(survey->reader) - 1) / WAVE_TICKS_PER_CYCLE;
  survey->mismatch_tick = first_high(survey, find(survey, "", "mismatch"));
  survey->has_mismatch = survey->mismatch_tick != UINT64_MAX;
  return true;
}

void survey_close(Survey *survey) {
  for (size_t i = 0; i < arrlenu(survey->traces); i++) {
    free(survey->traces[i].name);
    free(survey->traces[i].range);
  }
  arrfree(survey->traces);
  strings_free(survey->units);
  if (survey->reader) fstReaderClose(survey->reader);
}

const char *survey_suspect(const Survey *survey) {
  size_t count = arrlenu(survey->units);
  for (size_t i = 0; survey->has_mismatch && i < count; i++)
    if (first_high(survey, find(survey, survey->units[i], ".failed")) != UINT64_MAX)
      return survey->units[i];
  return survey->units[count > 1 && strcmp(survey->units[0], "dispatcher") == 0];
}

uint64_t survey_first_event(const Survey *survey, const char *unit) {
  if (survey->has_mismatch) return survey->mismatch_tick;
  const WaveTrace *issue = find(survey, unit, ".port.issue_o");
  uint64_t tick = first_high(survey, issue ? issue : find(survey, unit, ".port.valid_o"));
  return tick == UINT64_MAX ? fstReaderGetStartTime(survey->reader) : tick;
}

uint64_t survey_scene(const Survey *survey, const char *unit) {
  return first_high(survey, find(survey, unit, ".why.scene"));
}
