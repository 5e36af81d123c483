// Takes its buffers from one large allocation, as a framework does. NO_CACHE=1 turns that off.
#include <vector>

#include "check.cuh"

class Allocator {
 public:
  ~Allocator() {
    for (char* block : blocks_) cudaFree(block);
  }

  int* take(size_t count) {
    const size_t bytes = count * sizeof(int);
    if (std::getenv("NO_CACHE") != nullptr) return reinterpret_cast<int*>(allocate(bytes));
    if (blocks_.empty()) allocate(size_t{1} << 20);  // ample for this program
    char* const start = blocks_.front() + used_;
    used_ += (bytes + 511) / 512 * 512;
    return reinterpret_cast<int*>(start);
  }

 private:
  char* allocate(size_t bytes) {
    CHECK(cudaMalloc(&blocks_.emplace_back(), bytes));
    return blocks_.back();
  }

  std::vector<char*> blocks_;
  size_t used_ = 0;
};

constexpr int pages = 100;

__global__ void number_pages(int* numbers) {
  const int page = threadIdx.x + 1;
  numbers[page] = page;
}

int main() {
  Allocator allocator;
  number_pages<<<1, pages>>>(allocator.take(pages));
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  std::puts("finished");
}
