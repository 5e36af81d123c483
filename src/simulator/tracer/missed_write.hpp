#pragma once

#include <cstdint>
#include <optional>

#include "simulator/tracer/chronicle.hpp"

namespace casebook::simulator::tracer {

/// Whether a test counts that has had another outcome since.
enum class Rounds : bool { last, any };

/// The thread's last test that led it away from the instruction, or from a call on the way there.
std::optional<ValueId> refusal_of(Flow& flow, Thread thread, const Function& function,
                                  const Instruction& instruction, const CallRecord* call = nullptr,
                                  Rounds rounds = Rounds::last);

/// Why a byte of the object was left out by the first `writes` of the log: what wrote the nearest
/// ones, and what kept the next thread in line from writing this one. With `is_filled`, what the
/// host wrote is passed over. `block` is the reader's.
void tell_missed_write(Flow& flow, Chronicle& chronicle, const facts::MemoryObject& object,
                       std::uint64_t address, std::uint64_t writes, const BlockTape* block,
                       bool is_filled = false);

}  // namespace casebook::simulator::tracer
