// The host's accesses to memory from cudaHostRegister, whose pages are the program's own.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "small_work.cuh"

/// Not aligned to pages. malloc puts a small one among other data, and maps a large one by itself.
struct Registered {
  explicit Registered(size_t count) : cells(count, -1), bytes(count * sizeof(int)) {
    cudaHostRegister(cells.data(), bytes, cudaHostRegisterMapped);
  }
  ~Registered() { cudaHostUnregister(cells.data()); }

  std::vector<int> cells;
  size_t bytes;
};

constexpr size_t small = 8000;
constexpr size_t large = 1 << 20;

void read_too_soon(size_t count, size_t index) {
  Registered host(count);
  const Buffer<int> zeros(count);
  cudaMemcpyAsync(host.cells.data(), zeros, host.bytes, cudaMemcpyDefault);
  std::printf("%d\n", host.cells[index]);  // reads too soon
}

SCENARIO(middle_of_a_small_one) { read_too_soon(small, small / 2); }
SCENARIO(start_of_a_small_one) { read_too_soon(small, 0); }
SCENARIO(start_of_a_large_one) { read_too_soon(large, 0); }
SCENARIO(end_of_a_large_one) { read_too_soon(large, large - 1); }

SCENARIO(start_of_a_second_large_one) {
  { const Registered first(large); }
  read_too_soon(large, 0);
}

SCENARIO(written_under_a_short_copy) {
  Registered host(large);
  const Buffer<int> cells(4);
  cudaMemcpyAsync(cells, &host.cells[1], 4 * sizeof(int), cudaMemcpyDefault);
  host.cells[0] = 5;
  host.cells[4] = 5;  // overwrites the source
}

SCENARIO(read_under_a_kernel) {
  Registered host(large);
  put<<<1, 1>>>(host.cells.data(), 7);
  std::printf("%d\n", host.cells[0]);  // reads the kernel's result
}

SCENARIO(whole_pages) {
  constexpr size_t bytes = 4096;
  auto* const cells = static_cast<int*>(std::aligned_alloc(bytes, bytes));
  cudaHostRegister(cells, bytes, cudaHostRegisterDefault);
  cudaMemsetAsync(cells, 0, bytes);
  cells[0] = 1;  // writes under a memset
  cudaHostUnregister(cells);
  std::free(cells);
}

SCENARIO(read_after_a_long_pause) {
  Registered host(large);
  put<<<1, 1>>>(host.cells.data(), 7);
  usleep(400'000);
  std::printf("%d\n", host.cells[0]);  // reads after a pause
}

void use_in_halves(size_t count) {
  Registered host(count);
  const Buffer<int> cells(count);
  const size_t half = count / 2;
  cudaMemcpyAsync(cells, host.cells.data(), half * sizeof(int), cudaMemcpyDefault);
  std::printf("%d ", std::fwrite(host.cells.data(), sizeof(int), half, std::tmpfile()) == half);
  std::fill_n(host.cells.begin() + half, half, 5);
  std::printf("%d ", host.cells[half / 2]);
  cudaDeviceSynchronize();
  std::fill_n(host.cells.begin(), half, 6);
  std::printf("%d\n", cells.read()[half / 2]);
}

SCENARIO(small_one_in_halves) { use_in_halves(small); }
SCENARIO(large_one_in_halves) { use_in_halves(large); }

SCENARIO(copies_that_block) {
  Registered host(4);
  const Buffer<int> zeros(4);
  cudaMemcpy(host.cells.data(), zeros, host.bytes, cudaMemcpyDefault);
  print("cells", host.cells);
}

SCENARIO(read_once_unregistered) {
  std::vector<int> host(large, -1);
  const Buffer<int> zeros(large);
  cudaHostRegister(host.data(), large * sizeof(int), cudaHostRegisterDefault);
  cudaMemcpyAsync(host.data(), zeros, large * sizeof(int), cudaMemcpyDefault);
  cudaHostUnregister(host.data());
  std::printf("%d\n", host[large / 2]);
}

void spin_on(size_t count) {
  Registered host(count);
  put<<<1, 1>>>(host.cells.data(), 1);
  while (*static_cast<volatile int*>(host.cells.data()) != 1) continue;
}

SCENARIO(spins_on_a_small_one) { spin_on(1); }
SCENARIO(spins_on_a_large_one) { spin_on(large); }

/// It is never unregistered, and another stream still has work.
void free_after_a_copy(bool waits) {
  std::vector<int> host(large);
  const Buffer<int> cells(large + 1);
  const cudaStream_t stream = new_stream();
  cudaHostRegister(host.data(), large * sizeof(int), cudaHostRegisterDefault);
  put<<<1, 1, 0, new_stream()>>>(cells + large, 7);
  cudaMemcpyAsync(host.data(), cells, large * sizeof(int), cudaMemcpyDefault, stream);
  if (waits) cudaStreamSynchronize(stream);
  host = std::vector<int>();
}

SCENARIO(freed_after_a_wait) { free_after_a_copy(true); }
SCENARIO(freed_under_a_copy) { free_after_a_copy(false); }

SCENARIO(null_pointer) {
  Registered host(small);
  const Buffer<int> cells(small);
  cudaMemcpyAsync(cells, host.cells.data(), host.bytes, cudaMemcpyDefault);
  *static_cast<volatile int*>(Buffer<int>(0).get()) = 1;
}
