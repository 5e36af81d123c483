#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "evidence/frame.hpp"
#include "simulator/machine/device_memory.hpp"

struct Dwfl;

namespace casebook::simulator {

HostStack capture_host_stack();

/// While it lives, the thread's stack reads as that of a graph's node, a seam, and that of the
/// graph's launch: see evidence/graph_replay.hpp.
class ReplayedCall {
 public:
  ReplayedCall(HostStack capture, const HostStack& replay);
  ReplayedCall(const ReplayedCall&) = delete;
  ReplayedCall& operator=(const ReplayedCall&) = delete;
  ~ReplayedCall();

 private:
  HostStack stack_;
};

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
