// A transformer's layers, for the machine-learning workloads. Each has a kernel, and a twin on the
// host that sums in double precision.
#pragma once
#include "workload.h"

enum { ROW_WARPS = 4, HEAD = 32, KEYS = 32, SQUARE = 16 };

#define EACH_IN_WARP(i, n) for (int i = threadIdx.x % 32; i < n; i += 32)

__device__ inline float warp_sum(float x) {
  for (int span = 16; span; span /= 2) x += __shfl_xor_sync(~0u, x, span);
  return x;
}

__device__ inline float warp_max(float x) {
  for (int span = 16; span; span /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, span));
  return x;
}

// Numbers that the host and the device each hold, and compute apart.
struct Tensor {
  int rows, width;
  float *host, *device;
  Tensor(int rows, int width, float bound = 0)
      : rows(rows),
        width(width),
        host(random_between(size_product(rows, width), -bound, bound)),
        device(upload(host, rows * width)) {}
  float *row(int i) const { return host + (size_t)i * width; }
  int verdict() const { return expect(device, host, (size_t)rows * width, 1e-4); }
};

// A warp takes a row.
__global__ void normalize_rows(const float *in, const float *gains, float *out, int rows,
                               int width) {
  int row = thread_x() / 32;
  if (row >= rows) return;
  in += row * width, out += row * width;
  float sum = 0, squares = 0;
  EACH_IN_WARP(i, width) sum += in[i];
  float mean = warp_sum(sum) / width;
  EACH_IN_WARP(i, width) squares += (in[i] - mean) * (in[i] - mean);
  float scale = rsqrtf(warp_sum(squares) / width + 1e-5f);
  EACH_IN_WARP(i, width) out[i] = (in[i] - mean) * scale * gains[i] + gains[width + i];
}

static inline Tensor layer_norm(const Tensor &in) {
  Tensor gains(2, in.width, 1), out(in.rows, in.width);
  normalize_rows<<<blocks_for(in.rows, ROW_WARPS), ROW_WARPS * 32>>>(in.device, gains.device,
                                                                     out.device, in.rows, in.width);
  for (int row = 0; row < in.rows; row++) {
    const float *x = in.row(row);
    double mean = 0, variance = 0;
    for (int i = 0; i < in.width; i++) mean += (double)x[i] / in.width;
    for (int i = 0; i < in.width; i++) variance += (x[i] - mean) * (x[i] - mean) / in.width;
    for (int i = 0; i < in.width; i++)
      out.row(row)[i] = (x[i] - mean) / sqrt(variance + 1e-5) * gains.row(0)[i] + gains.row(1)[i];
  }
  return out;
}

// A warp takes a row. Results are scaled to a mean of 1, so that the check's tolerance means as
// much at any width.
__global__ void softmax_rows(const float *in, float *out, int rows, int width) {
  int row = thread_x() / 32;
  if (row >= rows) return;
  in += row * width, out += row * width;
  float most = -INFINITY, sum = 0;
  EACH_IN_WARP(i, width) most = fmaxf(most, in[i]);
  most = warp_max(most);
  EACH_IN_WARP(i, width) sum += __expf(in[i] - most);
  float scale = width / warp_sum(sum);
  EACH_IN_WARP(i, width) out[i] = __expf(in[i] - most) * scale;
}

static inline Tensor softmax(const Tensor &in) {
  Tensor out(in.rows, in.width);
  softmax_rows<<<blocks_for(in.rows, ROW_WARPS), ROW_WARPS * 32>>>(in.device, out.device, in.rows,
                                                                   in.width);
  for (int row = 0; row < in.rows; row++) {
    double sum = 0;
    for (int i = 0; i < in.width; i++) sum += exp((double)in.row(row)[i]);
    for (int i = 0; i < in.width; i++)
      out.row(row)[i] = exp((double)in.row(row)[i]) / sum * in.width;
  }
  return out;
}

// Causal attention of one head, with a running softmax. A warp takes a query, and the block brings
// keys and values through shared memory. A row of `in` is all queries, then keys, then values.
__global__ void attend(const float *in, float *out, int tokens, int width) {
  __shared__ float keys[KEYS][HEAD + 1], values[KEYS][HEAD], queries[ROW_WARPS][HEAD];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, token = blockIdx.x * ROW_WARPS + warp;
  in += blockIdx.y * HEAD + lane;
  queries[warp][lane] = in[token * 3 * width] * rsqrtf(HEAD);
  float most = -INFINITY, total = 0, result = 0;
  for (int first = 0; first <= token; first += KEYS) {
    for (int i = warp; i < KEYS; i += ROW_WARPS) {
      const float *row = in + min(first + i, tokens - 1) * 3 * width;
      keys[i][lane] = row[width], values[i][lane] = row[2 * width];
    }
    __syncthreads();
    float score = first + lane <= token ? 0 : -INFINITY;
    for (int i = 0; i < HEAD; i++) score += queries[warp][i] * keys[lane][i];
    float next = fmaxf(most, warp_max(score)), fade = __expf(most - next),
          weight = __expf(score - next);
    most = next, total = total * fade + warp_sum(weight), result *= fade;
    for (int i = 0; i < KEYS; i++) result += __shfl_sync(~0u, weight, i) * values[i][lane];
    __syncthreads();
  }
  out[token * width + blockIdx.y * HEAD + lane] = result / total;
}

// The rows are a multiple of ROW_WARPS, and the width of 3 * HEAD.
static inline Tensor attention(const Tensor &in) {
  Tensor out(in.rows, in.width / 3);
  attend<<<dim3(in.rows / ROW_WARPS, out.width / HEAD), ROW_WARPS * 32>>>(in.device, out.device,
                                                                          in.rows, out.width);
  for (int token = 0; token < in.rows; token++)
    for (int head = 0; head < out.width; head += HEAD) {
      double total = 0, sums[HEAD] = {};
      for (int other = 0; other <= token; other++) {
        const float *key = in.row(other) + out.width + head;
        double score = 0;
        for (int i = 0; i < HEAD; i++) score += (double)in.row(token)[head + i] * key[i];
        double weight = exp(score / sqrt((double)HEAD));
        total += weight;
        for (int i = 0; i < HEAD; i++) sums[i] += weight * key[out.width + i];
      }
      for (int i = 0; i < HEAD; i++) out.row(token)[head + i] = sums[i] / total;
    }
  return out;
}

// out += in * weights, through ReLU if asked. Every size is a multiple of SQUARE.
__global__ void project(const float *in, const float *weights, float *out, int depth, int width,
                        bool rectifies) {
  __shared__ float left[SQUARE][SQUARE], right[SQUARE][SQUARE];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = out[thread_y() * width + thread_x()];
  for (int k = 0; k < depth; k += SQUARE) {
    left[y][x] = in[thread_y() * depth + k + x];
    right[y][x] = weights[(k + y) * width + thread_x()];
    __syncthreads();
    for (int i = 0; i < SQUARE; i++) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  out[thread_y() * width + thread_x()] = rectifies ? fmaxf(sum, 0) : sum;
}

static inline Tensor add_linear(const Tensor &in, const Tensor &out, bool rectifies = false) {
  Tensor weights(in.width, out.width, 1 / sqrtf(in.width));
  project<<<dim3(out.width / SQUARE, out.rows / SQUARE), dim3(SQUARE, SQUARE)>>>(
      in.device, weights.device, out.device, in.width, out.width, rectifies);
  for (int row = 0; row < out.rows; row++)
    for (int i = 0; i < out.width; i++) {
      double sum = out.row(row)[i];
      for (int k = 0; k < in.width; k++) sum += (double)in.row(row)[k] * weights.row(k)[i];
      out.row(row)[i] = rectifies ? fmax(sum, 0) : sum;
    }
  return out;
}
