// OpenMP on the host's side of a .cu file, with launches from each thread.
#include <omp.h>

#include "claims.h"

__device__ int launches;
__global__ void count() { atomicAdd(&launches, 1); }

#ifndef _OPENMP
#error both passes must know of OpenMP
#endif

#ifdef WITH_CXX
int thread_in_cxx();
int threads_of_cxx();
#else
static int thread_in_cxx() { return omp_get_thread_num(); }
static int threads_of_cxx() { return 3; }
#endif

int main() {
  int seen = 0, sum = 0, counted = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
  omp_set_num_threads(3);
#pragma omp parallel
  {
    omp_set_lock(&lock);
    seen |= 1 << thread_in_cxx();
    omp_unset_lock(&lock);
    count<<<1, 2>>>();
  }
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
  for (int i = 1; i <= 100; i++) sum += i;
  cudaMemcpyFromSymbol(&counted, launches, sizeof counted);
  CLAIM(seen == 7 && counted == 6 && sum == 5050 && threads_of_cxx() == 3);
  return verdict();
}
