#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// Stands for a video decoder: queues a copy of `source` to `frame` that takes `milliseconds`.
void decode_frame(const std::uint8_t* source, std::uint8_t* frame, int pixels, int milliseconds,
                  cudaStream_t stream);
