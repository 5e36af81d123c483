#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "simulator/tracer/replay.hpp"

namespace casebook::simulator::tracer {

/// The values of all the threads that one story needs. A thread is replayed when it is first met.
class Flow {
 public:
  /// A long run of them says less than the value that they began with.
  enum class Atomics : std::uint8_t { count, are_passed_over };

  Flow(const Tapes& traced, Machine& simulated, Program& known, Symbolize symbolizer)
      : tapes(traced), machine(simulated), program(known), symbolize(std::move(symbolizer)) {}

  const Life& life_of(Thread thread);
  /// The thread's last step that `fits`; null if there is none.
  const Step* last_step(Thread thread, const std::function<bool(const Step&)>& fits);
  /// The step that made a write of the log; null if it was not traced.
  const Step* step_of_write(std::uint64_t number, std::uint64_t address);

  /// Finds out where a load or a shuffle got its value, or an atomic its start, within a budget.
  void link(ValueId id);
  /// The same for all that feeds the value, the nearest first.
  void link_all(ValueId root);
  /// What last wrote that byte, of the first `writes` of the log. A shared byte needs its block.
  std::optional<ValueId> writer_of(std::uint64_t address, std::uint64_t writes,
                                   const BlockTape* block, Atomics atomics = Atomics::count);
  /// Notes that another run should trace the block.
  void want(const facts::WantedBlock& block);

  /// The variable or allocation that holds a generic address.
  std::optional<facts::MemoryObject> object_at(std::uint64_t address, const Launch* launch) const;

  const Tapes& tapes;
  Machine& machine;
  Program& program;
  const Symbolize symbolize;
  ValueGraph graph;
  std::vector<facts::WantedBlock> untraced;

 private:
  bool may_replay(Thread thread) const;
  void link_load(Value& load);
  void link_start_of_atomics(Value& value);
  void link_shuffle(Value& shuffle);

  std::map<Thread, Life> lives_;
  unsigned loads_linked_ = 0;
};

/// Findings give shared and local addresses so, even where the code used generic ones.
std::uint64_t within_space(std::uint64_t address);
/// Whether a write of the log is to memory that the block can see.
bool is_seen_by(const WriteLog::Write& write, const BlockTape* block);

}  // namespace casebook::simulator::tracer
