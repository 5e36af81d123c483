#pragma once

#include <cuda_runtime_api.h>

// Stands for other work of a query: keeps `stream` busy for `milliseconds`.
void queue_backlog(cudaStream_t stream, int milliseconds);
