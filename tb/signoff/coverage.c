/* Line, toggle and functional coverage of the bench. */
#include <fnmatch.h>
#include <jansson.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/ini.h"
#include "base/output.h"
#include "tb/signoff/functional.h"
#include "tb/signoff/job.h"
#include "tb/signoff/points.h"

#define WAIVERS "tb/signoff/waivers.ini"

enum { CYCLES = 2000000 };

typedef struct {
  const Shim *shim;
  char *path; /* of Verilator's file */
  Points points;
  Functional functional;
  Error error;
} Coverage;

static void see(void *context, const SchedulerUnit *unit, const Step *step) {
  functional_see(&((Coverage *)context)->functional, unit, step);
}

static void merge_episode(void *context) {
  Coverage *coverage = context;
  coverage->shim->write_coverage(coverage->path);
  points_merge_file(&coverage->points, coverage->path, &coverage->error);
}

/* ---- Waivers ---- */

/* A bit that Yosys reduces to a constant is no logic at all, like the unused half of a matrix. */
static bool is_tied(const json_t *nets, const char *name) {
  json_t *net = json_object_get(nets, name);
  const char *index = net ? NULL : strrchr(name, '[');
  if (index) net = json_object_getn(nets, name, (size_t)(index - name));
  json_int_t position =
      index ? strtol(index + 1, NULL, 10) - json_integer_value(json_object_get(net, "offset")) : 0;
  return json_is_string(json_array_get(json_object_get(net, "bits"), (size_t)position));
}

/* Yosys's nets by name, less the scopes that it makes up for an `else if` between generate blocks.
 */
static json_t *nets_of(const json_t *netlist) {
  static const char made_up[] = "genblk1.";
  json_t *unit = json_object_get(json_object_get(netlist, "modules"), "unit");
  json_t *nets = json_object(), *net;
  const char *key;
  json_object_foreach(json_object_get(unit, "netnames"), key, net) {
    char *name = xstrdup(key);
    for (char *at; (at = strstr(name, made_up));)
      memmove(at, at + strlen(made_up), strlen(at) - strlen(made_up) + 1);
    json_object_set(nets, name, net);
    free(name);
  }
  return nets;
}

typedef struct {
  char *section, *pattern;
} Waiver;

static bool read_waiver(void *context, const IniEntry *entry, Error *error) {
  Waiver **waivers = context;
  arrput(*waivers, ((Waiver){xstrdup(entry->section), xstrdup(entry->key)}));
  return *entry->value || fail(error, "a waiver needs its reason");
}

/* A section is "line" or "toggle", and then the port to which it applies, if not both. */
static bool is_waived(const Waiver *waivers, const char *kind, const char *port, const char *name) {
  for (size_t i = 0; i < arrlenu(waivers); i++) {
    const char *section = waivers[i].section, *only = strchr(section, ' ');
    if (has_prefix(section, kind) && (!only || !strcmp(only + 1, port)) &&
        !fnmatch(waivers[i].pattern, name, FNM_EXTMATCH))
      return true;
  }
  return false;
}

/* ---- The report ---- */

static void report(const Job *job, const char *kind, const Point *points, const json_t *nets,
                   const Waiver *waivers, FILE *details) {
  unsigned covered = 0, waived = 0, missed = 0;
  for (size_t i = 0; i < shlenu(points); i++) {
    const char *name = points[i].key;
    if (points[i].value) {
      covered++;
    } else if (is_tied(nets, name)) {
      fprintf(details, "%s tied %s\n", kind, name);
    } else if (is_waived(waivers, kind, job->small.design.port.info->name, name)) {
      fprintf(details, "%s waived %s\n", kind, name);
      waived++;
    } else {
      fprintf(details, "%s missed %s\n", kind, name);
      missed++;
    }
  }
  printf("%s_covered %u\n%s_total %u\n%s_waived %u\n", kind, covered, kind, covered + missed, kind,
         waived);
}

static bool report_all(const Job *job, const Coverage *coverage, Error *error) {
  char *tied = job_path(job, "tied.json"), *path = job_path(job, "uncovered.txt");
  json_error_t problem;
  json_t *netlist = json_load_file(tied, 0, &problem);
  json_t *nets = nets_of(netlist);
  Waiver *waivers = NULL;
  Output details;
  bool ok = (netlist || fail(error, "%s: %s", tied, problem.text)) &&
            ini_read_file(WAIVERS, read_waiver, &waivers, error) &&
            output_open(&details, path, FILE_UNGUARDED, error);
  if (ok) {
    report(job, "line", coverage->points.lines, NULL, waivers, details.stream);
    report(job, "toggle", coverage->points.toggles, nets, waivers, details.stream);
    functional_report(&coverage->functional, &job->params);
    ok = output_commit(&details, error);
  }
  for (size_t i = 0; i < arrlenu(waivers); i++) {
    free(waivers[i].section);
    free(waivers[i].pattern);
  }
  arrfree(waivers);
  json_decref(nets);
  json_decref(netlist);
  free(tied);
  free(path);
  return ok;
}

bool signoff_coverage(const Job *job, Error *error) {
  Coverage coverage = {variant_load(&job->small.design, VARIANT_COVERAGE, error),
                       .path = job_path(job, "episode.dat")};
  /* Registers start at zero: leaving a random value would count as a toggle. */
  Bench bench = {.unit = {&job->small, .shim = coverage.shim},
                 .seed = 1,
                 .cycles = CYCLES,
                 .zeroed = true,
                 .watcher = {see, &coverage},
                 .episode_ends = merge_episode};
  bool ok = coverage.shim && job_bench(job, &bench, &(BenchTally){0}, error) &&
            (!coverage.error.message || fail(error, "%s", coverage.error.message)) &&
            job_yosys(job, "tied", 0, error) && report_all(job, &coverage, error);
  error_clear(&coverage.error);
  points_free(&coverage.points);
  free(coverage.path);
  return ok;
}
