#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "evidence/frame.hpp"
#include "simulator/machine/device_memory.hpp"

struct Dwfl;

namespace casebook::simulator {

HostStack capture_host_stack();

/// Turns return addresses into source lines. It reads only the files that the process has mapped,
/// and only when first asked.
class Symbolizer {
 public:
  /// From the caller of the CUDA API out to main, inlined calls included.
  evidence::Frames frames(const HostStack& stack);

 private:
  evidence::Frames look_up(std::uintptr_t return_address);

  std::shared_ptr<Dwfl> session_;
  std::unordered_map<std::uintptr_t, evidence::Frames> known_;
};

}  // namespace casebook::simulator
