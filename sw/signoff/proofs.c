/* Proofs of the port's rules and the design's assertions: at the GPU's size, and then at a tiny
 * one, where a bounded search goes deep enough to find faults. */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "sw/signoff/step.h"
#include "tb/formal/prove.h"
#include "tb/stimulus/sizes.h"

enum { SECONDS_AT_SIZE = 6, SECONDS_TINY = 2 }; /* of the processor, for each minute */
enum { LEAST_EFFORT = 10 }; /* minutes; the proofs end when they are done, and by the deadline */
enum { SEARCH_SECONDS = 4, LEAST_SEARCH_EFFORT = 3 }; /* likewise, of what induction leaves open */
enum { SMS_A_SHARE = 25 };  /* a dispatcher's lemmas are proved for each SM */
enum { RANGES_SHARES = 5 }; /* and there are so many times as many with the library's ranges */
#define PROOFS_SHARE 0.4

static void add_property(const Signoff *signoff, json_t *run, const Property *property) {
  json_t *item = add_item(run, "properties");
  set_text(item, "name", "%s", property->name);
  set_text(item, "kind", "%s", property_kind_name(property->kind));
  set_text(item, "verdict", "%s", verdict_name(property->verdict));
  if (property->depth) set_count(item, "depth", property->depth);
  if (property->method) set_text(item, "method", "%s", property->method);
  if (property->replay) set_text(item, "replay", "%s", property->replay);
  const char *colon = property->place ? strrchr(property->place, ':') : NULL;
  if (!colon) return;
  char *file = xstrndup(property->place, (size_t)(colon - property->place));
  set_place(signoff, item, file, (unsigned)strtoul(colon + 1, NULL, 10));
  free(file);
}

static bool report_failure(const Signoff *signoff, const json_t *run, const Property *property,
                           Error *error) {
  fail_with(error, STATUS_MISMATCH, "%s breaks the %s %s", dut_name(&signoff->dut),
            property_kind_name(property->kind), property->name);
  if (property->place) error_append(error, " (%s)", basename(property->place));
  error_append(error, " in a run of %u cycles, at %s", property->depth, text_at(run, "size"));
  return property->replay &&
         error_append(error, "\n  replay: heddle verify --replay %s", property->replay);
}

static bool prove_at(const Signoff *signoff, const Dut *dut, uint64_t seconds, const char *name,
                     json_t *run, Error *error) {
  char *folder = xasprintf("%s/%s", signoff->request->folder, name);
  ProofOptions options = {
      .folder = folder,
      .seconds = (double)MAX(job_effort(signoff, seconds), seconds * LEAST_EFFORT),
      .search_seconds =
          (double)MAX(job_effort(signoff, SEARCH_SECONDS), SEARCH_SECONDS * LEAST_SEARCH_EFFORT),
      .deadline = job_deadline(signoff, PROOFS_SHARE)};
  Proofs proofs;
  bool ran = prove_design(&proofs, dut, &options, error), ok = ran;
  size_t count = arrlenu(proofs.properties), settled = 0;
  for (const Property *property = proofs.properties; ran && property < proofs.properties + count;
       property++) {
    add_property(signoff, run, property);
    settled += property->verdict > VERDICT_BOUNDED;
    if (ok && property->verdict == VERDICT_FAILED)
      ok = report_failure(signoff, run, property, error);
  }
  if (settled < count && wall_seconds() >= options.deadline) set_result(run, RESULT_UNFINISHED);
  set_text(run, "summary", "%zu of %zu properties are settled", settled, count);
  proofs_release(&proofs);
  free(folder);
  return ok;
}

static bool has_ranges(const Design *design) {
  for (size_t i = 0; i < arrlenu(design->sources); i++)
    if (has_suffix(design->sources[i], "/dispatch_ranges.v")) return true;
  return false;
}

static bool prove_at_size(const Signoff *signoff, json_t *run, Error *error) {
  const PortParams *params = &signoff->dut.design.port.params;
  uint64_t shares = params->kind == PORT_BLOCK ? MAX(params->block.sms / SMS_A_SHARE, 1) : 1;
  if (has_ranges(&signoff->dut.design)) shares *= RANGES_SHARES;
  return prove_at(signoff, &signoff->dut, shares * SECONDS_AT_SIZE, "proofs", run, error);
}

/* A design need not build at that size. */
static bool prove_tiny(const Signoff *signoff, json_t *run, Error *error) {
  Dut dut;
  bool ok = !job_open_tiny(signoff, &dut, error) ||
            prove_at(signoff, &dut, SECONDS_TINY, "proofs-tiny", run, error) ||
            error->status != STATUS_MISMATCH;
  dut_free(&dut);
  return ok;
}

static void add_run(Signoff *signoff, const Job *job, const PortParams *params) {
  json_t *run = add_item(json_object_get(signoff->report, step_keys[STEP_PROOFS]), "runs");
  char *size = size_text(params);
  set_text(run, "size", "%s", size);
  job_add(signoff, job, run, "proofs at %s", size);
  free(size);
}

static bool is_open(const json_t *property) {
  const char *verdict = text_at(property, "verdict");
  return !strcmp(verdict, verdict_name(VERDICT_BOUNDED)) ||
         !strcmp(verdict, verdict_name(VERDICT_UNKNOWN));
}

static void try_tiny(Signoff *signoff, json_t *run) {
  static const Job job = {STEP_PROOFS, RANK_MEASURES, .work = prove_tiny};
  bool any_open = false;
  FOR_EACH_ITEM(property, run, "properties") any_open |= is_open(property);
  PortParams params = tiny_params(signoff);
  if (any_open) add_run(signoff, &job, &params);
}

void proofs_start(Signoff *signoff, json_t *step) {
  static const Job job = {STEP_PROOFS, RANK_FAULTS, .work = prove_at_size, .then = try_tiny};
  (void)step;
  add_run(signoff, &job, &signoff->dut.design.port.params);
}

/* Each property is listed once, by its verdict at the GPU's size. One that is open there carries
 * its verdict at the tiny size. */
static void merge_runs(json_t *step) {
  json_t *runs = list_at(step, "runs"), *first = json_array_get(runs, 0),
         *tiny = json_array_get(runs, 1);
  json_object_set(step, "properties", list_at(first, "properties"));
  FOR_EACH_ITEM(property, step, "properties") {
    FOR_EACH_ITEM(twin, tiny, "properties") {
      if (!is_open(property) || strcmp(text_at(twin, "name"), text_at(property, "name")) != 0)
        continue;
      json_object_set(twin, "size", json_object_get(tiny, "size"));
      json_object_set(property, "tiny", twin);
    }
  }
  FOR_EACH_ITEM(run, step, "runs") json_object_del(run, "properties");
}

static uint64_t count_verdict(json_t *step, Verdict verdict) {
  uint64_t count = 0;
  FOR_EACH_ITEM(property, step, "properties") {
    bool is_cover = !strcmp(text_at(property, "kind"), property_kind_name(PROPERTY_COVER));
    count += is_cover == (verdict >= VERDICT_REACHED) &&
             !strcmp(text_at(property, "verdict"), verdict_name(verdict));
  }
  set_count(step, verdict_name(verdict), count);
  return count;
}

/* The goal is that every rule of the port and every assertion of the design's owner is proved. */
bool proofs_conclude(Signoff *signoff, json_t *step) {
  (void)signoff;
  merge_runs(step);
  if (!json_array_size(list_at(step, "properties"))) return false;
  uint64_t proved = count_verdict(step, VERDICT_PROVED),
           bounded = count_verdict(step, VERDICT_BOUNDED);
  uint64_t unknown = count_verdict(step, VERDICT_UNKNOWN),
           failed = count_verdict(step, VERDICT_FAILED);
  uint64_t unreachable = count_verdict(step, VERDICT_UNREACHABLE);
  count_verdict(step, VERDICT_REACHED);
  set_text(step, "summary",
           "%" PRIu64 " proved, %" PRIu64 " bounded, %" PRIu64 " unknown, %" PRIu64 " failed",
           proved, bounded, unknown, failed);
  if (unreachable)
    set_text(step, "summary", "%s; %" PRIu64 " covers are unreachable", text_at(step, "summary"),
             unreachable);
  bool met = true;
  FOR_EACH_ITEM(property, step, "properties") {
    met &= !is_open(property) || is_librarys(property) ||
           !strcmp(text_at(property, "kind"), property_kind_name(PROPERTY_COVER));
  }
  return met;
}
