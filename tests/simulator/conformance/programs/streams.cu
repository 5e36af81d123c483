// Work in several streams, ordered and not. A comment `scenario: kind` marks the line of the first
// finding; `simulator only` says that Compute Sanitizer reports nothing there.
#include "scenario.cuh"

constexpr int count = 256;

struct Stream {
  explicit Stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStreamCreateWithFlags(&handle, flags);
  }
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }

  cudaStream_t handle = nullptr;
};

static void make_wait(cudaStream_t waiter, cudaStream_t other) {
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, other);
  cudaStreamWaitEvent(waiter, event);
  cudaEventDestroy(event);
}

template <typename T>
__global__ void step(T* values, int stride = 1) {
  values[threadIdx.x * stride] = values[threadIdx.x * stride] * 3 + threadIdx.x;
}

template <typename T>
static void show_when_done(const Buffer<T>& values) {
  SHOW(cudaDeviceSynchronize());
  print_digest("values", values.read());
}

SCENARIO(ordered_by_events) {
  const Buffer<int> values(count);
  const Stream first, second, third;
  step<<<1, count, 0, first>>>(values.get());
  make_wait(second, first);
  make_wait(third, second);
  step<<<1, count, 0, third>>>(values.get());
  show_when_done(values);
}

SCENARIO(ordered_by_the_host) {
  const Buffer<int> values(count);
  const Stream first, second;
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start, first);
  step<<<1, count, 0, first>>>(values.get());
  cudaStreamSynchronize(first);
  step<<<1, count, 0, second>>>(values.get());
  cudaEventRecord(end, second);
  cudaEventSynchronize(end);
  step<<<1, count, 0, first>>>(values.get());
  float milliseconds = 0;
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
  std::printf("time passed: %d\n", milliseconds > 0);
  show_when_done(values);
}

SCENARIO(ordered_by_the_default_stream) {
  const Buffer<int> values(count);
  step<<<1, count, 0, Stream(cudaStreamDefault)>>>(values.get());
  cudaMemsetAsync(values, 1, 16, cudaStreamLegacy);
  step<<<1, count, 0, Stream(cudaStreamDefault)>>>(values.get());
  step<<<1, count, 0, cudaStreamLegacy>>>(values.get());
  step<<<1, count, 0, cudaStreamPerThread>>>(values.get());
  show_when_done(values);
}

SCENARIO(interleaved_bytes) {
  const Buffer<char> values(2 * count);
  const Stream even, odd;
  step<<<1, count, 0, even>>>(values + 0, 2);
  step<<<1, count, 0, odd>>>(values + 1, 2);
  show_when_done(values);
}

SCENARIO_UNDER(initcheck, pipelined_chunks) {
  const Stream streams[3];
  const Buffer<int> values(6 * count);
  int* pinned = nullptr;
  cudaMallocHost(&pinned, values.bytes());
  for (int i = 0; i < 6 * count; ++i) pinned[i] = i;
  int callbacks[6] = {};
  for (int chunk = 0; chunk < 6; ++chunk) {
    const cudaStream_t stream = streams[chunk % 3];
    const int start = chunk * count;
    cudaMemcpyAsync(values + start, pinned + start, count * sizeof(int), cudaMemcpyDefault, stream);
    step<<<1, count, 0, stream>>>(values + start);
    cudaMemcpyAsync(pinned + start, values + start, count * sizeof(int), cudaMemcpyDefault, stream);
    cudaLaunchHostFunc(
        stream, [](void* called) { ++*static_cast<int*>(called); }, &callbacks[chunk]);
  }
  show_when_done(values);
  print_digest("pinned", std::vector<int>(pinned, pinned + 6 * count));
  print("callbacks", std::vector<int>(callbacks, callbacks + 6));
  cudaFreeHost(pinned);
}

__global__ void tally(const int* values, int* total) { atomicAdd(total, values[threadIdx.x]); }

SCENARIO(shared_reads_and_atomics) {
  const Buffer<int> values(random_values<int>(count, 50)), total(1);
  const Stream first, second;
  tally<<<1, count, 0, first>>>(values, total);
  tally<<<1, count, 0, second>>>(values, total);
  show_when_done(total);
}

__global__ void copy_out(const int* input, int* output) {
  output[threadIdx.x] = input[threadIdx.x];  // freed_while_read: use_after_free
}

static void consume_from_pool(bool free_waits) {
  const Buffer<int> output(count);
  const Stream producer, consumer;
  int* values = nullptr;
  SHOW(cudaMallocAsync(&values, output.bytes(), producer));
  cudaMemsetAsync(values, 1, output.bytes(), producer);
  make_wait(consumer, producer);
  copy_out<<<1, count, 0, consumer>>>(values, output);
  if (free_waits) make_wait(producer, consumer);
  SHOW(cudaFreeAsync(values, producer));
  cudaDeviceSynchronize();
}

SCENARIO(freed_after_reading) { consume_from_pool(true); }

FAULT(memcheck, freed_while_read) { consume_from_pool(false); }

__global__ void clear(int* values) {
  values[threadIdx.x] = 0;  // used_before_allocation: race, other on a GPU
}

FAULT(memcheck, used_before_allocation) {
  const Stream owner, user;
  int* values = nullptr;
  cudaMallocAsync(&values, count * sizeof(int), owner);
  clear<<<1, count, 0, user>>>(values);
  cudaDeviceSynchronize();
  cudaFree(values);
}

__global__ void read_last(const int* values, int* output) {
  *output = values[count - 1];  // missing_event: race, simulator only
}

FAULT(memcheck, missing_event) {
  const Buffer<int> values(count), output(1);
  const Stream first(cudaStreamDefault), second(cudaStreamDefault);
  step<<<1, count, 0, first>>>(values.get());
  read_last<<<1, 1, 0, second>>>(values, output);
}

FAULT(memcheck, overtaking_copy) {
  const Buffer<int> values(count);
  const Stream stream;
  int last = 0;
  step<<<1, count, 0, stream>>>(values.get());
  cudaMemcpy(&last, values + 9, 4, cudaMemcpyDefault);  // overtaking_copy: race, simulator only
}

FAULT(memcheck, stream_made_too_late) {
  const Buffer<int> values(count);
  step<<<1, count>>>(values.get());
  cudaMemsetAsync(values, 0, 64, Stream());  // stream_made_too_late: race, simulator only
}
