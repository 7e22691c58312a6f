/* Reductions and scans over a tile or a coalesced group. Within a warp they combine values in the
 * order that a GPU does, so that sums of floats round alike. */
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

/* Each takes its group twice: the second says whether it spans warps. */
namespace details {
template <class T, class Operator, class Group>
__device__ T scan(const Group &group, const thread_group &, T value, Operator combine,
                  bool is_inclusive) {
  for (unsigned span = 1; span < group.size(); span *= 2) {
    T earlier = group.shfl_up(value, span);
    if (group.thread_rank() >= span) value = combine(value, earlier);
  }
  if (is_inclusive) return value;
  T earlier = group.shfl_up(value, 1);
  return group.thread_rank() ? earlier : T{};
}

template <class T, class Operator, class Group, unsigned threads>
__device__ T scan(const Group &, const WideTile<threads> &tile, T value, Operator combine,
                  bool is_inclusive) {
  thread_block_tile<32> warp(0, 32);
  value = scan(warp, warp, value, combine, true);
  T before = warp.shfl_up(value, 1),
    earlier = tile.across_warps(value, 31, 0, tile.thread_rank() / 32, combine);
  if (!is_inclusive && warp.thread_rank() == 0) return tile.thread_rank() ? earlier : T{};
  if (!is_inclusive) value = before;
  return tile.thread_rank() < 32 ? value : combine(value, earlier);
}

template <class T, class Operator, class Tile>
__device__ T butterfly(const Tile &tile, const thread_group &, T value, Operator combine) {
  for (unsigned span = tile.size() / 2; span; span /= 2)
    value = combine(value, tile.shfl_xor(value, span));
  return value;
}

template <class T, class Operator, class Tile, unsigned threads>
__device__ T butterfly(const Tile &, const WideTile<threads> &tile, T value, Operator combine) {
  thread_block_tile<32> warp(0, 32);
  return tile.across_warps(butterfly(warp, warp, value, combine), 0, 0, threads / 32, combine);
}
}  // namespace details

template <class Group, class T, class Operator = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operator combine = {}) {
  return details::scan(group, group, value, combine, true);
}

template <class Group, class T, class Operator = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operator combine = {}) {
  return details::scan(group, group, value, combine, false);
}

template <unsigned threads, class Parent, class T, class Operator>
__device__ T reduce(const thread_block_tile<threads, Parent> &tile, T value, Operator combine) {
  return details::butterfly(tile, tile, value, combine);
}

template <class T, class Operator>
__device__ T reduce(const coalesced_group &group, T value, Operator combine) {
  if (group.size() == 32) return reduce(thread_block_tile<32>(0, 32), value, combine);
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
