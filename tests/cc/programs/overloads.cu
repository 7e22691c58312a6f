// Which function a call means, in a program that includes no header of C++'s.
#include "claims.h"

// A program's own forms of the calls that have no mask are preferred to the built-in ones.
__device__ int2 __shfl_down(int2 v, unsigned by, unsigned width = 32) {
  return make_int2(__shfl_down_sync(~0u, v.x, by, width), __shfl_down_sync(~0u, v.y, by, width));
}
__device__ double __shfl_xor(double, int, int = 32) { return -1; }
template <class T>
__device__ T __shfl_up(T, unsigned) {
  return 77;
}
__device__ int __any(int) { return 5; }

__global__ void without_masks() {
  int lane = threadIdx.x;
  CLAIM(__shfl_down(make_int2(lane, 2 * lane), 3).y == 2 * (lane < 29 ? lane + 3 : lane));
  CLAIM(__shfl_xor(0.5, 1) == -1 && __shfl_up(lane, 1) == 77 && __any(0) == 5);
  if (lane % 2) return;
  CLAIM(__shfl(0.5f + lane, 2, 8) == lane / 8 * 8 + 2.5f && __shfl_down(lane, 2u, 4) == (lane | 2));
  CLAIM(__ballot(lane < 4) == 5 && __all(lane % 2 == 0));
}

// An integer operand makes a function work in double precision.
__global__ void mixed_operands() {
  float third = opaque(1.0f / 3);
  CLAIM(sizeof pow(third, 2) == 8 && sizeof std::pow(third, 2) == 8 &&
        sizeof pow(third, third) == 4);
  CLAIM(pow(third, 2) == (double)third * third && std::pow(opaque(2), -1074) == 0x1p-1074);
  CLAIM(std::pow(third * 6, 3.0f) == 8 && pow(opaque(3), 2) == 9 &&
        std::scalbln(third, 1L << 40) == INFINITY);
  CLAIM(pow(opaque(10.0), 3) == 1000 && tgamma(opaque(6)) == 120 &&
        tgamma(opaque(21)) == 2432902008176640000.0);
  int quotient;
  CLAIM(std::remquo(third * 21, 2.0f, &quotient) == -1 && quotient == 4);
  CLAIM(llrint(NAN) == LLONG_MIN && lround(1e300) == LONG_MAX);
}

__global__ void allocate() {
  int *one = new int(49), *many = new int[3]{1, 2, 3};
  CLAIM(*opaque(one) == 49 && opaque(many)[2] == 3);
  delete one;
  delete[] many;
}

int main() {
  without_masks<<<1, 32>>>();
  mixed_operands<<<1, 1>>>();
  allocate<<<1, 1>>>();
  CLAIM(pow(2.0f, 3) == 8 && std::pow(2.0, 3.0) == 8);
  return verdict();
}
