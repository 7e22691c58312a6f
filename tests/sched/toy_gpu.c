#include "tests/sched/toy_gpu.h"

#include <stdio.h>
#include <string.h>

enum { CYCLE_LIMIT = 1000000 };

ToyGpu *toy_start(BlockPolicy policy, uint32_t sms, uint32_t sm_blocks, bool verilog) {
  static ToyGpu gpu;
  if (gpu.sms) duet_end(&gpu.duet);
  arrfree(gpu.log);
  memset(&gpu, 0, sizeof gpu);
  gpu.sms = sms;
  BlockParams params = {policy, sms, sm_blocks, 48, 32768, .sm_shared = 49152};
#define POLICY_KEY(policy, name, usual, ...) params.policy##_##name = usual;
#include "csim/sched/block_policies.def"
  params.steal_queue = 4;
  duet_start(&gpu.duet, &(PortParams){PORT_BLOCK, .block = params}, verilog);
  gpu.duet.in.block.need_warps = 1;
  for (uint32_t sm = 0; sm < sms; sm++) {
    gpu.block_cycles[sm] = 100;
    sm_mask_set(&gpu.duet.in.block.ready, sm, true);
  }
  return &gpu;
}

void toy_launch(ToyGpu *gpu, Grid grid) {
  BlockIn *in = &gpu->duet.in.block;
  in->launch = true;
  in->grid_x = grid.x;
  in->grid_y = grid.y;
  in->grid_z = grid.z;
  gpu->grid = grid;
  gpu->launched_at = gpu->duet.cycle;
  arrfree(gpu->log);
  toy_step(gpu);
  in->launch = false;
}

bool toy_step(ToyGpu *gpu) {
  for (uint32_t sm = 0; sm < gpu->sms; sm++) {
    bool done = gpu->held[sm] && ++gpu->elapsed[sm] >= gpu->block_cycles[sm];
    sm_mask_set(&gpu->duet.in.block.done, sm, done);
    if (!done) continue;
    gpu->held[sm]--;
    gpu->elapsed[sm] = 0;
  }
  uint64_t cycle = gpu->duet.cycle - gpu->launched_at;
  const BlockOut *out = &duet_step(&gpu->duet)->block;
  if (out->valid) {
    assert_true(out->x < gpu->grid.x && out->y < gpu->grid.y && out->z < gpu->grid.z);
    uint64_t block = ((uint64_t)out->z * gpu->grid.y + out->y) * gpu->grid.x + out->x;
    arrput(gpu->log, ((Delivery){out->sm, block, out->stolen, cycle}));
    gpu->held[out->sm]++;
  }
  return out->idle;
}

void toy_run(ToyGpu *gpu, Grid grid) {
  toy_launch(gpu, grid);
  while (!toy_step(gpu)) assert_true(gpu->duet.cycle - gpu->launched_at < CYCLE_LIMIT);
  for (uint32_t sm = 0; sm < gpu->sms; sm++) assert_int_equal(gpu->held[sm], 0);

  size_t blocks = (size_t)grid.x * grid.y * grid.z;
  assert_int_equal(arrlenu(gpu->log), blocks);
  bool *seen = xcalloc(blocks, sizeof *seen);
  for (size_t i = 0; i < blocks; i++) {
    assert_false(seen[gpu->log[i].block]);
    seen[gpu->log[i].block] = true;
  }
  free(seen);
}

const char *toy_blocks_of(const ToyGpu *gpu, uint32_t sm) {
  static char text[1024];
  FILE *stream = fmemopen(text, sizeof text, "w");
  text[0] = '\0';
  for (const Delivery *delivery = gpu->log; delivery < gpu->log + arrlenu(gpu->log); delivery++)
    if (delivery->sm == sm)
      fprintf(stream, "%s%lu%s", ftell(stream) ? " " : "", delivery->block,
              delivery->stolen ? "*" : "");
  fclose(stream);
  return text;
}
