// The two matrix-vector products that atax and bicg are made of. Their elements are small
// whole numbers, so that sums are exact in any order.
#pragma once
#include "workload.h"

#define THREADS 256

struct Matrix {
  const float *at;  // row-major
  int rows, columns;
};

static inline Matrix random_matrix(int rows, int columns) {
  return {random_below<float>(size_product(rows, columns), 2), rows, columns};
}

static inline Matrix upload(const Matrix &a) {
  return {upload(a.at, a.rows * a.columns), a.rows, a.columns};
}

// y += A x. A thread takes a row, so each of a warp's loads from A touches 32 lines.
__global__ void by_rows(Matrix a, const float *x, float *y) {
  int row = thread_x();
  if (row >= a.rows) return;
  float sum = y[row];
  for (int j = 0; j < a.columns; j++) sum += a.at[row * a.columns + j] * x[j];
  y[row] = sum;
}

#define SLICE 64

// y += A' x. A thread takes a slice of a column, so its warp's loads coalesce.
__global__ void by_columns(Matrix a, const float *x, float *y) {
  int column = thread_x() % a.columns, first = thread_x() / a.columns * SLICE;
  if (first >= a.rows) return;
  float sum = 0;
  for (int i = first; i < min(first + SLICE, a.rows); i++)
    sum += a.at[i * a.columns + column] * x[i];
  atomicAdd(&y[column], sum);
}

static inline void multiply(const Matrix &a, const float *x, float *y) {
  by_rows<<<blocks_for(a.rows, THREADS), THREADS>>>(a, x, y);
}

static inline void multiply_transposed(const Matrix &a, const float *x, float *y) {
  by_columns<<<blocks_for(blocks_for(a.rows, SLICE) * a.columns, THREADS), THREADS>>>(a, x, y);
}

static inline void multiply_on_host(const Matrix &a, const float *x, float *y) {
  for (int i = 0; i < a.rows; i++)
    for (int j = 0; j < a.columns; j++) y[i] += a.at[i * a.columns + j] * x[j];
}

static inline void multiply_transposed_on_host(const Matrix &a, const float *x, float *y) {
  for (int i = 0; i < a.rows; i++)
    for (int j = 0; j < a.columns; j++) y[j] += a.at[i * a.columns + j] * x[i];
}
