#pragma once

#include <memory>

#include "simulator/runtime/graphs/capture.hpp"
#include "simulator/runtime/graphs/executable.hpp"
#include "simulator/runtime/graphs/graph.hpp"
#include "simulator/runtime/graphs/graph_memory.hpp"

namespace casebook::simulator {

/// The runtime's state for graphs.
struct Graphs {
  explicit Graphs(Runtime& runtime) : captures(runtime), memory(runtime) {}

  GraphStore store;
  Captures captures;
  GraphMemory memory;
  /// Shared with a launch, during which another thread may destroy the handle.
  Handles<cudaGraphExec_t, std::shared_ptr<Executable>> executables{
      0x0E00'0000'0000, "The executable graph was destroyed, or never instantiated.",
      cudaErrorInvalidValue};
};

}  // namespace casebook::simulator
