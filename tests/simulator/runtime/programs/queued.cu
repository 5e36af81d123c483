// Queued work and the host, where a GPU cannot be asked or gives no single answer.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <fstream>
#include <thread>

#include "scenario.cuh"

__global__ void put(int* cell, int value) { *cell = value; }
__global__ void fetch(const int* from, int* to) { *to = *from; }
__global__ void tally(int* total) { atomicAdd(total, 1); }
__global__ void fill(int* values, int stride) {
  values[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = 1;
}

static cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

struct Managed {
  explicit Managed(size_t count = 1024) { cudaMallocManaged(&cells, count * sizeof(int)); }
  ~Managed() { cudaFree(cells); }
  operator int*() const { return cells; }

  int* cells = nullptr;
};

SCENARIO(stream_made_later) {
  const Buffer<int> cells(65);
  fill<<<1, 64, 0, new_stream(cudaStreamDefault)>>>(cells, 1);
  fetch<<<1, 1, 0, new_stream(cudaStreamDefault)>>>(cells + 5, cells + 64);
  std::printf("%d\n", cells.read()[64]);
}

SCENARIO(only_what_is_awaited_runs) {
  const Buffer<int> cells(2);
  const cudaStream_t reader = new_stream();
  put<<<1, 1, 0, new_stream()>>>(cells, 7);
  int seen = -1;
  cudaMemcpyAsync(&seen, cells, sizeof seen, cudaMemcpyDefault, reader);
  std::printf("%d\n", seen);
}

SCENARIO(joined_but_not_forked) {
  const Buffer<int> cells(3);
  const cudaStream_t own = new_stream();
  const cudaStream_t helper = new_stream();
  cudaEvent_t joined;
  cudaEventCreate(&joined);
  put<<<1, 1, 0, own>>>(cells, 7);
  fetch<<<1, 1, 0, helper>>>(cells, cells + 1);
  cudaEventRecord(joined, helper);
  cudaStreamWaitEvent(own, joined);
  fetch<<<1, 1, 0, own>>>(cells + 1, cells + 2);
  cudaStreamSynchronize(own);
  print("cells", cells.read());
}

SCENARIO(pageable_upload) {
  const Buffer<int> cells(2);
  const int value = 7;
  cudaMemcpy(cells, &value, sizeof value, cudaMemcpyHostToDevice);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  cudaDeviceSynchronize();
  print("cells", cells.read());
}

SCENARIO(consumer_reads_unwritten_memory) {
  int* cells = nullptr;
  cudaMalloc(&cells, 2 * sizeof(int));
  put<<<1, 1, 0, new_stream()>>>(cells, 7);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  cudaFree(cells);
}

SCENARIO(producer_long_ago) {
  const Buffer<int> cells(3);
  const cudaStream_t busy = new_stream();
  put<<<1, 1, 0, new_stream()>>>(cells, 7);
  for (int i = 0; i < 5000; ++i) tally<<<1, 1, 0, busy>>>(cells + 2);
  fetch<<<1, 1, 0, busy>>>(cells, cells + 1);
}

SCENARIO(host_function_that_nobody_awaits) {
  const Buffer<int> cells(2);
  const cudaStream_t producer = new_stream();
  put<<<1, 1, 0, producer>>>(cells, 7);
  cudaLaunchHostFunc(
      producer, [](void*) {}, nullptr);
  fetch<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
}

SCENARIO(pool_memory_freed_at_once) {
  const cudaStream_t stream = new_stream();
  int* cell = nullptr;
  cudaMallocAsync(&cell, sizeof(int), stream);
  put<<<1, 1, 0, stream>>>(cell, 7);
  cudaFree(cell);
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamSynchronize(stream));
}

SCENARIO(pool_memory_freed_under_a_memset) {
  const cudaStream_t stream = new_stream();
  int* cell = nullptr;
  cudaMallocAsync(&cell, sizeof(int), stream);
  cudaMemsetAsync(cell, 0, sizeof(int), stream);
  cudaFree(cell);
}

__global__ void say_and_put(int* cell) {
  printf("kernel\n");
  *cell = 1;
}

SCENARIO(queued_at_exit) { say_and_put<<<1, 1>>>(nullptr); }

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

SCENARIO(spins_on_registered_memory) {
  static volatile int flag = 0;
  int* const cell = const_cast<int*>(&flag);
  cudaHostRegister(cell, sizeof flag, cudaHostRegisterMapped);
  put<<<1, 1>>>(cell, 1);
  while (flag == 0) continue;
  cudaHostUnregister(cell);
}

__global__ void await_and_fetch(volatile int* flag, const int* from, int* to) {
  while (*flag == 0) continue;
  *to = *from;
}

SCENARIO(kernel_awaits_the_hosts_flag) {
  const Managed cells;
  await_and_fetch<<<1, 1>>>(cells, cells + 1, cells + 2);
  cells[1] = 7;
  cells[0] = 1;
  cudaDeviceSynchronize();
  std::printf("%d\n", cells[2]);
}

__global__ void echo(volatile int* flags) {
  flags[0] = 1;
  while (flags[1] == 0) continue;
  flags[2] = flags[1];
}

SCENARIO(handshake) {
  const Managed cells;
  volatile int* const flags = cells;
  echo<<<1, 1>>>(flags);
  while (flags[0] == 0) continue;
  flags[1] = 7;
  cudaDeviceSynchronize();
  std::printf("%d\n", flags[2]);
}

__global__ void await_count(int* count) {
  while (atomicAdd(count, 0) == 0) continue;
}

SCENARIO(kernel_awaits_another_stream) {
  const Buffer<int> count(1);
  tally<<<1, 1, 0, new_stream()>>>(count);
  await_count<<<1, 1, 0, new_stream()>>>(count);
}

SCENARIO(host_function_as_a_gate) {
  static std::atomic<bool> is_open;
  const Managed cells;
  const cudaStream_t stream = new_stream();
  const auto gate = [](void*) {
    while (!is_open) usleep(100);
  };
  cudaLaunchHostFunc(stream, gate, nullptr);
  fetch<<<1, 1, 0, stream>>>(cells, cells + 1);
  cells[0] = 7;
  int refusals = 0;
  while (refusals < 2000 && cudaStreamQuery(stream) == cudaErrorNotReady) ++refusals;
  is_open = true;
  cudaStreamSynchronize(stream);
  std::printf("%d %d\n", refusals, cells[1]);
}

SCENARIO(spins_on_a_host_functions_flag) {
  static std::atomic<int> calls;
  for (int i = 0; i < 20; ++i)
    cudaLaunchHostFunc(
        nullptr, [](void*) { ++calls; }, nullptr);
  while (calls < 20) continue;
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

SCENARIO(many_forks_and_joins) {
  const Buffer<int> total(1);
  const cudaStream_t main_stream = new_stream();
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  for (int i = 0; i < 3000; ++i) {
    const cudaStream_t helper = new_stream();
    cudaEventRecord(event, main_stream);
    cudaStreamWaitEvent(helper, event);
    put<<<1, 1, 0, helper>>>(total, i);
    cudaEventRecord(event, helper);
    cudaStreamWaitEvent(main_stream, event);
    tally<<<1, 1, 0, main_stream>>>(total);
    cudaStreamDestroy(helper);
  }
  cudaStreamSynchronize(main_stream);
  print("total", total.read());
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

__global__ void fill_volatile(volatile int* values) { values[threadIdx.x] = 7; }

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

/// Of several pages, and not aligned to them.
struct Registered {
  Registered() { cudaHostRegister(cells.data(), bytes, cudaHostRegisterDefault); }
  ~Registered() { cudaHostUnregister(cells.data()); }

  static constexpr size_t count = 8000;
  static constexpr size_t bytes = count * sizeof(int);
  std::vector<int> cells = std::vector<int>(count, -1);
};

SCENARIO(registered_memory_read_too_soon) {
  const Buffer<int> zeros(Registered::count);
  Registered host;
  cudaMemcpyAsync(host.cells.data(), zeros, host.bytes, cudaMemcpyDefault);
  std::printf("%d\n", host.cells[4000]);  // reads registered memory
}

SCENARIO(registered_memory_in_halves) {
  const Buffer<int> cells(Registered::count);
  Registered host;
  constexpr size_t half = Registered::count / 2;
  cudaMemcpyAsync(cells, host.cells.data(), half * sizeof(int), cudaMemcpyDefault);
  std::FILE* const file = std::tmpfile();
  std::printf("%zu ", std::fwrite(host.cells.data(), sizeof(int), half, file));
  std::fill_n(host.cells.begin() + half, half, 5);
  std::printf("%d ", host.cells[half / 2]);
  cudaDeviceSynchronize();
  std::fill_n(host.cells.begin(), half, 6);
  std::printf("%d\n", cells.read()[half / 2]);
}

SCENARIO(null_pointer_beside_registered_memory) {
  const Buffer<int> cells(Registered::count);
  Registered host;
  cudaMemcpyAsync(cells, host.cells.data(), host.bytes, cudaMemcpyDefault);
  *static_cast<volatile int*>(Buffer<int>(0).get()) = 1;
}

__global__ void bump_volatile(volatile int* cell) { *cell = *cell + 1; }
__global__ void tally_in_block(int* total) { atomicAdd_block(total, 1); }
__global__ void bump_unless_stopped(volatile int* stop, int* cell) {
  if (*stop == 0) atomicAdd(cell, 1);
}

__global__ void bump_under_a_lock(int* cells, bool fences) {
  while (atomicCAS(cells, 0, 1) != 0) continue;
  if (fences) __threadfence();
  ++cells[1];
  if (fences) __threadfence();
  atomicExch(cells, 0);
}

template <typename... Parameters, typename... More>
void in_two_streams(void (*kernel)(Parameters...), More... more) {
  const Buffer<int> cells(2);
  for (int i = 0; i < 2; ++i) kernel<<<1, 1, 0, new_stream()>>>(cells.get(), more...);
}

SCENARIO(volatile_updates_in_two_streams) { in_two_streams(bump_volatile); }
SCENARIO(block_atomics_in_two_streams) { in_two_streams(tally_in_block); }
SCENARIO(atomics_in_two_streams) { in_two_streams(tally); }
SCENARIO(lock_in_two_streams) { in_two_streams(bump_under_a_lock, true); }
SCENARIO(unfenced_lock_in_two_streams) { in_two_streams(bump_under_a_lock, false); }

SCENARIO(stop_flag_from_another_stream) {
  const Buffer<int> cells(2);
  bump_unless_stopped<<<1, 1, 0, new_stream()>>>(cells, cells + 1);
  fill_volatile<<<1, 1, 0, new_stream()>>>(cells);
}

SCENARIO(time_asked_too_soon) {
  const Buffer<int> cell(1);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  put<<<1, 1>>>(cell, 7);
  cudaEventRecord(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);  // asks for the time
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

SCENARIO(counts_refusals) {
  const Buffer<int> cells(1);
  const cudaStream_t stream = new_stream();
  for (const int rest : {0, 1000}) {
    put<<<1, 1, 0, stream>>>(cells.get(), 1);
    int refusals = 0;
    for (; cudaStreamQuery(stream) == cudaErrorNotReady; ++refusals) {
      if (rest != 0) usleep(rest);
    }
    std::printf("%d\n", refusals);
  }
}

SCENARIO(null_pointer) { *static_cast<volatile int*>(Buffer<int>(0).get()) = 1; }
