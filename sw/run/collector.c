#include "sw/run/collector.h"

#include <string.h>

#include "base/alloc.h"
#include "base/output.h"
#include "sw/run/lowered.h"

bool collector_check(const RunOptions *options, Error *error) {
  OutputRequest outputs[] = {{"--stats", options->stats, FILE_STATS},
                             {"--timeline", options->timeline, FILE_TIMELINE},
                             {"--profile", options->profile, FILE_PROFILE},
                             {"--wave", run_options_get(options, "wave"), FILE_WAVE}};
  return outputs_check(outputs, COUNT_OF(outputs), error);
}

bool collector_open(Collector *collector, const RunOptions *options, Error *error) {
  *collector = (Collector){.options = options};
  if (options->stats) collector->stats = stats_open(options, error);
  if (options->timeline) collector->timeline = timeline_open(options, error);
  return !error->message;
}

static FunctionProfile *entry_of(Collector *collector, const Record *record) {
  return profile_entry(&collector->profile, record->text, record->profile.hash);
}

void collector_add(Collector *collector, const Record *record) {
  summary_add(&collector->summary, record);
  if (collector->stats) stats_add(collector->stats, record);
  if (collector->timeline) timeline_add(collector->timeline, record);
  if (record->kind == RECORD_LOWERED) lowered_add(&collector->lowered, record);
  if (record->kind == RECORD_SHAPE)
    profile_add_shape(entry_of(collector, record), record->profile.shape);
  if (record->kind == RECORD_BRANCH)
    profile_add_branch(entry_of(collector, record), record->profile.branch);
}

static int by_name(const void *a, const void *b) {
  const FunctionProfile *x = a, *y = b;
  int order = strcmp(x->name, y->name);
  return order ? order : strcmp(x->hash, y->hash);
}

/* Sorted, so that it is the same whichever program came first. */
static bool write_profile(Profile *profile, const char *path, Error *error) {
  if (profile->functions)
    qsort(profile->functions, arrlenu(profile->functions), sizeof *profile->functions, by_name);
  return profile_write(profile, path, error);
}

bool collector_write(Collector *collector, char *const *command, Error *error) {
  const char *profile = collector->options->profile;
  bool ok = !collector->stats || stats_write(collector->stats, command, &collector->summary, error);
  ok &= !profile || write_profile(&collector->profile, profile, error);
  ok &= !collector->timeline || timeline_write(collector->timeline, error);
  return ok;
}

void collector_free(Collector *collector) {
  summary_free(&collector->summary);
  stats_free(collector->stats);
  timeline_free(collector->timeline);
  arrfree(collector->lowered);
  profile_free(&collector->profile);
}
