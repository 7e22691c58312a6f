// Trains a two-layer network by gradient descent. Each step takes the next batch of a data set that
// is larger than the L2, and every 25th also scores a batch eight times as large.
// usage: train [steps]
#include "../../../sw/workloads/check.h"

enum { TILE = 16, BATCH = 64, INPUTS = 128, HIDDEN = 32, OUTPUTS = 16, BATCHES = 320, SCORED = 8 };

// c = keep * c + scale * a * b, where either may be transposed.
template <bool FLIP_A, bool FLIP_B>
__global__ void product(float *c, const float *a, const float *b, int depth, float keep,
                        float scale) {
  __shared__ float left[TILE][TILE + 1], right[TILE][TILE + 1];
  int x = threadIdx.x, y = threadIdx.y, rows = gridDim.y * TILE, columns = gridDim.x * TILE;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int k = 0; k < depth; k += TILE) {
    left[y][x] = FLIP_A ? a[(k + x) * rows + row] : a[row * depth + k + x];
    right[y][x] = FLIP_B ? b[column * depth + k + y] : b[(k + y) * columns + column];
    __syncthreads();
    for (int i = 0; i < TILE; i++) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  c[row * columns + column] = keep * c[row * columns + column] + scale * sum;
}

__global__ void gate(float *values, const float *by) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (by[i] <= 0) values[i] = 0;
}

// An example's targets are its first inputs.
__global__ void compare(float *outputs, const float *inputs, float *loss) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float error = outputs[i] -= inputs[i / OUTPUTS * INPUTS + i % OUTPUTS], sum = error * error;
  for (int apart = 16; apart; apart /= 2) sum += __shfl_down_sync(~0u, sum, apart);
  if (loss && threadIdx.x % 32 == 0) atomicAdd(loss, sum);
}

template <bool FLIP_A, bool FLIP_B>
static void multiply(float *c, const float *a, const float *b, int rows, int columns, int depth,
                     float keep = 0, float scale = 1) {
  product<FLIP_A, FLIP_B>
      <<<dim3(columns / TILE, rows / TILE), dim3(TILE, TILE)>>>(c, a, b, depth, keep, scale);
}

static float *random_floats(int n, float size) {
  float *values = random_below<float>(n, 201);
  for (int i = 0; i < n; i++) values[i] = (values[i] - 100) / 100 * size;
  return upload(values, n);
}

int main(int argc, char **argv) {
  int steps = arg(argc, argv, 1, 26, 26);
  float *data = random_floats(BATCHES * BATCH * INPUTS, 1), *loss = random_floats(1, 0);
  float *first = random_floats(INPUTS * HIDDEN, 0.1f),
        *second = random_floats(HIDDEN * OUTPUTS, 0.1f);
  float *hidden = random_floats(SCORED * BATCH * HIDDEN, 0),
        *back = random_floats(BATCH * HIDDEN, 0);
  float *outputs = random_floats(SCORED * BATCH * OUTPUTS, 0), before = 0, after = 0;
  auto forward = [&](const float *inputs, int rows, float *sum) {
    multiply<false, false>(hidden, inputs, first, rows, HIDDEN, INPUTS);
    gate<<<rows * HIDDEN / 256, 256>>>(hidden, hidden);
    multiply<false, false>(outputs, hidden, second, rows, OUTPUTS, HIDDEN);
    compare<<<rows * OUTPUTS / 256, 256>>>(outputs, inputs, sum);
  };
  for (int step = 0; step < steps; step++) {
    if (step % 25 == 0) {
      cudaMemset(loss, 0, sizeof *loss);
      forward(data, SCORED * BATCH, loss);
      CUDA(cudaMemcpy(step ? &after : &before, loss, sizeof *loss, cudaMemcpyDeviceToHost));
    }
    const float *inputs = data + step % BATCHES * BATCH * INPUTS;
    forward(inputs, BATCH, NULL);
    multiply<false, true>(back, outputs, second, BATCH, HIDDEN, OUTPUTS);
    gate<<<BATCH * HIDDEN / 256, 256>>>(back, hidden);
    multiply<true, false>(second, hidden, outputs, HIDDEN, OUTPUTS, BATCH, 1, -0.002f);
    multiply<true, false>(first, inputs, back, INPUTS, HIDDEN, BATCH, 1, -0.002f);
  }
  puts(after < before ? "ok" : "wrong: the loss did not fall");
  return !(after < before);
}
