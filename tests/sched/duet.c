#include "tests/sched/duet.h"

#include <string.h>

#include "tests/support/test.h"

void duet_start(Duet *duet, const PortParams *params, bool verilog) {
  memset(duet, 0, sizeof *duet);
  Error error = {0};
  assert_ok(dut_built_in(&duet->dut, params, &error), &error);
  UnitSetup setup = {.dut = &duet->dut, .seed = 1};
  if (verilog) {
    setup.shim = variant_load(&duet->dut.design, VARIANT_FAST, &error);
    assert_ok(setup.shim, &error);
  }
  unit_start(&duet->unit, &setup);
}

void duet_end(Duet *duet) {
  unit_end(&duet->unit);
  dut_free(&duet->dut);
}

const PortOut *duet_step(Duet *duet) {
  if (!unit_step(&duet->unit, &duet->in)) {
    char *when = xasprintf("at cycle %lu", duet->cycle);
    fail_msg("%s", unit_explain(&duet->unit, &duet->in, dut_name(&duet->dut), when));
  }
  duet->cycle++;
  return &duet->unit.out;
}
