#include "csim/gpu/warming.h"

typedef struct CodeUse {
  uint64_t address, bytes;
  uint64_t blocks; /* since the last timed kernel */
} CodeUse;

void warming_empty_l1s(Gpu *gpu) {
  if (gpu->has_cached) mem_host(gpu->chip.mem, MEM_HOST_TAKE, 0, MEM_UNBACKED);
  gpu->has_cached = holds_timed_kernel(gpu);
}

void warming_touch_l2(void *context, const Touch *touches, size_t count) {
  Mem *mem = ((Gpu *)context)->chip.mem;
  for (const Touch *touch = touches; touch < touches + count; touch++)
    mem_warm(mem, touch_line(*touch), *touch & TOUCH_SECTORS, *touch & TOUCH_WRITES);
}

void warming_note_code(Gpu *gpu, const Launch *launch) {
  const Kernel *kernel = launch->kernel;
  CodeUse use = {hmget(gpu->code_addresses, kernel),
                 (uint64_t)kernel->op_count * gpu->chip.config.fetch_instruction_bytes,
                 dim3_count(launch->grid)};
  if (!use.address) return;
  for (size_t i = arrlenu(gpu->code_uses); i-- > 0;) {
    if (gpu->code_uses[i].address != use.address) continue;
    use.blocks += gpu->code_uses[i].blocks;
    arrdel(gpu->code_uses, i);
    break;
  }
  arrput(gpu->code_uses, use);
}

/* Blocks are taken to go round the SMs in turn. Only the latest cacheful of code can matter. */
void warming_before_timed(Gpu *gpu) {
  const GpuConfig *config = &gpu->chip.config;
  uint64_t room = (uint64_t)config->fetch_cache_sets * config->fetch_cache_ways * MEM_LINE_BYTES;
  size_t count = arrlenu(gpu->code_uses), first = count;
  for (uint64_t bytes = 0; first && bytes < room;) bytes += gpu->code_uses[--first].bytes;
  unsigned sm = 0;
  for (size_t i = first; i < count; i++) {
    const CodeUse *use = &gpu->code_uses[i];
    for (uint64_t n = 0; n < MIN(use->blocks, config->gpu_sms); n++)
      sm_warm_code(gpu->sms[sm++ % config->gpu_sms], use->address, use->bytes);
  }
  arrsetlen(gpu->code_uses, 0);
  gpu->has_cached = true;
}
