#include "backlog.hpp"
#include "harness/delay.cuh"

__global__ void backlog(int milliseconds) { harness::delay(milliseconds); }

void queue_backlog(cudaStream_t stream, int milliseconds) {
  backlog<<<1, 1, 0, stream>>>(milliseconds);
}
