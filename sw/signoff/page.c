#include "sw/signoff/page.h"

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "sw/signoff/html.h"
#include "sw/signoff/items.h"
#include "sw/signoff/waivers.h"

enum { STYLE_LIMIT = 1 << 20 };

static bool is_set(const json_t *item, const char *key) {
  return json_is_true(json_object_get(item, key));
}

static double real_at(const json_t *item, const char *key) {
  return json_number_value(json_object_get(item, key));
}

static bool has_text(const json_t *item, const char *key, const char *text) {
  return !strcmp(text_at(item, key), text);
}

const char *page_verdict(const json_t *report) {
  if (*text_at(report, "fault")) return "FAILED: the design has a fault";
  if (!is_set(report, "passed")) return "no verdict: a step could not run";
  if (!is_set(report, "complete"))
    return "passed as far as it went: no fault was found, but not every step ran to its end";
  return is_set(report, "goals_met") ? "passed, with every goal met"
                                     : "passed: no fault was found, but a goal is not met";
}

static void put_badge(FILE *page, const char *word) {
  html(page, "<span class=\"badge %s\">%s</span>", word, word);
}

static void put_place(FILE *page, const json_t *item) {
  if (*text_at(item, "file"))
    fprintf(page, "<span class=place>"), html(page, "%s", basename(text_at(item, "file"))),
        fprintf(page, ":%u</span>", (unsigned)count_at(item, "line"));
}

/* ---- Findings in the source: the design's own, its waived ones, and the library's ---- */

static void put_note(FILE *page, const json_t *finding) {
  html(page, "<p class=\"note %s\">", is_waived(finding) ? "waived" : "open");
  const char *name = text_at(finding, "name");
  if (json_object_get(finding, "code"))
    html(page, "<b>%s</b> %s", text_at(finding, "code"), text_at(finding, "text"));
  else if (has_text(finding, "kind", "toggle"))
    html(page, "<b>toggle</b> <code>%s[%s]</code> never both rose and fell (%n bit%s)", name,
         text_at(finding, "bits"), count_at(finding, "points"),
         count_at(finding, "points") > 1 ? "s" : "");
  else if (has_text(finding, "kind", "line"))
    html(page, "<b>line</b> this <code>%s</code> never ran", name);
  else
    html(page, "<b>%s</b> never reached: %s", text_at(finding, "kind"), name);
  if (is_waived(finding)) html(page, "<br>Waived: %s", text_at(finding, "waived"));
  html(page, "</p>\n");
}

static void put_findings(FILE *page, const json_t *step, const char *key) {
  enum { OPEN, WAIVED, LIBRARY, GROUPS };
  static const char *const titles[] = {"Open", "Waived",
                                       "In Heddle's library, which is signed off apart"};
  for (int group = OPEN; group < GROUPS; group++) {
    json_t *findings = json_array();
    FOR_EACH_ITEM(finding, step, key) {
      if (group == (is_librarys(finding) ? LIBRARY : is_waived(finding) ? WAIVED : OPEN))
        json_array_append(findings, finding);
    }
    size_t count = json_array_size(findings);
    if (count)
      html(page, "<details %s><summary>%s (%n)</summary>\n", group == LIBRARY ? "" : "open",
           titles[group], count);
    for (size_t i = 0; i < count; i++)
      if (!*text_at(json_array_get(findings, i), "file"))
        put_note(page, json_array_get(findings, i));
    html_in_source(page, findings, put_note);
    if (count) html(page, "</details>\n");
    json_decref(findings);
  }
}

/* ---- The steps ---- */

static void put_lint(FILE *page, const json_t *step) {
  html(page, "<p>Verilator with every warning on. The goal is none.</p>\n");
  put_findings(page, step, "warnings");
}

static void put_runs(FILE *page, const json_t *step, const char *key, const char *heading,
                     const char *name) {
  html(page, "<table><tr><th>%s<th>Result<th class=number>Cycles<th class=number>Decisions\n",
       heading);
  FOR_EACH_ITEM(run, step, key) {
    html(page, "<tr><td>%s<td>", text_at(run, name));
    put_badge(page, text_at(run, "status"));
    if (has_result(run, RESULT_SHORT))
      html(page, "<details><summary>%s</summary><pre>%s</pre></details>", text_at(run, "summary"),
           text_at(run, "message"));
    html(page, "<td class=number>%n<td class=number>%n\n", count_at(run, "cycles"),
         count_at(run, "decisions"));
  }
  html(page, "</table>\n");
}

static void put_random(FILE *page, const json_t *step) {
  html(page,
       "<p>In every cycle the outputs are compared with the reference's, and the port's rules "
       "and the design's assertions are checked.</p>\n");
  put_runs(page, step, "benches", "Directed and random benches at", "size");
  put_runs(page, step, "programs", "Program", "name");
}

static void put_tally(FILE *page, const char *kind, const char *owner, const json_t *tally) {
  uint64_t covered = count_at(tally, "covered"), missed = count_at(tally, "missed");
  if (!covered && !missed && !count_at(tally, "waived")) return;
  html(page, "<tr><td>%s<td>%s<td class=number>%f%%<td class=number>", kind, owner,
       real_at(tally, "percent"));
  if (count_at(tally, "goal")) html(page, "%n%%", count_at(tally, "goal"));
  html(page, "<td class=number>%n<td class=number>%n<td class=number>%n\n", covered, missed,
       count_at(tally, "waived"));
}

static void put_coverage(FILE *page, const json_t *step) {
  if (!json_object_get(step, "holes")) return;
  html(page,
       "<p>Over %n cycles of the benches, at the GPU's size. A bit counts once, however many "
       "names it has, and not at all if it is constant.</p>\n"
       "<table><tr><th>Kind<th>Of<th class=number>Coverage<th class=number>Goal"
       "<th class=number>Covered<th class=number>Missed<th class=number>Waived\n",
       count_at(step, "cycles"));
  for (int library = 0; library < 2; library++)
    for (WaiverKind kind = WAIVE_LINE; kind <= WAIVE_COVER; kind++)
      put_tally(page, waiver_kind_names[kind],
                library                    ? "Heddle's library"
                : kind == WAIVE_FUNCTIONAL ? "the port"
                                           : "the design",
                json_object_get(library ? json_object_get(step, "library") : step,
                                waiver_kind_names[kind]));
  html(page, "</table>\n");
  if (json_object_get(step, "covers"))
    html(page, "<table><tr><th>Cover<th>Place<th class=number>Hits\n");
  FOR_EACH_ITEM(cover, step, "covers") {
    html(page, "<tr><td><code>%s</code><td>", text_at(cover, "name"));
    put_place(page, cover);
    html(page, "<td class=number>%n\n", count_at(cover, "hits"));
  }
  if (json_object_get(step, "covers")) html(page, "</table>\n");
  put_findings(page, step, "holes");
}

static void put_proof(FILE *page, const json_t *property) {
  put_badge(page, text_at(property, "verdict"));
  if (has_text(property, "verdict", "bounded"))
    html(page, " to depth %n", count_at(property, "depth"));
  if (*text_at(property, "method"))
    html(page, " <span class=place>%s</span>", text_at(property, "method"));
  if (*text_at(property, "replay"))
    html(page, "<br><code>heddle verify --replay %s</code>", text_at(property, "replay"));
}

static void put_properties(FILE *page, const json_t *step, bool library) {
  bool any = false;
  FOR_EACH_ITEM(property, step, "properties") {
    if (is_librarys(property) != library) continue;
    if (!any && library)
      html(page, "<details><summary>The contracts of Heddle's library</summary>");
    if (!any) html(page, "<table><tr><th>Property<th>Kind<th>Verdict\n");
    any = true;
    html(page, "<tr><td><code>%s</code> ", text_at(property, "name"));
    put_place(page, property);
    html(page, "<td>%s<td>", text_at(property, "kind"));
    put_proof(page, property);
    const json_t *tiny = json_object_get(property, "tiny");
    if (tiny) html(page, "<br>At %s: ", text_at(tiny, "size")), put_proof(page, tiny);
  }
  if (any) fputs(library ? "</table></details>\n" : "</table>\n", page);
}

static void put_proofs(FILE *page, const json_t *step) {
  html(page,
       "<p>At the GPU's size, from any power-on state, for all inputs that keep the port's "
       "promises. <i>Bounded</i> means that no run of up to that many cycles breaks it.</p>\n");
  put_properties(page, step, false);
  put_properties(page, step, true);
}

static void put_mutants(FILE *page, const json_t *step) {
  static const struct {
    const char *fate, *title, *state;
  } groups[] = {{"survived", "Survivors: no bench notices these changes", "open"},
                {"equivalent_when_small", "Proved equivalent only at a tiny size", "open"},
                {"undecided", "Undecided, for lack of time", ""},
                {"equivalent", "Proved equivalent", ""},
                {"killed", "Killed", ""}};
  if (!count_at(step, "total")) return;
  html(page,
       "<p>%n of the %n possible changes to the source, drawn by the seed. The goal is to kill "
       "%n%% of those that are neither equivalent nor explained.</p>\n",
       count_at(step, "total"), count_at(step, "possible"), count_at(step, "goal"));
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    if (!count_at(step, groups[i].fate)) continue;
    html(page, "<details %s><summary>%s (%n)</summary>\n", groups[i].state, groups[i].title,
         count_at(step, groups[i].fate));
    FOR_EACH_ITEM(mutant, step, "list") {
      if (!has_text(mutant, "fate", groups[i].fate)) continue;
      html(page, "<div class=source><h4>");
      put_place(page, mutant);
      html(page, " %s%s%s</h4>", text_at(mutant, "change"), *text_at(mutant, "how") ? "; " : "",
           text_at(mutant, "how"));
      html_diff(page, text_at(mutant, "diff"));
      if (is_waived(mutant))
        html(page, "<p class=\"note waived\">Explained: %s</p>", text_at(mutant, "waived"));
      html(page, "</div>\n");
    }
    html(page, "</details>\n");
  }
}

static void put_gates(FILE *page, const json_t *step) {
  (void)step;
  html(page,
       "<p>Yosys and ABC synthesize the design into AND gates and flip-flops, whose outputs "
       "must equal the RTL's in every cycle of a bench.</p>\n");
}

/* ---- The whole ---- */

#define SECTION(ID, key, title) {title, put_##key},
static const struct {
  const char *title;
  void (*put)(FILE *page, const json_t *step);
} sections[] = {SIGNOFF_STEPS(SECTION)};

static void put_overview(FILE *page, const json_t *report) {
  const json_t *design = json_object_get(report, "design"),
               *waivers = json_object_get(report, "waivers");
  html(page, "<h1>Sign-off of %s</h1>\n<p>At the size of %s: %s. ", text_at(design, "name"),
       text_at(design, "gpu"), text_at(design, "size"));
  if (*text_at(design, "reference"))
    html(page, "Its reference is <code>%s</code>.</p>\n", basename(text_at(design, "reference")));
  else
    html(page, "It has no reference, so only the port's rules and its assertions judge it.</p>\n");
  html(page, "<section class=\"verdict %s\"><h2>%s</h2>\n",
       !is_set(report, "passed")     ? "failed"
       : is_set(report, "goals_met") ? "passed"
                                     : "short",
       page_verdict(report));
  const char *message =
      *text_at(report, "fault") ? text_at(report, "fault") : text_at(report, "error");
  if (*message) html(page, "<pre>%s</pre>\n", message);
  html(page, "<table>\n");
  for (StepId id = 0; id < STEPS; id++) {
    const json_t *step = json_object_get(report, step_keys[id]);
    html(page, "<tr><td><a href=#%s>%s</a><td>", step_keys[id], sections[id].title);
    put_badge(page, text_at(step, "status"));
    html(page, "<td>%s\n", text_at(step, "summary"));
  }
  html(page, "</table>\n");
  FOR_EACH_ITEM(title, report, "no_time_for")
  html(page, "<p class=\"note open\"><b>no time for</b> %s</p>\n", json_string_value(title));
  FOR_EACH_ITEM(stale, waivers, "stale")
  html(page, "<p class=\"note open\"><b>stale waiver</b> <code>%s</code>, on line %n of %s</p>\n",
       text_at(stale, "name"), count_at(stale, "line"), basename(text_at(waivers, "file")));
  html(page, "</section>\n");
}

static void put_names(FILE *page, const char *heading, const json_t *design, const char *key,
                      bool whole) {
  if (!json_object_get(design, key)) return;
  html(page, "<tr><td>%s<td>", heading);
  FOR_EACH_ITEM(name, design, key)
  html(page, "<code>%s</code> ",
       whole ? json_string_value(name) : basename(json_string_value(name)));
}

static void put_record(FILE *page, const json_t *report) {
  const json_t *design = json_object_get(report, "design");
  html(page, "<section><h2>What was signed off</h2><table>\n");
  put_names(page, "Files", design, "files", !is_set(design, "built_in"));
  put_names(page, "From Heddle's library", design, "library_files", false);
  put_names(page, "Parameters", design, "parameters", true);
  html(page,
       "<tr><td>Digest of these<td><code>%s</code>\n<tr><td>To repeat<td><code>%s</code>\n"
       "<tr><td>Run<td>Heddle %s, in %n s, with %n s of processor time\n</table></section>\n",
       text_at(design, "digest"), text_at(report, "command"), text_at(report, "heddle"),
       count_at(report, "seconds"), count_at(report, "processor_seconds"));
}

bool page_write(const char *path, const json_t *report, Error *error) {
  char *style_path = install_path("share/heddle/signoff/page.css");
  char *style = file_read(style_path, STYLE_LIMIT, NULL, error);
  free(style_path);
  Output output;
  if (!style || !output_open(&output, path, FILE_SIGNOFF_PAGE, error)) return free(style), false;
  FILE *page = output.stream;
  html(page,
       "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
       "<title>Heddle sign-off: %s</title>\n",
       text_at(json_object_get(report, "design"), "name"));
  fprintf(page, "<style>\n%s</style>\n<main>\n", style);
  free(style);
  put_overview(page, report);
  for (StepId id = 0; id < STEPS; id++) {
    const json_t *step = json_object_get(report, step_keys[id]);
    if (has_result(step, RESULT_SKIPPED)) continue;
    html(page, "<section id=%s><h2>%s ", step_keys[id], sections[id].title);
    put_badge(page, text_at(step, "status"));
    html(page, "</h2>\n<p class=summary>%s</p>\n", text_at(step, "summary"));
    sections[id].put(page, step);
    html(page, "</section>\n");
  }
  put_record(page, report);
  html(page, "</main>\n</html>\n");
  return output_commit(&output, error);
}
