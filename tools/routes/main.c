/* Calibrates the wire model against qflow, for routes.mk:
 *
 *   routes prepare FOLDER                    makes qflow's netlist of FOLDER/result.json
 *   routes fit FOLDER... -- FOLDER...        prints routed.def; those after -- are left out of the
 * fit
 */
#include <string.h>

#include "sw/synth/cells/merge.h"
#include "tools/routes/fit.h"

static bool print_design(Routed *design, const char *folder, bool is_held_out,
                         const WireModel *model, Error *error) {
  Layout *layout = &design->layout;
  WireModel bare = *model;
  bare.length = 0;
  if (!layout_estimate(layout, &bare, error)) return false;
  double without_wires = layout->timing.worst.period;
  if (!layout_estimate(layout, model, error)) return false;
  printf("ROUTED(\"%s\", %s, %zu, %.0f, %.0f, %.3f, %.3f, %.3f)\n", basename(folder),
         is_held_out ? "true" : "false", arrlenu(layout->netlist.instances), design->area_um2,
         model->floor_area * routed_cell_area(design), design->delay_ns,
         layout->timing.worst.period, without_wires);
  return true;
}

static bool fit(char **folders, size_t count, const CellLibrary *library, const char *liberty,
                Error *error) {
  size_t fitted = 0;
  while (fitted < count && strcmp(folders[fitted], "--") != 0) fitted++;
  if (fitted < 2 || fitted + 1 >= count)
    return fail(error, "fit takes two designs, --, and one more");
  memmove(folders + fitted, folders + fitted + 1, (--count - fitted) * sizeof *folders);
  Routed *designs = xcalloc(count, sizeof *designs);
  WireModel model;
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++)
    ok = routed_read(&designs[i], folders[i], library, liberty, error);
  if (ok && (ok = fit_wire_model(&model, designs, fitted, error)))
    printf(
        "/* Written by `make routes`. wires.h and routed.h explain the columns. "
        "*/\nWIRE_MODEL(%.3f, %.3f, "
        "%.3f, %.3f, %.3f)\n",
        model.length, model.sinks_power, model.size_power, model.stretch, model.floor_area);
  for (size_t i = 0; ok && i < count; i++)
    ok = print_design(&designs[i], folders[i], i >= fitted, &model, error);
  for (size_t i = 0; i < count; i++) routed_free(&designs[i]);
  free(designs);
  return ok;
}

static bool run(int argc, char **argv, const CellLibrary *library, const char *liberty,
                Error *error) {
  if (argc == 3 && !strcmp(argv[1], "prepare")) return routed_prepare(argv[2], library, error);
  if (argc > 2 && !strcmp(argv[1], "fit"))
    return fit(argv + 2, (size_t)argc - 2, library, liberty, error);
  return fail(error, "usage: routes prepare FOLDER | fit FOLDER... -- FOLDER...");
}

int main(int argc, char **argv) {
  Error error = {0};
  CellLibrary library = {0};
  char *liberty = cells_merge(&(CellFiles){0}, &error);
  bool ok = liberty && library_read(&library, liberty, &error) &&
            run(argc, argv, &library, liberty, &error);
  library_free(&library);
  free(liberty);
  return ok ? STATUS_OK : error_report(&error);
}
