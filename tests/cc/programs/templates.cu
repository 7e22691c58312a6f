// Thrust, CUB and libcu++, each once: they take seconds to compile.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "claims.h"

__global__ void staged(const int *from, cuda::atomic<int, cuda::thread_scope_device> *total) {
  __shared__ int first[64], second[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ cub::BlockScan<int, 64>::TempStorage room;
  const int rank = threadIdx.x;
  if (rank == 0) init(&barrier, 64);
  __syncthreads();
  cuda::memcpy_async(first + rank, from + rank, sizeof(int), barrier);
  barrier.arrive_and_wait();

  auto pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(second + rank, from + 64 + rank, sizeof(int), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  CLAIM(first[63 - rank] == 64 - rank && second[rank] == 65 + rank);

  int sum;
  cub::BlockScan<int, 64>(room).InclusiveSum(first[rank], sum);
  CLAIM(sum == (rank + 1) * (rank + 2) / 2);
  total->fetch_add(2);
}

int main() {
  thrust::device_vector<int> numbers(6000), total(1);
  thrust::sequence(numbers.begin(), numbers.end(), 6000, -1);
  thrust::sort(numbers.begin(), numbers.end());
  CLAIM(numbers[0] == 1 && numbers[4321] == 4322);
  CLAIM(thrust::reduce(numbers.begin(), numbers.end()) == 6000 * 6001 / 2);
  staged<<<1, 64>>>(numbers.data().get(),
                    (cuda::atomic<int, cuda::thread_scope_device> *)total.data().get());
  CLAIM(total[0] == 128);
  return verdict();
}
