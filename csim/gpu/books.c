#include "csim/gpu/books.h"

void books_take_counters(Gpu *gpu, unsigned seat, Counters *total) {
  for (Books *books = gpu->books; books < gpu->books + gpu->books_used; books++) {
    counters_add(total, &books->counters[seat]);
    books->counters[seat] = (Counters){0};
  }
}

void books_close(Gpu *gpu, unsigned seat, PcProfile *profile) {
  const Kernel *kernel = gpu->chip.kernels[seat].launch->kernel;
  for (Books *books = gpu->books; books < gpu->books + gpu->books_used; books++) {
    for (unsigned pc = 0; books->profiles[seat] && pc < kernel->op_count; pc++)
      pc_profile_add(&profile[pc], &books->profiles[seat][pc]);
    if (books->profiles[seat]) kernel_add_branches(kernel, books->branches[seat]);
    free(books->profiles[seat]);
    free(books->branches[seat]);
    books->profiles[seat] = NULL;
    books->branches[seat] = NULL;
  }
}
