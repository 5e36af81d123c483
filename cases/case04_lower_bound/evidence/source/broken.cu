// A vectorised lower_bound: a for-each over the needles, zipped with an output iterator.

#include <climits>
#include <cstdint>

#include "kernel.hpp"

// An output iterator over a column of 32-bit or 64-bit indices.
struct IndexWriter {
  char* position;
  int width;

  __device__ IndexWriter operator+(int i) const { return {position + i * width, width}; }
  __device__ const IndexWriter& operator*() const { return *this; }
  __device__ IndexWriter operator[](int i) const { return *this + i; }

  __device__ void operator=(int index) const {
    if (width == 8) {
      *reinterpret_cast<std::int64_t*>(position) = index;
    } else {
      *reinterpret_cast<std::int32_t*>(position) = index;
    }
  }
};

struct Query {
  const int& needle;
  const IndexWriter& place;
};

// Walks the needles and the output together.
struct Zip {
  const int* needles;
  IndexWriter places;

  __device__ Zip operator+(int i) const { return {needles + i, places + i}; }
  __device__ Query operator*() const { return {*needles, *places}; }
  __device__ Query operator[](int i) const { return *(*this + i); }
};

// Bisects down to one tile of the haystack, then counts the smaller values in it.
struct Search {
  static constexpr int kTile = 16;
  const int* haystack;
  int size;

  __device__ void operator()(Query query) const {
    int low = 0;
    for (int high = size; high - low > kTile;) {
      const int middle = low + (high - low) / 2;
      if (haystack[middle] < query.needle) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    int tile[kTile];
    for (int i = 0; i < kTile; ++i) tile[i] = i < size - low ? haystack[low + i] : INT_MAX;
    for (int i = 0; i < kTile; ++i) low += tile[i] < query.needle;
    query.place = low;
  }
};

template <typename Iterator, typename Function>
__global__ void for_each(Iterator first, int count, Function function) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) function(first[i]);
}

void find_lower_bounds(const int* haystack, int size, const int* needles, int count,
                       IndexColumn places) {
  const Zip queries{needles, {static_cast<char*>(places.data), places.width}};
  for_each<<<search_blocks(count), kSearchThreads>>>(queries, count, Search{haystack, size});
}
