// A library's collectives in the user's kernel, with and without the threads that they count on.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "twins.cuh"

namespace cg = cooperative_groups;

TWINS(block_too_small, 1, 64) {
  using Reduce = cub::BlockReduce<float, is_faulty ? 128 : 64>;
  __shared__ typename Reduce::TempStorage storage;
  const float total = Reduce(storage).Sum(1.0f);  // block_too_small: uninitialized, inlined
  if (threadIdx.x == 0) *words = total;
}

TWINS(tile_has_exited, 1, 32) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  if (is_faulty && threadIdx.x >= n) return;
  const float sum = cg::reduce(tile, 1.0f, cg::plus<float>());  // tile_has_exited: barrier, inlined
  if (threadIdx.x == 0) *words = sum;
}

CORRECT(partial_warp, 1, 50) {
  using Reduce = cub::BlockReduce<float, 50>;
  using Scan = cub::BlockScan<float, 50>;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Scan::TempStorage scan;
  const auto larger = [](float a, float b) { return a > b ? a : b; };
  const float peak = Reduce(reduce).Reduce(float(own()), larger, n);
  if (threadIdx.x == 0) *words = peak;
  float running;
  Scan(scan).InclusiveScan(float(own()), running, larger);
  words[1 + own()] = running;
}

CORRECT(partial_tile, 1, 64) {
  using Load = cub::BlockLoad<int, 64, 3, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64>;
  __shared__ Load::TempStorage load;
  __shared__ Scan::TempStorage scan;
  int items[3];
  Load(load).Load(words, items, n);
  Scan(scan).InclusiveSum(items, items);
  for (int i = 0; i < 3 && 3 * own() + i < n; ++i) words[256 + 3 * own() + i] = items[i];
}

CORRECT(coalesced_maximum, 1, 64) {
  if (threadIdx.x % 3 == 0 || threadIdx.x < n)
    words[own()] = cg::reduce(cg::coalesced_threads(), float(own()), cg::greater<float>());
}

CORRECT(part_of_a_warp, 1, 32) {
  using Reduce = cub::WarpReduce<float>;
  __shared__ Reduce::TempStorage storage;
  if (threadIdx.x >= n) return;
  const float total = Reduce(storage).Sum(1.0f, n);
  if (threadIdx.x == 0) *words = total;
}

CORRECT(wide_tile_twice, 1, 128) {
  __shared__ cg::block_tile_memory<128> memory;
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
  const float peak = cg::reduce(tile, float(own()), cg::greater<float>());
  words[own()] = cg::reduce(tile, peak, cg::plus<float>());
}
