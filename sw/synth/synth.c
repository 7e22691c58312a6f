#include "sw/synth/synth.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "base/paths.h"
#include "base/shell_word.h"
#include "sw/synth/asic_figures.h"
#include "sw/synth/figures.h"
#include "sw/synth/result.h"

typedef struct {
  const SynthRequest *request;
  Flow flow;
  json_t *result;
} Job;

/* Verilog's numbers and strings are JSON's, as far as the parameters use them. */
static json_t *parameter_value(const char *text) {
  json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
  return value ? value : json_text(text);
}

static json_t *describe(const Design *design, SynthTarget target) {
  json_t *parameters = json_object();
  for (size_t i = 0; i < arrlenu(design->parameters); i++) {
    const char *name = design->parameters[i], *equals = strchr(name, '=');
    json_object_setn_new(parameters, name, (size_t)(equals - name), parameter_value(equals + 1));
  }
  json_t *result = json_pack("{ss si ss ss so}", "format", "heddle-synth", "version",
                             SYNTH_FORMAT_VERSION, "target", synth_target_names[target], "port",
                             design->port.info->name, "parameters", parameters);
  if (design->built_in)
    json_object_set_new(result, "policy", json_string(port_policy_name(&design->port.params)));
  else
    json_object_set_new(result, "rtl", json_text(design->file));
  return result;
}

static void add_product(json_t *result, const char *key, const char *folder, const char *name) {
  char *path = xasprintf("%s/%s", folder, name);
  if (file_exists(path)) json_object_set_new(result, key, json_text(path));
  free(path);
}

/* ---- The cache ---- */

static bool store_figures(const Flow *flow, const char *folder, Error *error) {
  json_t *figures = json_object();
  char *path = xasprintf("%s/figures.json", folder);
  bool ok = figures_read(flow, folder, figures, error) &&
            json_write_file(path, FILE_UNGUARDED, figures, 0, error);
  json_decref(figures);
  free(path);
  return ok;
}

/* Reports that lack a figure are not kept. */
static bool build(void *context, const char *folder, Error *error) {
  Job *job = context;
  Flow *flow = &job->flow;
  const Design *design = flow->design;
  const char *name = design->built_in ? port_policy_name(&design->port.params) : design->file;
  char *const *files = job->request->cells.files;
  const char *target = arrlenu(files) ? files[0] : synth_target_names[flow->target];
  fprintf(stderr, "heddle: %s %s for %s\n", flow->is_layout ? "laying out" : "synthesizing", name,
          target);
  return (flow_run(flow, folder, error) &&
          (flow->is_layout || store_figures(flow, folder, error))) ||
         fail(error, "cannot synthesize %s for %s: %s", name, target, error->message);
}

static bool make_key(void *job, Digest *key, Error *error) {
  return flow_digest(&((Job *)job)->flow, key, error);
}

static char *get_folder(Job *job, bool is_layout, Error *error) {
  job->flow.is_layout = is_layout;
  char *folder = cache_get_checked(is_layout ? "layout" : "synth", make_key, build, job, error);
  result_put_text(job->result, "yosys", job->flow.yosys_version);
  return folder;
}

static bool add_figures(Job *job, Error *error) {
  char *folder = get_folder(job, false, error);
  if (!folder) return false;
  char *path = xasprintf("%s/figures.json", folder);
  bool ok = !json_object_update_new(job->result, json_load_file(path, 0, NULL)) ||
            fail(error, "%s is damaged; remove its folder", path);
  add_product(job->result, "netlist", folder, "netlist.v");
  add_product(job->result, "timing_report", folder, "timing.txt");
  add_product(job->result, "bitstream", folder, "bitstream.bin");
  free(path);
  free(folder);
  return ok;
}

/* ---- Standard cells ---- */

static bool read_layout(const Job *job, const char *folder, const char *name, Layout *layout,
                        Error *error) {
  char *path = xasprintf("%s/%s", folder, name);
  bool ok = layout_read(layout, path, job->flow.library, error);
  free(path);
  return ok;
}

static void put_program(json_t *power, const char *const *command) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (; *command; command++) {
    char *word = shell_word(*command);
    fprintf(stream, "%s%s", word, command[1] ? " " : "");
    free(word);
  }
  fclose(stream);
  result_put_text(power, "program", text);
  free(text);
}

static bool add_power(Job *job, const char *folder, const Layout *layout, const Workload *workload,
                      Error *error) {
  Layout parts;
  Power power = {0};
  bool ok = read_layout(job, folder, "parts.blif", &parts, error) &&
            power_measure(&power, layout, &parts, workload, error);
  if (ok) put_power_figures(job->result, &power, job->request->config, job->flow.design->top);
  if (ok) put_program(json_object_get(job->result, "power"), job->request->activity.command);
  power_free(&power);
  layout_free(&parts);
  return ok;
}

static bool store_timing(void *timing, const char *folder, Error *error) {
  return figures_write_timing(timing, folder, error);
}

/* The cache has the netlist, and the wires are estimated anew. */
static bool add_timing_report(json_t *object, const Timing *timing, Error *error) {
  Digest key = {0};
  char *text = timing_describe(timing);
  digest_text(&key, text);
  char *folder = cache_get("timing", key, store_timing, (void *)timing, error);
  if (folder) add_product(object, "timing_report", folder, "timing.txt");
  free(folder);
  free(text);
  return !error->message;
}

static bool add_layout(Job *job, const Workload *workload, Error *error) {
  char *folder = get_folder(job, true, error);
  Layout layout = {0};
  bool ok = folder && read_layout(job, folder, "gated.blif", &layout, error);
  if (ok) {
    put_layout_figures(job->result, &layout);
    add_product(json_object_get(job->result, "layout"), "netlist", folder, "gated.blif");
    ok = add_timing_report(json_object_get(job->result, "layout"), &layout.timing, error);
  }
  ok = ok && (!workload->cycles || add_power(job, folder, &layout, workload, error));
  if (ok) put_process_figures(job->result, job->flow.library, job->request->config);
  layout_free(&layout);
  free(folder);
  return ok;
}

/* A second process fills the cache with the layout meanwhile. If it fails, this one finds
 * out why. */
static bool add_both(Job *job, const Workload *workload, Error *error) {
  fflush(NULL);
  pid_t helper = fork();
  if (!helper) _exit(!get_folder(job, true, error));
  bool ok = add_figures(job, error);
  if (helper > 0) waitpid(helper, NULL, 0);
  return ok && add_layout(job, workload, error);
}

static void put_libraries(json_t *result, const CellFiles *cells, const char *merged) {
  json_t *files = json_array(), *patterns = json_array();
  for (size_t i = 0; i < MAX(arrlenu(cells->files), 1); i++) {
    char *path = absolute_path(arrlenu(cells->files) ? cells->files[i] : default_liberty);
    json_array_append_new(files, json_text(path));
    free(path);
  }
  for (size_t i = 0; i < arrlenu(cells->dont_use); i++)
    json_array_append_new(patterns, json_text(cells->dont_use[i]));
  json_object_set(result, "liberty", json_array_get(files, 0));
  json_object_set_new(result, "liberty_files", files);
  json_object_set_new(result, "dont_use", patterns);
  result_put_text(result, "merged_liberty", merged);
}

static bool record_activity(const Job *job, Workload *workload, Error *error) {
  const ActivityRun *activity = &job->request->activity;
  if (!activity->command || workload_record(workload, job->flow.design, activity, error))
    return true;
  if (activity->is_optional && error->status != STATUS_MISMATCH) error_clear(error);
  return !error->message;
}

/* The program runs first, since a mistake in its name should not wait for the mapping. */
static bool run_asic(Job *job, Error *error) {
  const SynthRequest *request = job->request;
  CellLibrary library = {0};
  Workload workload = {0};
  char *liberty = cells_merge(&request->cells, error);
  job->flow.liberty = liberty;
  job->flow.library = &library;
  if (liberty) put_libraries(job->result, &request->cells, liberty);
  bool ok = liberty &&
            (library_read(&library, liberty, error) ||
             fail(error, "%s: %s", json_text_at(job->result, "liberty"), error->message)) &&
            record_activity(job, &workload, error) &&
            (request->scope == SYNTH_CELLS_ONLY ? add_figures(job, error)
             : request->scope == SYNTH_BOTH     ? add_both(job, &workload, error)
                                                : add_layout(job, &workload, error));
  workload_free(&workload);
  library_free(&library);
  free(liberty);
  return ok;
}

static bool open_design(Design *design, const SynthRequest *request, Error *error) {
  PortParams params[PORT_KINDS] = {
      port_params(request->config, PORT_WARP),
      port_params(request->config, PORT_BLOCK),
  };
  return request->rtl_file ? design_from_file(design, request->rtl_file, params, error)
                           : design_built_in(design, &params[request->port], error);
}

json_t *synth_run(const SynthRequest *request, Error *error) {
  Design design;
  Job job = {request, .flow = {&design, request->target, .has_no_gates = request->has_no_gates,
                               .has_no_rams = request->has_no_rams}};
  if (open_design(&design, request, error)) {
    job.result = describe(&design, request->target);
    if (!(request->target == SYNTH_ASIC ? run_asic : add_figures)(&job, error)) {
      json_decref(job.result);
      job.result = NULL;
    }
  }
  design_free(&design);
  free(job.flow.rtlil);
  return job.result;
}
