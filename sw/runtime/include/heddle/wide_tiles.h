/* Tiles of several warps, as part of cooperative_groups.h. Their warps meet in shared memory. */
#pragma once

namespace cooperative_groups {

/* Programs for GPUs before sm_80 bring this room. The tiles have their own. */
template <unsigned threads = 1024>
struct block_tile_memory {};

template <unsigned threads>
__device__ thread_block this_thread_block(block_tile_memory<threads> &) {
  return {};
}

namespace details {
template <unsigned threads>
class WideTile {
 public:
  /* All of the parent's threads make their tiles together. */
  template <class Parent>
  __device__ WideTile(Within<Parent> within)
      : tile(within.parent.thread_rank() / threads), tiles(within.parent.size() / threads) {
    const Parent &parent = within.parent;
    if (parent.size() % threads) __trap();
    parent.sync();
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  __device__ static constexpr unsigned num_threads() { return threads; }
  __device__ static constexpr unsigned size() { return threads; }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % threads; }
  __device__ unsigned meta_group_rank() const { return tile; }
  __device__ unsigned meta_group_size() const { return tiles; }

  __device__ static void sync() {
    __syncwarp();
    if (thread_rank() % 32 == 0) {
      __threadfence_block();
      unsigned all = (atomicAdd(arrivals(), 1) / warps + 1) * warps;
      while ((int)(*(volatile unsigned *)arrivals() - all) < 0) continue;
      __threadfence_block();
    }
    __syncwarp();
  }

  /* Combines, in order, the values that `lane` has in `count` warps from `first` on. */
  template <class T, class Operator>
  __device__ static T across_warps(T value, unsigned lane, unsigned first, unsigned count,
                                   Operator combine) {
    __shared__ __align__(alignof(T)) char room[32][sizeof(T)];
    T *values = (T *)room + thread_block::thread_rank() / threads * warps;
    if (thread_rank() % 32 == lane) values[thread_rank() / 32] = value;
    sync();
    value = values[first];
    for (unsigned warp = first + 1; warp < first + count; warp++)
      value = combine(value, values[warp]);
    sync();
    return value;
  }

  template <class T>
  __device__ static T shfl(T value, unsigned rank) {
    return across_warps(value, rank % 32, rank % threads / 32, 1, [](T a, T) { return a; });
  }
  __device__ static int any(int vote) {
    return across_warps(__any_sync(~0U, vote), 0, 0, warps, [](int a, int b) { return a | b; });
  }
  __device__ static int all(int vote) { return !any(!vote); }

 private:
  static const unsigned warps = threads / 32;

  __device__ static unsigned *arrivals() {
    __shared__ unsigned counts[1024 / threads];
    return counts + thread_block::thread_rank() / threads;
  }

  unsigned tile, tiles;
};
}  // namespace details

#define HEDDLE_WIDE(threads)                                                     \
  template <class Parent>                                                        \
  class thread_block_tile<threads, Parent> : public details::WideTile<threads> { \
   public:                                                                       \
    using details::WideTile<threads>::WideTile;                                  \
    __device__ thread_block_tile(const details::WideTile<threads> &other)        \
        : details::WideTile<threads>(other) {}                                   \
  };
HEDDLE_WIDE(64)
HEDDLE_WIDE(128)
HEDDLE_WIDE(256)
HEDDLE_WIDE(512)
#undef HEDDLE_WIDE

}  // namespace cooperative_groups
