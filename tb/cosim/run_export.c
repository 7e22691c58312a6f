#include "tb/cosim/run_export.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/replay/traffic.h"
#include "tb/cosim/replay/vectors.h"
#include "tb/cosim/verilator/variant.h"

struct RunExport {
  Dut dut;
  UnitSetup setup;
  Vectors vectors;
  bool has_vectors;
  char *who, *scratch, *feed;
  uint64_t limit;
};

/* cosim_prepare has checked the files and --record. */
static bool open_dut(Dut *dut, const CosimOptions *options, const GpuConfig *config, Error *error) {
  PortParams params[PORT_KINDS] = {port_params(config, PORT_WARP), port_params(config, PORT_BLOCK)};
  bool named[PORT_KINDS] = {options->warp_policy_named, options->block_policy_named};
  PortKind kind =
      options->record && !strcmp(options->record, "dispatcher") ? PORT_BLOCK : PORT_WARP;
  for (size_t i = 0; i < COSIM_MAX_RTL_FILES && options->rtl_files[i]; i++) {
    if (!dut_from_file(dut, options->rtl_files[i], params, named, error)) return false;
    if (dut->design.port.params.kind == kind || (!options->record && !options->rtl_files[1]))
      return true;
    dut_free(dut);
  }
  return dut_built_in(dut, &params[kind], error);
}

static bool begin(RunExport *export, const char *folder, uint64_t cycles,
                  const CosimOptions *options, Error *error) {
  const Design *design = &export->dut.design;
  bool is_warp = design->port.params.kind == PORT_WARP;
  unsigned sm = is_warp && options->record ? (unsigned)strtoul(options->record + 2, NULL, 10) : 0;
  bool is_every_sm = is_warp && !options->record;
  export->who = is_every_sm ? xstrdup("the SMs' warp schedulers")
                : is_warp   ? xasprintf("SM %u's warp scheduler", sm)
                            : xstrdup("the block dispatcher");
  export->setup = (UnitSetup){&export->dut,
                              variant_load(design, VARIANT_FAST, error),
                              .no_reference = options->engine == COSIM_RTL,
                              .no_contracts = true,
                              .silent = true,
                              .seed = sm + 1};
  if (!export->setup.shim || !(export->scratch = make_scratch_folder(error))) return false;
  export->limit = cycles;
  export->feed = traffic_request(design->port.params.kind, is_every_sm ? TRAFFIC_EVERY_SM : sm,
                                 cycles + 1, export->scratch);
  export->has_vectors = vectors_open(&export->vectors, design, folder, error);
  return export->has_vectors;
}

RunExport *run_export_begin(const char *folder, uint64_t cycles, const CosimOptions *options,
                            const GpuConfig *config, Error *error) {
  RunExport *export = xcalloc(1, sizeof *export);
  if (open_dut(&export->dut, options, config, error) &&
      begin(export, folder, cycles, options, error))
    return export;
  run_export_free(export);
  return NULL;
}

const char *run_export_feed(const RunExport *export) { return export->feed; }

typedef struct {
  RunExport *export;
  char **episodes; /* the names of their files, the first last */
  FILE *file;
  TrafficStep last;
  uint64_t steps, decisions;
  bool is_cut;
} Player;

static int later_first(const void *a, const void *b) {
  return strverscmp(*(char *const *)b, *(char *const *)a);
}

static bool next_episode(Player *player) {
  if (player->file) fclose(player->file);
  player->file = NULL;
  if (!arrlenu(player->episodes)) return false;
  char *name = arrpop(player->episodes);
  char *path = xasprintf("%s/%s" TRAFFIC_SUFFIX, player->export->scratch, name);
  player->file = fopen(path, "rbe");
  player->last = (TrafficStep){0};
  free(name);
  free(path);
  return player->file;
}

static bool next_step(void *context, const SchedulerUnit *unit, Step *step) {
  (void)unit;
  Player *player = context;
  step->reset = !player->file || !traffic_next(player->file, &player->last);
  if (step->reset && !next_episode(player)) return false;
  player->is_cut = player->steps == player->export->limit;
  step->cycle = ++player->steps;
  step->in = player->last.in;
  return !player->is_cut;
}

static void see(void *context, const SchedulerUnit *unit, const Step *step) {
  Player *player = context;
  player->decisions += unit_decisions(unit) + unit_failed(unit);
  vectors_watcher(&player->export->vectors).see(&player->export->vectors, unit, step);
}

bool run_export_write(RunExport *export, Error *error) {
  Player player = {export, .episodes = list_folder(export->scratch, TRAFFIC_SUFFIX)};
  if (player.episodes)
    qsort(player.episodes, arrlenu(player.episodes), sizeof *player.episodes, later_first);
  next_episode(&player);
  SchedulerUnit unit;
  Step step;
  unit_start(&unit, &export->setup);
  drive(&unit, (Source){next_step, &player}, (Watcher){see, &player}, &step);
  unit_end(&unit);
  if (player.file) fclose(player.file);
  strings_free(player.episodes);
  const char *folder = export->vectors.folder.path;
  uint64_t count = export->vectors.count;
  if (!player.decisions)
    return fail(error, "nothing was exported: %s made no decision in %" PRIu64 " cycles",
                export->who, count);
  export->has_vectors = false;
  if (!vectors_close(&export->vectors, error)) return false;
  fprintf(stderr, "heddle: %s is a bench of %s, in the %s%" PRIu64 " waking cycles\n", folder,
          export->who, player.is_cut ? "first " : "", count);
  return true;
}

void run_export_free(RunExport *export) {
  if (!export) return;
  if (export->has_vectors) vectors_discard(&export->vectors);
  remove_scratch_folder(export->scratch);
  dut_free(&export->dut);
  free(export->feed);
  free(export->who);
  free(export);
}
