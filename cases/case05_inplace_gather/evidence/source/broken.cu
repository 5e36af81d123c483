// Reorders the rows of a matrix in place: gathers them into scratch, then copies them back.

#include <cstdint>

#include "kernel.hpp"

// Divides by a fixed number with a multiply and a shift, since a GPU has no integer divider.
class FastDivider {
 public:
  explicit FastDivider(int divisor) : divisor_(divisor) {
    int bits = 0;
    while ((1 << bits) < divisor) ++bits;
    shift_ = 31 + bits;
    multiplier_ = ((std::int64_t{1} << shift_) + divisor - 1) / divisor;
  }

  __device__ int quotient(int n) const { return n * multiplier_ >> shift_; }
  __device__ int remainder(int n) const { return n - quotient(n) * divisor_; }

 private:
  int divisor_;
  int shift_;
  std::int64_t multiplier_;
};

// Each block fills kBytesPerBlock consecutive bytes of scratch[begin, end).
__global__ void gather_to_scratch(Matrix matrix, std::uint8_t* scratch, const std::int64_t* map,
                                  std::int64_t begin, std::int64_t end, FastDivider by_columns) {
  const std::int64_t block_begin = begin + std::int64_t{blockIdx.x} * kBytesPerBlock;
  const std::int64_t block_end = min(block_begin + kBytesPerBlock, end);

  for (std::int64_t index = block_begin + threadIdx.x; index < block_end; index += blockDim.x) {
    const auto row = by_columns.quotient(index);
    const auto column = by_columns.remainder(index);
    scratch[index] = matrix.data[map[row] * matrix.columns + column];
  }
}

cudaError_t gather_rows(Matrix matrix, std::uint8_t* scratch, const std::int64_t* map,
                        std::int64_t first_row, std::int64_t last_row) {
  const std::int64_t begin = first_row * matrix.columns;
  const std::int64_t end = last_row * matrix.columns;
  if (begin == end) return cudaSuccess;

  const FastDivider by_columns(matrix.columns);
  gather_to_scratch<<<gather_blocks(end - begin), kGatherThreads>>>(matrix, scratch, map, begin,
                                                                    end, by_columns);
  return cudaMemcpyAsync(matrix.data + begin, scratch + begin, end - begin,
                         cudaMemcpyDeviceToDevice);
}
