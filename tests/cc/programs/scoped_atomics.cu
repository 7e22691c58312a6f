// The atomic builtins of CUDA 12.8: a lock around a plain count, and each update.
#include "claims.h"

struct Totals {
  unsigned lock, count, bits;
  int least;
  float sum;
  unsigned long long down;
};

__global__ void update(Totals *totals) {
  const int device = __NV_THREAD_SCOPE_DEVICE;
  for (unsigned seen = 0; !__nv_atomic_compare_exchange_n(
           &totals->lock, &seen, 1U, false, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED, device);) {
    CLAIM(seen == 1);
    seen = 0;
  }
  totals->count++;
  CLAIM(__nv_atomic_load_n(&totals->lock, __NV_ATOMIC_RELAXED) == 1);
  __nv_atomic_store_n(&totals->lock, 0U, __NV_ATOMIC_RELEASE, device);

  __nv_atomic_or(&totals->bits, 1U << blockIdx.x, __NV_ATOMIC_RELAXED, device);
  __nv_atomic_min(&totals->least, -(int)blockIdx.x, __NV_ATOMIC_RELAXED, device);
  __nv_atomic_add(&totals->sum, 0.5f, __NV_ATOMIC_SEQ_CST, device);
  CLAIM(__nv_atomic_fetch_sub(&totals->down, 1ULL, __NV_ATOMIC_ACQ_REL, device) > 92);
}

int main() {
  Totals *totals;
  cudaMallocManaged(&totals, sizeof *totals);
  *totals = {0, 0, 0, 0, 0, 100};
  update<<<8, 1>>>(totals);
  cudaDeviceSynchronize();
  CLAIM(totals->count == 8 && totals->bits == 0xff && totals->least == -7);
  CLAIM(totals->sum == 4 && totals->down == 92);
  return verdict();
}
