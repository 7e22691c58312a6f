// Canny's edge detector, up to its thresholds: Sobel gradients, and then thinning, which keeps a
// pixel only if it is steeper than both neighbours along its gradient.
// usage: edges [side, a multiple of 32]
#include "workload.h"

#define WEAK 60
#define STRONG 200

enum { ACROSS, DOWN, FALLING, RISING };

__host__ __device__ static void gradient_at(const int *image, int *slope, int *heading, int x,
                                            int y, int n) {
  auto pixel = [&](int dx, int dy) {
    bool inside = x + dx >= 0 && x + dx < n && y + dy >= 0 && y + dy < n;
    return inside ? image[(y + dy) * n + x + dx] : 0;
  };
  int falling = pixel(1, 1) - pixel(-1, -1), rising = pixel(1, -1) - pixel(-1, 1);
  int gx = falling + rising + 2 * (pixel(1, 0) - pixel(-1, 0));
  int gy = falling - rising + 2 * (pixel(0, 1) - pixel(0, -1));
  int i = y * n + x;
  slope[i] = abs(gx) + abs(gy);
  if (5 * abs(gy) < 2 * abs(gx))
    heading[i] = ACROSS;
  else if (5 * abs(gx) < 2 * abs(gy))
    heading[i] = DOWN;
  else
    heading[i] = (gx > 0) == (gy > 0) ? FALLING : RISING;
}

// 0 for no edge, 1 for a weak one and 2 for a strong one.
__host__ __device__ static int edge_at(const int *slope, const int *heading, int x, int y, int n) {
  int i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1 || slope[i] < WEAK) return 0;
  int along = heading[i] == ACROSS    ? 1
              : heading[i] == DOWN    ? n
              : heading[i] == FALLING ? n + 1
                                      : n - 1;
  if (slope[i] < slope[i - along] || slope[i] < slope[i + along]) return 0;
  return slope[i] < STRONG ? 1 : 2;
}

__global__ void gradient(const int *image, int *slope, int *heading, int n) {
  gradient_at(image, slope, heading, thread_x(), thread_y(), n);
}

__global__ void thin(const int *slope, const int *heading, int *edge, int n) {
  edge[thread_y() * n + thread_x()] = edge_at(slope, heading, thread_x(), thread_y(), n);
}

int main(int argc, char **argv) {
  limit_args(argc, argv, 1);
  int n = multiple_arg(argc, argv, 1, 64, 32), size = size_product(n, n),
      *image = random_below<int>(size, 12);
  for (int i = 0; i < size; i++)
    image[i] += (int)hypot(i % n - n / 3, i / n - n / 2) / 9 % 4 * 40;  // rings
  int *slope = zeros<int>(size), *heading = zeros<int>(size), *want = zeros<int>(size);
  int *device_slope = upload(slope, size), *device_heading = upload(heading, size),
      *edge = upload(want, size);
  dim3 grid(n / 32, n / 8), block(32, 8);
  gradient<<<grid, block>>>(upload(image, size), device_slope, device_heading, n);
  thin<<<grid, block>>>(device_slope, device_heading, edge, n);
  for (int i = 0; i < size; i++) gradient_at(image, slope, heading, i % n, i / n, n);
  for (int i = 0; i < size; i++) want[i] = edge_at(slope, heading, i % n, i / n, n);
  return expect(edge, want, size);
}
