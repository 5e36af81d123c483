#pragma once

#include <string>

#include "evidence/frame_judge.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

/// As Strand::frames, but an instruction that the optimiser left without a line takes that of the
/// one before it.
evidence::Frames located_frames(const Function& function, const Instruction& instruction);
evidence::Frames located_frames(const Strand& strand);

/// The judge of this program's frames, which knows the harness that its environment names.
const evidence::FrameJudge& program_judge();

bool is_librarys(const evidence::Frame& frame);
/// Its instructions cannot tell: under -G, library code that is inlined has only the library's
/// lines.
bool is_librarys(const Function& function);

/// Equal for call stacks that run through the same lines.
std::string place_key(const evidence::Frames& frames);

/// A hash of an instruction and the innermost calls that led to it. The outer ones are left out,
/// or recursion would make a new key for every call.
inline std::uint64_t call_path_key(const Instruction& instruction, const Activation& activation) {
  constexpr unsigned calls_hashed = 8;
  constexpr std::uint64_t odd_multiplier = 0x9e37'79b9'7f4a'7c15;
  auto key = reinterpret_cast<std::uint64_t>(&instruction);
  const Activation* call = &activation;
  for (unsigned count = 0; count < calls_hashed && call->caller != nullptr; ++count) {
    key = key * odd_multiplier + reinterpret_cast<std::uint64_t>(call->call);
    call = call->caller;
  }
  return key;
}

}  // namespace casebook::simulator
