// The host's accesses to CUDA's memory, beside queued work.
#include <algorithm>
#include <atomic>
#include <cassert>
#include <fstream>
#include <thread>

#include "small_work.cuh"

SCENARIO(counter_read_too_soon) {
  const Managed total;
  tally<<<1, 32>>>(total);      // queues the tally
  std::printf("%d\n", *total);  // reads the total
}

SCENARIO(race_after_much_other_work) {
  const Managed cells(1 << 20);
  put<<<1, 1>>>(cells + (1 << 20) - 1, 7);
  for (int i = 0; i < 1 << 20; ++i) cells[i] = i;  // reaches the last cell
}

SCENARIO(member_of_a_copied_struct) {
  const Managed cells;
  put<<<1, 1>>>(cells + 3, 7);
  const int4 copy = *reinterpret_cast<const int4*>(cells + 0);  // copies the struct
  std::printf("%d\n", copy.x);
}

SCENARIO(stale_value_fails_an_assertion) {
  const Managed cell;
  put<<<1, 1>>>(cell, 7);
  assert(*cell == 7);  // asserts too soon
}

SCENARIO(file_written_too_soon) {
  const Managed cells(4096);
  fill<<<16, 256>>>(cells, 1);
  std::FILE* const file = std::tmpfile();
  std::printf("%zu\n", std::fwrite(cells, sizeof(int), 4096, file));  // writes the file
}

SCENARIO(neighbouring_bytes) {
  const Managed cells(2048);
  fill<<<4, 256>>>(cells, 2);
  for (int i = 1; i < 2048; i += 2) cells[i] = 2;
  cudaDeviceSynchronize();
  std::printf("%d %d\n", cells[2046], cells[2047]);
}

SCENARIO(files_beside_a_kernel) {
  const Managed cells(8192);
  char* const spare = reinterpret_cast<char*>(cells + 1);
  std::FILE* const file = std::tmpfile();
  put<<<1, 1>>>(cells, 7);
  std::printf("%zu ", std::fwrite(spare, 1, 20000, file));
  std::rewind(file);
  put<<<1, 1>>>(cells, 8);
  std::printf("%zu ", std::fread(spare, 1, 20000, file));
  put<<<1, 1>>>(cells, 9);
  std::printf("%d ", std::ofstream("/dev/null").write(spare, 20000).flush().good());
  std::printf("%d\n", std::system("true"));
}

SCENARIO(threads_share_a_page) {
  const Managed cells;
  std::vector<std::thread> workers;
  for (int i = 0; i < 4; ++i) {
    workers.emplace_back([cell = cells + i] {
      for (int round = 0; round < 100; ++round) {
        tally<<<1, 1, 0, cudaStreamPerThread>>>(cell);
        cudaStreamSynchronize(cudaStreamPerThread);
        ++*cell;
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  print("cells", std::vector<int>(cells + 0, cells + 4));
}

SCENARIO(result_reused_too_soon) {
  const Managed scale;
  put<<<1, 1>>>(scale, 7);
  std::vector<int> scaled(1000);
  for (int i = 0; i < 1000; ++i) scaled[i] = i * *scale;  // reuses the result
}

SCENARIO(spins_on_plain_flags) {
  const Managed cell;
  const volatile int* const flag = cell;
  for (int round = 1; round <= 20; ++round) put<<<1, 1>>>(cell, round);
  while (*flag < 20) continue;
  std::printf("%d\n", *flag);
}

SCENARIO(volatile_results_read_too_soon) {
  const Managed cells;
  fill_volatile<<<1, 64>>>(cells);
  std::printf("%d\n", cells[5]);  // reads one of the results
}

SCENARIO(looks_at_flags) {
  const Managed cells;
  const volatile int* const flags = cells;
  fill_volatile<<<1, 1>>>(cells + 100);
  std::printf("%d\n", flags[100]);
  fill_volatile<<<1, 100>>>(cells);
  while (std::count(flags, flags + 100, 7) != 100) continue;
}

enum class Publishing { rightly, by_release, no_fence, device_fence, no_barrier, too_late };

__global__ void publish(int* data, int* flag, Publishing how) {
  if (how != Publishing::too_late) data[threadIdx.x] = 7;
  if (how != Publishing::no_barrier) __syncthreads();
  if (threadIdx.x == 0 && how == Publishing::by_release) {
    asm volatile("st.release.sys.u32 [%0], 1;" ::"l"(flag) : "memory");
  } else if (threadIdx.x == 0) {
    if (how == Publishing::device_fence) {
      __threadfence();
    } else if (how != Publishing::no_fence) {
      __threadfence_system();
    }
    *static_cast<volatile int*>(flag) = 1;
  }
  if (how == Publishing::too_late) data[threadIdx.x] = 7;
}

void take_published(Publishing how, bool waits = false) {
  const Managed data, flag;
  publish<<<1, 128>>>(data, flag, how);
  while (*static_cast<volatile int*>(flag.cells) == 0) continue;
  if (waits) cudaStreamSynchronize(nullptr);
  std::printf("%d\n", data[100]);  // takes the data
}

SCENARIO(published_rightly) { take_published(Publishing::rightly); }
SCENARIO(published_by_release) { take_published(Publishing::by_release); }
SCENARIO(published_by_a_wait) { take_published(Publishing::no_fence, true); }
SCENARIO(published_with_no_fence) { take_published(Publishing::no_fence); }
SCENARIO(published_with_a_device_fence) { take_published(Publishing::device_fence); }
SCENARIO(published_with_no_barrier) { take_published(Publishing::no_barrier); }
SCENARIO(published_too_late) { take_published(Publishing::too_late); }

void print_cell(void* cell) {
  std::printf("%d\n", *static_cast<int*>(cell));  // prints in a host function
}

SCENARIO(host_function_in_the_wrong_stream) {
  const Managed cell;
  put<<<1, 1, 0, new_stream()>>>(cell, 7);
  cudaLaunchHostFunc(new_stream(), print_cell, cell);
}

SCENARIO(host_functions_in_their_own_streams) {
  const Managed cells;
  for (int i = 0; i < 3; ++i) {
    const cudaStream_t stream = new_stream();
    put<<<1, 1, 0, stream>>>(cells + i, 7);
    cudaLaunchHostFunc(stream, print_cell, cells + i);
    put<<<1, 1, 0, stream>>>(cells + i, 8);
  }
}

SCENARIO(host_function_signals_too_soon) {
  static std::atomic<bool> is_ready;
  const Managed cell;
  cudaLaunchHostFunc(
      nullptr, [](void*) { is_ready = true; }, nullptr);
  put<<<1, 1>>>(cell, 7);
  while (!is_ready) continue;
  std::printf("%d\n", *cell);  // trusts the signal
}

SCENARIO(device_pointer_given_to_the_system) {
  const Buffer<int> cells(4096);
  std::printf("%zu\n", std::fwrite(cells, sizeof(int), 4096, std::tmpfile()));  // saves it
}

SCENARIO(device_pointer) {
  int* cells = nullptr;
  cudaMalloc(&cells, 16);         // allocates on the device
  std::printf("%d\n", cells[2]);  // dereferences it
}

SCENARIO(freed_pinned_memory) {
  int* cell = nullptr;
  cudaMallocHost(&cell, 16);
  cudaFreeHost(cell);
  *cell = 1;  // writes to freed memory
}

SCENARIO(null_pointer) { *static_cast<volatile int*>(Buffer<int>(0).get()) = 1; }
