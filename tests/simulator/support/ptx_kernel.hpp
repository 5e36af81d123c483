#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "simulator/machine/machine.hpp"

namespace casebook::testing {

/// Runs a fragment of PTX as a kernel, with no nvcc. The fragment has %p0..%p9, %h0..%h9 (16 bits),
/// %r0..%r19, %f0..%f9 and %rd0..%rd19 to work with, and starts with these set:
///   %thread  threadIdx.x       %block  blockIdx.x
///   %words   a zeroed buffer   %mine   the word of it that has this thread's index in the grid
/// Its `.loc` lines can name file 1, kernel.cu.
class PtxKernel {
 public:
  static constexpr std::size_t word_count = 1024;

  /// `preamble` comes before the kernel, for functions and variables.
  explicit PtxKernel(std::string_view fragment, std::string_view preamble = "");

  simulator::Outcome run(std::uint32_t threads = 32, std::uint32_t blocks = 1);
  std::vector<std::uint32_t> words(std::size_t count) const;

  simulator::Machine machine;
  const simulator::Allocation& buffer;
  simulator::Launch launch;
};

}  // namespace casebook::testing
