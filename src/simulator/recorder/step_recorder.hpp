#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/machine/observer.hpp"
#include "simulator/recorder/planner.hpp"

namespace casebook::simulator::recorder {

/// Records where a block's threads go, and the variables that they set on the way.
class StepRecorder {
 public:
  StepRecorder(rec::Recording& out, Planner& planner);

  /// Of the warp's running call.
  const InstructionPlan& plan_of(const Warp& warp, const Instruction& instruction);

  void before(const Warp& warp, const InstructionPlan& planned, LaneMask lanes);
  void after(const Warp& warp, const InstructionPlan& planned, LaneMask lanes);
  /// The instruction is about to store to local memory.
  void note_local_store(const MemoryAccess& access);
  /// Sees to it that the last visit is one of the running lanes.
  void require_visit(const Warp& warp);

  /// Adds the visits in which these lanes are.
  void add_arrivals(const Warp& warp, LaneMask lanes, rec::Meeting& meeting);
  /// Forgets all that has been recorded. Calls are listed anew as their lanes go on.
  void start_window();

 private:
  struct Where {
    Line line;
    Id call = none;
    Id scope = none;
  };
  /// The latest call of a body.
  struct Entry {
    Id call = none;  ///< none if it is not in this window's list
    LaneMask lanes = 0;
  };
  struct Value {
    Lanes<std::uint64_t> bits{};
    LaneMask lanes = 0;  ///< those that have set it
  };
  struct Frame {
    Activation* activation = nullptr;
    std::uint64_t serial = 0;
    const FunctionPlan* plan = nullptr;
    Where inherited;  ///< for library code; it has no call until it is needed
    std::vector<Entry> entries;
    std::vector<Value> values;  ///< by home, for those in registers
  };
  /// A call whose variables the next visit sets.
  struct Newcomer {
    Frame* frame = nullptr;
    Id body = none;
    LaneMask lanes = 0;
    bool is_resumed = false;  ///< it began in an earlier window
  };
  struct LocalStore {
    Frame* frame = nullptr;
    Id home = none;
    LaneMask lanes = 0;
    std::uint32_t offset = 0;  ///< in the variable
    std::uint32_t size = 0;
  };

  Frame& frame_of(Activation& activation);
  Where resolve(Frame& frame, const Place& place);
  Id call_of(Frame& frame, Id body);
  void enter(const Warp& warp, Frame& frame, Id body);
  void visit(const Warp& warp, const Where& where);
  void introduce(const Warp& warp, const Newcomer& newcomer);

  /// Returns the room for its bytes.
  std::byte* assign(Frame& frame, Id home, LaneMask lanes, std::uint32_t offset,
                    std::uint32_t size);
  void assign_value(Frame& frame, Id home, LaneMask lanes);
  void assign_register(const Warp& warp, Frame& frame, Id home, Operand source, LaneMask lanes);
  void assign_memory(const LocalStore& store);

  rec::Recording& out_;
  Planner& planner_;
  std::unordered_map<const Activation*, Frame> frames_;
  Frame* recent_ = nullptr;
  std::vector<Newcomer> newcomers_;
  std::vector<LocalStore> stores_;
  bool is_visit_open_ = false;
  Lanes<Lanes<Id>> last_visits_;  ///< by warp and lane
  Lanes<LaneMask> new_rounds_{};  ///< by warp: the lanes that have gone round a one-line loop
};

}  // namespace casebook::simulator::recorder
