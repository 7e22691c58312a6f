// While a kernel runs, a host thread writes the bytes between those that the kernel wrote.
#include <pthread.h>

#include "check.h"

enum { BYTES = 256 };

struct Page {
  char bytes[BYTES];
  alignas(4) unsigned short halves[2];
  char gap[128];
  int has_written, may_end;
};

// Printing the flag, as an empty string, brings it out of an L1 that owns it. The count keeps the
// wait from looking endless.
__global__ void write_even_bytes(Page *page) {
  page->bytes[2 * threadIdx.x] = 1;
  if (threadIdx.x == 0)  // clang would make atomicCAS write the whole word
    asm volatile("{ .reg .b16 old; atom.cas.b16 old, [%0], 0, 1; }" ::"l"(page->halves));
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    page->has_written = 0x100;
    __threadfence_system();
    printf("%s", (char *)&page->has_written);
    for (int i = 0; !*(volatile int *)&page->may_end; i++) *(volatile char *)page->bytes = (char)i;
    page->bytes[0] = 1;
  }
}

static void *write_odd_bytes(void *pointer) {
  volatile Page *page = (Page *)pointer;
  while (!page->has_written) sched_yield();
  for (int i = 1; i < BYTES; i += 2) page->bytes[i] = 2;
  page->halves[1] = 2;
  page->may_end = 1;
  return NULL;
}

static void share(Page *page) {
  pthread_t thread;
  memset(page, 0, sizeof *page);
  pthread_create(&thread, NULL, write_odd_bytes, page);
  write_even_bytes<<<1, BYTES / 2>>>(page);
  OK(cudaDeviceSynchronize());
  pthread_join(thread, NULL);
  for (int i = 0; i < BYTES; i++) CHECK(page->bytes[i] == 1 + i % 2);
  CHECK(page->halves[0] == 1 && page->halves[1] == 2);
}

__managed__ Page variable;

int main() {
  Page own, *pinned, *managed;
  OK(cudaHostRegister(&own, sizeof own, 0));
  OK(cudaMallocHost(&pinned, sizeof own));
  OK(cudaMallocManaged(&managed, sizeof own));
  share(&own);
  share(pinned);
  share(managed);
  share(&variable);
  puts("ok");
}
