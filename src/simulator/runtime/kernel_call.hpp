#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "simulator/runtime/cuda_api.hpp"
#include "simulator/runtime/streams/timeline.hpp"

// The two halves of a launch, which a graph takes apart. api/launches.cpp defines them.
namespace casebook::simulator {

class Runtime;

/// A launch that has been checked, with its own copy of the arguments.
struct KernelCall {
  const void* function = nullptr;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  std::vector<std::byte> parameters;
  bool is_cooperative = false;
};

/// Returns whether they ask for a cooperative launch. Hints about speed have no effect here.
bool read_launch_attributes(std::span<const cudaLaunchAttribute> attributes);
/// Throws ApiFailure.
KernelCall check_launch(Runtime& runtime, const void* function, const cudaLaunchConfig_t& config,
                        void** arguments, bool is_cooperative);
void queue_launch(Runtime& runtime, StreamId stream, KernelCall call);

}  // namespace casebook::simulator
