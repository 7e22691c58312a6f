/* Cooperative groups: a block, its tiles, and the lanes that are active together.
 * A grid has a barrier if its launch was cooperative. */
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

namespace details {
struct Partition;

/* What a tile is cut from. */
template <class Parent>
struct Within {
  const Parent &parent;
};
}  // namespace details

/* A whole block, or some lanes of one warp, whose ranks are in the order of the lanes. */
class thread_group {
 public:
  __device__ unsigned long long num_threads() const {
    return lanes ? __popc(lanes) : blockDim.x * blockDim.y * blockDim.z;
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const {
    return lanes ? __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt()) : rank_in_block();
  }
  __device__ void sync() const { lanes ? __syncwarp(lanes) : __syncthreads(); }

 protected:
  __device__ explicit thread_group(unsigned mask) : lanes(mask) {}

  __device__ static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }

  /* The lanes of this thread's tile, when a warp is cut into tiles of `threads`. */
  __device__ static unsigned tile_lanes(unsigned threads) {
    return ~0U >> (32 - threads) << (__nvvm_read_ptx_sreg_laneid() & -threads);
  }

  unsigned lanes; /* zero for a block */

  friend details::Partition;
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group(0) {}
  __device__ static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned size() { return num_threads(); }
  __device__ static unsigned thread_rank() { return rank_in_block(); }
  __device__ static void sync() { __syncthreads(); }
  struct arrival_token {};
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token) { sync(); }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 dim_threads() { return blockDim; }
  __device__ static dim3 group_dim() { return blockDim; }
};

namespace details {
/* Applies a 32-bit shuffle to each word of any trivially copyable value. */
template <class T, class Shuffle>
__device__ T shuffle_words(T value, Shuffle shuffle) {
  int words[(sizeof value + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (int &word : words) word = shuffle(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}
}  // namespace details

class coalesced_group : public thread_group {
 public:
  __device__ explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned siblings = 1)
      : thread_group(mask), part(rank), parts(siblings) {}

  __device__ unsigned num_threads() const { return __popc(lanes); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const {
    return __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt());
  }
  __device__ unsigned meta_group_rank() const { return part; }
  __device__ unsigned meta_group_size() const { return parts; }
  __device__ void sync() const { __syncwarp(lanes); }
  __device__ int any(int vote) const { return __any_sync(lanes, vote); }
  __device__ int all(int vote) const { return __all_sync(lanes, vote); }
  __device__ unsigned ballot(int vote) const { return by_rank(__ballot_sync(lanes, vote)); }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes, value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int &all) const {
    return by_rank(__match_all_sync(lanes, value, &all));
  }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    int lane = __fns(lanes, 0, rank % size() + 1);
    return details::shuffle_words(value, [&](int word) { return __shfl_sync(lanes, word, lane); });
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

 private:
  /* Moves each member's bit from its lane to its rank. */
  __device__ unsigned by_rank(unsigned by_lane) const {
    if (lanes == ~0U) return by_lane;
    unsigned packed = 0;
    for (unsigned rest = lanes, bit = 1; rest; rest &= rest - 1, bit <<= 1)
      if (by_lane & rest & -rest) packed |= bit;
    return packed;
  }

  unsigned part, parts;
};

template <unsigned threads, class Parent = void>
class thread_block_tile : public thread_group {
  static_assert(threads <= 32 && 32 % threads == 0, "a tile's size is a power of two, up to 512");

 public:
  __device__ thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : thread_group(tile_lanes(threads)),
        tile(parent_rank / threads),
        tiles((parent_size + threads - 1) / threads) {}
  template <class Group>
  __device__ thread_block_tile(details::Within<Group> within)
      : thread_block_tile(within.parent.thread_rank(), within.parent.size()) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<threads, Other> &other)
      : thread_block_tile(other.meta_group_rank() * threads, other.meta_group_size() * threads) {}

  __device__ static constexpr unsigned num_threads() { return threads; }
  __device__ static constexpr unsigned size() { return threads; }
  __device__ static unsigned thread_rank() { return __nvvm_read_ptx_sreg_laneid() % threads; }
  __device__ unsigned meta_group_rank() const { return tile; }
  __device__ unsigned meta_group_size() const { return tiles; }
  __device__ void sync() const { __syncwarp(lanes); }
  __device__ int any(int vote) const { return __any_sync(lanes, vote); }
  __device__ int all(int vote) const { return __all_sync(lanes, vote); }
  __device__ unsigned ballot(int vote) const { return by_rank(__ballot_sync(lanes, vote)); }
  template <class T>
  __device__ unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes, value));
  }
  template <class T>
  __device__ unsigned match_all(T value, int &all) const {
    return by_rank(__match_all_sync(lanes, value, &all));
  }

#define HEDDLE_SHUFFLE(name)                                                           \
  template <class T>                                                                   \
  __device__ T name(T value, unsigned lane) const {                                    \
    return details::shuffle_words(                                                     \
        value, [&](int word) { return __##name##_sync(lanes, word, lane, threads); }); \
  }
  HEDDLE_SHUFFLE(shfl)
  HEDDLE_SHUFFLE(shfl_up)
  HEDDLE_SHUFFLE(shfl_down)
  HEDDLE_SHUFFLE(shfl_xor)
#undef HEDDLE_SHUFFLE

 private:
  __device__ unsigned by_rank(unsigned by_lane) const {
    return (by_lane & lanes) >> (__ffs(lanes) - 1);
  }

  unsigned tile, tiles;
};

class grid_group {
 public:
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  __device__ static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  __device__ static unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  __device__ static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long size() { return num_threads(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static bool is_valid() { return barrier(); }

  /* The blocks' arrivals add up to the top bit of a word, which so turns over as the last comes. */
  struct arrival_token {
    unsigned before;
  };
  __device__ static arrival_token barrier_arrive() {
    arrival_token token = {0};
    if (!is_valid()) __builtin_trap();
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      __threadfence();
      token.before =
          atomicAdd(barrier(), block_rank() ? 1 : top_bit - (unsigned)(num_blocks() - 1));
    }
    return token;
  }
  __device__ static void barrier_wait(arrival_token token) {
    if (thread_block::thread_rank() == 0) {
      while (!((*(volatile unsigned *)barrier() ^ token.before) & top_bit)) continue;
      __threadfence();
    }
    __syncthreads();
  }
  __device__ static void sync() { barrier_wait(barrier_arrive()); }

 private:
  static const unsigned top_bit = 1U << 31;

  __device__ static unsigned *barrier() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return (unsigned *)((unsigned long long)high << 32 | low);
  }
};

__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__device__ inline thread_block_tile<1> this_thread() { return {0, 1}; }

namespace details {
struct Partition {
  /* This thread's run of `threads` ranks. The parent's last may be short. */
  __device__ static unsigned tile(const thread_group &parent, unsigned threads) {
    if (threads == 0 || threads > 32 || 32 % threads) __trap();
    unsigned first = parent.thread_rank() & -threads,
             count = min(threads, (unsigned)parent.size() - first);
    if (!parent.lanes) return ~0U >> (32 - count) << first % 32;
    unsigned lowest = __fns(parent.lanes, 0, first + 1),
             highest = __fns(parent.lanes, 0, first + count);
    return parent.lanes & ~0U << lowest & ~0U >> (31 - highest);
  }

  __device__ static thread_group plain(unsigned lanes) { return thread_group(lanes); }

  __device__ static coalesced_group by_vote(const thread_group &parent, bool vote) {
    unsigned ayes = __ballot_sync(parent.lanes, vote), own = parent.lanes & (vote ? ayes : ~ayes);
    return own == parent.lanes ? coalesced_group(own) : coalesced_group(own, vote, 2);
  }

  /* The parts are in the order of their first members. */
  template <class Label>
  __device__ static coalesced_group by_label(const thread_group &parent, Label label) {
    if (__is_same(Label, bool)) return by_vote(parent, label);
    unsigned own = __match_any_sync(parent.lanes, label), first = own & -own;
    unsigned firsts = __ballot_sync(parent.lanes, first == __nvvm_read_ptx_sreg_lanemask_eq());
    return coalesced_group(own, __popc(firsts & (first - 1)), __popc(firsts));
  }
};
}  // namespace details

template <unsigned threads>
__device__ thread_block_tile<threads, thread_block> tiled_partition(const thread_block &parent) {
  return details::Within<thread_block>{parent};
}

template <unsigned threads, unsigned more, class Outer>
__device__ thread_block_tile<threads, thread_block_tile<more, Outer>> tiled_partition(
    const thread_block_tile<more, Outer> &parent) {
  static_assert(threads <= more, "a tile cannot be larger than its parent");
  return details::Within<thread_block_tile<more, Outer>>{parent};
}

__device__ inline thread_group tiled_partition(const thread_group &parent, unsigned threads) {
  return details::Partition::plain(details::Partition::tile(parent, threads));
}

__device__ inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned threads) {
  unsigned lanes = details::Partition::tile(parent, threads);
  if (parent.size() <= threads) return parent;
  return coalesced_group(lanes, parent.thread_rank() / threads,
                         (parent.size() + threads - 1) / threads);
}

template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group &parent, Label label) {
  static_assert(sizeof parent.ballot(0), "the parent must be a tile or a coalesced group");
  return details::Partition::by_label(parent, label);
}

template <class Group>
__device__ coalesced_group binary_partition(const Group &parent, bool vote) {
  return labeled_partition(parent, vote);
}

template <class Group>
__device__ void sync(const Group &group) {
  group.sync();
}

template <class Group>
__device__ auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
__device__ auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}

}  // namespace cooperative_groups

#include "heddle/wide_tiles.h"
