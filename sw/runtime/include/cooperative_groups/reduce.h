/* Reductions and scans over a tile or a coalesced group. They combine values in the order that a
 * GPU does, so that sums of floats round alike. */
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define HEDDLE_OPERATOR(name, expression)                          \
  template <class T>                                               \
  struct name {                                                    \
    __device__ T operator()(T a, T b) const { return expression; } \
  };
HEDDLE_OPERATOR(plus, a + b)
HEDDLE_OPERATOR(less, b < a ? b : a)
HEDDLE_OPERATOR(greater, a < b ? b : a)
HEDDLE_OPERATOR(bit_and, (a & b))
HEDDLE_OPERATOR(bit_or, a | b)
HEDDLE_OPERATOR(bit_xor, a ^ b)
#undef HEDDLE_OPERATOR

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operator combine = {}) {
  for (unsigned span = 1; span < group.size(); span *= 2) {
    T earlier = group.shfl_up(value, span);
    if (group.thread_rank() >= span) value = combine(value, earlier);
  }
  return value;
}

template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operator combine = {}) {
  T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? earlier : T{};
}

template <unsigned threads, class Parent, class T, class Operator>
__device__ T reduce(const thread_block_tile<threads, Parent> &tile, T value, Operator combine) {
  for (unsigned span = threads / 2; span; span /= 2)
    value = combine(value, tile.shfl_xor(value, span));
  return value;
}

template <class T, class Operator>
__device__ T reduce(const coalesced_group &group, T value, Operator combine) {
  if (group.size() == 32) return reduce(thread_block_tile<32>(0, 32), value, combine);
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
