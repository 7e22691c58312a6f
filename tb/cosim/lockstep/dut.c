#include "tb/cosim/lockstep/dut.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

static bool serve_reference(Dut *dut) {
  design_select_inputs(&dut->design, reference_reads(&dut->reference, &dut->design.port.params));
  return true;
}

bool dut_built_in(Dut *dut, const PortParams *params, Error *error) {
  *dut = (Dut){.reference = reference_built_in(params), .reference_is_policy = true};
  return design_built_in(&dut->design, params, error) && serve_reference(dut);
}

bool dut_from_file(Dut *dut, const char *path, const PortParams params[PORT_KINDS],
                   const bool named[PORT_KINDS], Error *error) {
  *dut = (Dut){0};
  if (!design_from_file(&dut->design, path, params, error)) return false;
  PortKind kind = dut->design.port.params.kind;
  dut->reference_is_policy = named[kind];
  if (named[kind]) {
    dut->reference = reference_built_in(&params[kind]);
    return serve_reference(dut);
  }
  char *c_file = reference_beside(dut->design.file);
  bool ok =
      !file_exists(c_file) || reference_from_file(&dut->reference, c_file, &params[kind], error);
  free(c_file);
  return ok && serve_reference(dut);
}

void dut_free(Dut *dut) {
  design_free(&dut->design);
  free(dut->reference.name);
  *dut = (Dut){0};
}

const char *dut_name(const Dut *dut) {
  const Design *design = &dut->design;
  return design->built_in ? port_policy_name(&design->port.params) : basename(design->file);
}
