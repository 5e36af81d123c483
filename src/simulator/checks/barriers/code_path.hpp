#pragma once

#include <cstdint>
#include <vector>

#include "simulator/machine/warp.hpp"

// What the code around a barrier says of the threads that are not at it.
namespace casebook::simulator::barriers {

struct CodePlace {
  const Function* function = nullptr;
  const Instruction* at = nullptr;

  bool operator==(const CodePlace&) const = default;
};

/// An instruction and the calls that led to it, from the kernel inwards. Unlike a strand, it
/// outlives those calls.
using CodePath = std::vector<CodePlace>;

inline void assign_path(CodePath& path, const Strand& strand) {
  path.resize(strand.activation->depth + 1);
  const Instruction* at = strand.at;
  for (const Activation* call = strand.activation; call != nullptr; call = call->caller) {
    path[call->depth] = {call->function, at};
    at = call->call;
  }
}

/// Innermost first.
evidence::Frames frames_of(const CodePath& path);

/// Whether a thread that made the write and then exited has skipped the barrier, and not returned
/// early: the write comes after the barrier and any loop around it, or ends work in the other arm
/// of its `if`.
bool shows_skip(const CodePath& write, const CodePath& barrier);

/// Within one function, and without going round a loop.
bool leads_on_to(CodePlace from, CodePlace to);

/// The nearest branch before the barrier that can lead past it; empty if there is none.
evidence::Frames bypass_of(const CodePath& barrier);

}  // namespace casebook::simulator::barriers
