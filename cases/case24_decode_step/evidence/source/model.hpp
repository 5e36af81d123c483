#pragma once

#include <cuda_runtime_api.h>

// Stands for a model's layers: queues work that keeps `stream` busy for `milliseconds`.
void run_model(int milliseconds, cudaStream_t stream);
