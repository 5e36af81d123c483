#pragma once

#include <cstddef>

#include "simulator/machine/launch.hpp"
#include "simulator/runtime/cuda_api.hpp"

// CUDA 12.3 gave edges data, and each call that deals in edges a second form that takes it. Up to
// CUDA 13 that form has a suffix, and from then on it is the only one.
#if CUDART_VERSION >= 13000
#define WITH_EDGE_DATA(name, suffix) name
#else
#define WITH_EDGE_DATA(name, suffix) name##suffix
#endif

namespace casebook::simulator {

#if CUDART_VERSION >= 12030
using EdgeData = cudaGraphEdgeData;
#else
struct EdgeData {
  unsigned char from_port, to_port, type;
};
#endif

inline void require_plain_edges(const EdgeData* edges, std::size_t count) {
  for (std::size_t i = 0; edges != nullptr && i < count; ++i) {
    if (edges[i].from_port == 0 && edges[i].to_port == 0 && edges[i].type == 0) continue;
    throw Unsupported("a graph's edge with a port or a programmatic type, which needs sm_90");
  }
}

}  // namespace casebook::simulator
