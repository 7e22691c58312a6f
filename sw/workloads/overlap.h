// Two kernels for the workloads that overlap them: one only computes, and the other mostly waits
// for memory. Each changes its values in place, and knows what they should be after all its
// launches.
#pragma once
#include "workload.h"

enum { BLOCK_THREADS = 256, ROW_WORDS = 32 };

__host__ __device__ inline unsigned hashed(unsigned value, int steps) {
  for (int i = 0; i < steps; i++) value = (value ^ value >> 15) * 2654435761u;
  return value;
}

// A warp reads one row of the table at a time, and the next is far away.
__host__ __device__ inline unsigned summed(const unsigned *table, int rows, int thread, int steps) {
  unsigned sum = 0, row = thread / ROW_WORDS;
  for (int i = 0; i < steps; i++) {
    sum += table[row * ROW_WORDS + thread % ROW_WORDS];
    row = (row * 40503u + i + 1) % rows;
  }
  return sum;
}

__global__ void hash_values(unsigned *values, int steps) {
  values[thread_x()] = hashed(values[thread_x()], steps);
}

__global__ void sum_rows(unsigned *values, const unsigned *table, int rows, int steps) {
  values[thread_x()] += summed(table, rows, thread_x(), steps);
}

struct Values {
  int blocks, steps, count;
  unsigned *want, *device;
  Values(int blocks, int steps)
      : blocks(blocks), steps(steps), count(size_product(blocks, BLOCK_THREADS)) {
    want = random_below<unsigned>(count, UINT_MAX);
    device = upload(want, count);
  }
};

struct Hashing : Values {
  Hashing(int blocks, int steps, int launches) : Values(blocks, steps) {
    for (int i = 0; i < count; i++) want[i] = hashed(want[i], size_product(steps, launches));
  }
  void launch(cudaStream_t stream) {
    hash_values<<<blocks, BLOCK_THREADS, 0, stream>>>(device, steps);
  }
};

struct Summing : Values {
  int rows;
  unsigned *table;
  Summing(int blocks, int steps, int launches)
      : Values(blocks, steps), rows(size_product(count, steps) / ROW_WORDS) {
    unsigned *words = random_below<unsigned>(rows * ROW_WORDS, UINT_MAX);
    table = upload(words, rows * ROW_WORDS);
    for (int i = 0; i < count; i++) want[i] += launches * summed(words, rows, i, steps);
  }
  void launch(cudaStream_t stream) {
    sum_rows<<<blocks, BLOCK_THREADS, 0, stream>>>(device, table, rows, steps);
  }
};

static cudaStream_t new_stream(int priority) {
  cudaStream_t stream;
  CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, priority));
  return stream;
}

static int verdict(const Values &first, const Values &second) {
  size_t count = (size_t)first.count + second.count;
  unsigned *want = zeros<unsigned>(count), *got = device_zeros<unsigned>(count);
  memcpy(want, first.want, first.count * sizeof *want);
  memcpy(want + first.count, second.want, second.count * sizeof *want);
  CUDA(cudaMemcpy(got, first.device, first.count * sizeof *got, cudaMemcpyDeviceToDevice));
  CUDA(cudaMemcpy(got + first.count, second.device, second.count * sizeof *got,
                  cudaMemcpyDeviceToDevice));
  return expect(got, want, count);
}
