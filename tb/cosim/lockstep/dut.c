#include "tb/cosim/lockstep/dut.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/verilator/file_list.h"

static int place_of(const PortStats *stats, const char *name) {
  for (unsigned i = 0; i < stats->count; i++)
    if (!strcmp(stats->list[i].name, name)) return (int)i;
  return -1;
}

/* slot_fetch changes the right answer, so it stays low unless both sides know of it. So do several
 * kernels. */
static void select_inputs(Dut *dut) {
  Design *design = &dut->design;
  InputSet theirs = reference_reads(&dut->reference, &design->port.params);
  InputSet mutual =
      design->port.params.kind == PORT_WARP ? WARP_READS(slot_fetch) : BLOCK_READS(launch_kernel);
  if (dut->reference.name && !(design->reads & theirs & mutual)) {
    design->reads &= ~mutual;
    theirs &= ~mutual;
  }
  design_select_inputs(design, theirs);
}

/* A built-in policy may keep counters that a user's version of it lacks. */
static bool join_reference(Dut *dut, Error *error) {
  Design *design = &dut->design;
  const PortStats *kept = &dut->reference.stats;
  select_inputs(dut);
  for (unsigned i = 0; i < design->stats.count; i++)
    dut->reference_stat[i] = place_of(kept, design->stats.list[i].name);
  for (unsigned i = 0; !dut->reference_is_policy && i < kept->count; i++)
    if (place_of(&design->stats, kept->list[i].name) < 0)
      return fail(error, "%s keeps a counter that %s has no output for: %s_o", dut->reference.name,
                  design->file, kept->list[i].name);
  return true;
}

bool dut_built_in(Dut *dut, const PortParams *params, Error *error) {
  *dut = (Dut){.reference = reference_built_in(params), .reference_is_policy = true};
  return design_built_in(&dut->design, params, error) && join_reference(dut, error);
}

bool dut_from_file(Dut *dut, const char *path, const PortParams params[PORT_KINDS],
                   const bool named[PORT_KINDS], Error *error) {
  *dut = (Dut){0};
  if (!design_from_file(&dut->design, path, params, error)) return false;
  PortKind kind = dut->design.port.params.kind;
  dut->reference_is_policy = named[kind];
  if (named[kind]) {
    dut->reference = reference_built_in(&params[kind]);
    return join_reference(dut, error);
  }
  char *c_file = reference_beside(dut->design.file);
  if (is_file_list(path) && !file_exists(c_file)) {
    free(c_file);
    c_file = reference_beside(dut->design.top_file);
  }
  bool ok = !file_exists(c_file) ||
            reference_from_file(&dut->reference, c_file, &dut->design.port.params, error);
  free(c_file);
  return ok && join_reference(dut, error);
}

void dut_free(Dut *dut) {
  design_free(&dut->design);
  reference_free(&dut->reference);
  *dut = (Dut){0};
}

const char *dut_name(const Dut *dut) {
  const Design *design = &dut->design;
  return design->built_in ? port_policy_name(&design->port.params) : basename(design->file);
}
