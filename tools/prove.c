/* prove SECONDS POLICY|FILE [SECTION.KEY=VALUE | -DMACRO=VALUE]...: the proofs of `heddle signoff`
 * alone, at the default GPU's size, a line for each property. Replays go to the working folder.
 * $HINTS may name a file of hints to add to. It exits with 123 if a property is false, and with 1
 * if one is neither proved nor reached. */
#include "tb/formal/prove.h"

#include <stdio.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/formal/engine/budget.h"

static void show_step(void *context, const char *step) {
  (void)context;
  fprintf(stderr, "%5.1f s  %s\n", processor_seconds(), step);
}

static bool open_dut(Dut *dut, const char *name, char **settings, Error *error) {
  GpuConfig config;
  bool ok = config_load(&config, NULL, error);
  for (char **setting = settings; ok && *setting; setting++)
    ok = has_prefix(*setting, "-D") || config_assign(&config, *setting, error);
  if (!ok || !config_check(&config, error)) return false;
  PortParams params[PORT_KINDS] = {port_params(&config, PORT_WARP),
                                   port_params(&config, PORT_BLOCK)};
  if (file_exists(name)) return dut_from_file(dut, name, params, (bool[]){false, false}, error);
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    if (port_set_policy(&params[kind], name, error)) return dut_built_in(dut, &params[kind], error);
  return fail(error, "%s is neither a policy nor a file", name);
}

static int report(const Proofs *proofs) {
  int status = 0;
  for (const Property *each = proofs->properties;
       each < proofs->properties + arrlenu(proofs->properties); each++) {
    printf("%s %s: %s", property_kind_name(each->kind), each->name, verdict_name(each->verdict));
    if (each->depth) printf(", %u cycles", each->depth);
    printf(" (%s)\n", each->method);
    if (each->verdict != VERDICT_PROVED && each->verdict != VERDICT_REACHED)
      status = MAX(status, each->verdict == VERDICT_FAILED ? STATUS_MISMATCH : 1);
  }
  printf("%s: %.1f s\n", proofs->size, proofs->seconds);
  return status;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  Error error = {0};
  Dut dut = {0};
  Proofs proofs = {0};
  if (argc < 3)
    return fail(&error, "usage: prove SECONDS POLICY|FILE [SECTION.KEY=VALUE | -DMACRO=VALUE]..."),
           error_report(&error);
  ProofOptions options = {".", strtod(argv[1], NULL), .progress = show_step,
                          .hints = getenv("HINTS")};
  bool ok = open_dut(&dut, argv[2], argv + 3, &error);
  for (int i = 3; i < argc; i++)
    if (has_prefix(argv[i], "-D")) arrput(dut.design.defines, xstrdup(argv[i] + 2));
  ok = ok && prove_design(&proofs, &dut, &options, &error);
  int status = ok ? report(&proofs) : error_report(&error);
  proofs_release(&proofs);
  dut_free(&dut);
  return status;
}
