#include "kernel.hpp"

constexpr int kThreads = 128;

// One value for each request, on the host and on the device.
template <typename T>
struct BatchArray {
  BatchArray() {
    cudaMallocHost(&host, kMaxBatch * sizeof(T));
    cudaMalloc(&device, kMaxBatch * sizeof(T));
  }
  ~BatchArray() {
    cudaFreeHost(host);
    cudaFree(device);
  }
  BatchArray(const BatchArray&) = delete;
  BatchArray& operator=(const BatchArray&) = delete;

  void upload(size_t count, cudaStream_t stream) {
    cudaMemcpyAsync(device, host, count * sizeof(T), cudaMemcpyHostToDevice, stream);
  }

  T* host;
  T* device;
};

struct Decoder {
  const float* logits;
  int vocabulary;
  cudaStream_t stream;
  BatchArray<float> temperatures;
  BatchArray<int> tokens;
  cudaEvent_t uploaded;
};

// One block for each request.
__global__ void score_tokens(const float* logits, int vocabulary, const int* tokens,
                             const float* temperatures, float* scores) {
  const int request = blockIdx.x;
  const float* row = logits + tokens[request] * vocabulary;
  for (int token = threadIdx.x; token < vocabulary; token += kThreads) {
    scores[request * vocabulary + token] = row[token] / temperatures[request];
  }
}

static void update_sampling(Decoder* decoder, const std::vector<Request>& batch) {
  float* slot = decoder->temperatures.host;
  for (const Request& request : batch) *slot++ = request.temperature;
  decoder->temperatures.upload(batch.size(), decoder->stream);
}

static void prepare_inputs(Decoder* decoder, const std::vector<Request>& batch) {
  int* slot = decoder->tokens.host;
  for (const Request& request : batch) *slot++ = request.token;
  decoder->tokens.upload(batch.size(), decoder->stream);
}

Decoder* create_decoder(const float* logits, int vocabulary, cudaStream_t stream) {
  Decoder* decoder = new Decoder{logits, vocabulary, stream};
  cudaEventCreateWithFlags(&decoder->uploaded, cudaEventDisableTiming);
  return decoder;
}

void decode_step(Decoder* decoder, const std::vector<Request>& batch, float* scores) {
  // The last step's uploads may not have read the host's arrays yet.
  cudaEventSynchronize(decoder->uploaded);
  update_sampling(decoder, batch);
  prepare_inputs(decoder, batch);
  cudaEventRecord(decoder->uploaded, decoder->stream);
  score_tokens<<<batch.size(), kThreads, 0, decoder->stream>>>(
      decoder->logits, decoder->vocabulary, decoder->tokens.device, decoder->temperatures.device,
      scores);
}

void destroy_decoder(Decoder* decoder) {
  cudaEventDestroy(decoder->uploaded);
  delete decoder;
}
