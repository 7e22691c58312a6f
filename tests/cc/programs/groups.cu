// Cooperative groups, in blocks of 16 x 4 threads and of 42.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "claims.h"

namespace cg = cooperative_groups;

__device__ int sum_through(cg::thread_group group, int *room, int value) {
  room[group.thread_rank()] = value;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); i++) sum += room[i];
  group.sync();
  return sum;
}

__global__ void groups() {
  __shared__ int room[64];
  cg::thread_block block = cg::this_thread_block();
  int rank = block.thread_rank();
  CLAIM(cg::this_grid().thread_rank() == blockIdx.x * 64 + rank);
  CLAIM(sum_through(block, room, rank) == 2016);
  CLAIM(sum_through(cg::tiled_partition(block, 4), room + rank / 4 * 4, 1) == 4);

  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  CLAIM(tile.meta_group_rank() == rank / 8 && tile.meta_group_size() == 8);
  CLAIM(tile.shfl(0.5 + rank, 3) == rank / 8 * 8 + 3.5 && tile.ballot(rank % 2) == 0xaa);
  CLAIM(cg::reduce(tile, rank, cg::greater<int>()) == (rank | 7));
  CLAIM(cg::exclusive_scan(tile, 2) == rank % 8 * 2);

  if (rank % 32 % 3 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    CLAIM(active.size() == 11 && active.thread_rank() == rank % 32 / 3);
    CLAIM(cg::reduce(active, rank % 32, cg::plus<int>()) == 165);
  }
}

// Not commutative, so it shows the order in which values meet.
struct Digits {
  __device__ int operator()(int own, int other) const { return own * 10 + other; }
};

__global__ void orders() {
  auto quad = cg::tiled_partition<4>(cg::tiled_partition<16>(cg::this_thread_block()));
  int rank = quad.thread_rank(), all;
  CLAIM(quad.meta_group_size() == 4 && quad.meta_group_rank() == threadIdx.x / 4 % 4);
  CLAIM(cg::inclusive_scan(quad, rank + 1, Digits()) == (rank == 3   ? 451
                                                         : rank == 2 ? 321
                                                                     : 1 + 20 * rank));
  CLAIM(cg::reduce(quad, rank == 0 ? 1e8f : rank == 2 ? -1e8f : 1.0f, cg::plus<float>()) == 2);
  CLAIM(quad.match_all(7, all) == 0xf && all && quad.match_any(rank / 2) == 3 << (rank & 2));
  CLAIM(cg::this_thread().size() == 1 && cg::group_size(quad) == 4);
}

__device__ int squares[256];

__global__ void wide() {
  __shared__ cg::block_tile_memory<256> room;
  __shared__ int copy[256];
  cg::thread_block block = cg::this_thread_block(room);
  auto outer = cg::tiled_partition<128>(block);
  auto inner = cg::tiled_partition<64>(outer);
  const int rank = threadIdx.x;
  CLAIM(outer.meta_group_rank() == rank / 128 && inner.meta_group_rank() == rank / 64 % 2);
  CLAIM(cg::reduce(outer, rank, cg::plus<int>()) == 8128 + rank / 128 * 128 * 128);
  CLAIM(cg::inclusive_scan(outer, 3) == rank % 128 * 3 + 3);
  CLAIM(cg::exclusive_scan(outer, 2.0) == rank % 128 * 2);
  CLAIM(inner.shfl(rank, 40) == rank / 64 * 64 + 40);
  CLAIM(!inner.any(rank == 100) == (rank / 64 != 1));
  CLAIM(cg::tiled_partition<32>(inner).meta_group_size() == 2);

  squares[rank] = rank * rank;
  block.sync();
  cg::memcpy_async(block, copy, squares, sizeof copy);
  cg::wait(block);
  CLAIM(copy[255 - rank] == (255 - rank) * (255 - rank));
}

// The block's last tile is short.
__global__ void partial() {
  int rank = threadIdx.x;
  cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), 8);
  CLAIM(tile.size() == (rank < 40 ? 8 : 2) && tile.thread_rank() == rank % 8);
  CLAIM(sizeof tile.size() == 8);
  cg::thread_group half = cg::tiled_partition(tile, 4);
  CLAIM(half.size() == (rank < 40 ? 4 : 2) && half.thread_rank() == rank % 4);
  half.sync();
}

// Eleven lanes, 0, 3, ... 30, cut into tiles of 4, 4 and 3 ranks.
__global__ void scattered() {
  if (threadIdx.x % 3) return;
  cg::coalesced_group active = cg::coalesced_threads(), tile = cg::tiled_partition(active, 4);
  int rank = threadIdx.x / 3, first = rank / 4 * 4, size = rank < 8 ? 4 : 3, all;
  CLAIM(tile.size() == size && tile.thread_rank() == rank % 4);
  CLAIM(tile.meta_group_rank() == rank / 4 && tile.meta_group_size() == 3);
  CLAIM(tile.shfl(rank, 2) == first + 2 && tile.shfl_up(rank, 1) == max(rank - 1, first));
  CLAIM(tile.shfl_down(rank + 0.5, 2) == (rank + 2 < first + size ? rank + 2 : rank) + 0.5);
  CLAIM(tile.ballot(rank % 2) == (size == 4 ? 0xa : 0x2) && tile.any(rank == 5) == (first == 4));
  CLAIM(tile.match_all(first, all) == (1 << size) - 1 && all && tile.all(rank < 10) == (rank < 8));
  CLAIM(cg::reduce(tile, 1, cg::plus<int>()) == size &&
        cg::exclusive_scan(tile, 3) == rank % 4 * 3);

  cg::coalesced_group pair = cg::tiled_partition(tile, 2);
  CLAIM(pair.size() == (rank < 10 ? 2 : 1) && pair.shfl(rank, 0) == rank / 2 * 2);
  const cg::thread_group &plain = active;
  CLAIM(cg::tiled_partition(plain, 8).size() == (rank < 8 ? 8 : 3));

  cg::coalesced_group side = cg::binary_partition(active, rank > 6);
  CLAIM(side.size() == (rank > 6 ? 4 : 7) && side.meta_group_rank() == (rank > 6));
  cg::coalesced_group kind = cg::labeled_partition(active, 9 - rank % 3);
  CLAIM(kind.thread_rank() == rank / 3 && kind.meta_group_rank() == rank % 3);
  CLAIM(kind.meta_group_size() == 3 && active.match_any(rank / 8) == (rank < 8 ? 0xff : 0x700));
}

int main() {
  wide<<<1, 256>>>();
  orders<<<1, 64>>>();
  partial<<<1, 42>>>();
  scattered<<<1, 32>>>();
  groups<<<2, dim3(16, 4)>>>();
  return verdict();
}
