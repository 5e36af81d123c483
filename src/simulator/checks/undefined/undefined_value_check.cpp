// Values from shared or local memory that nothing wrote, or shuffled from a lane that takes no
// part, once they decide a branch, an address or a result. A warp's instructions are followed only
// while it holds such a value, so other code pays only at its accesses and shuffles.
#include <algorithm>
#include <optional>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/undefined/bit_flow.hpp"
#include "simulator/checks/undefined/exchanges.hpp"
#include "simulator/checks/undefined/transfers.hpp"
#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/module.hpp"

namespace casebook::simulator {
namespace undefined {
namespace {

class UndefinedValueCheck final : public Observer {
 public:
  explicit UndefinedValueCheck(Findings findings) : sites_(findings) {}

  bool allows_fast_path() const override { return true; }
  bool sees_local_accesses() const override { return true; }

  void on_launch_begin(const Launch&) override {
    seats_.clear();
    flow_.reset();
  }
  void on_launch_end(const Launch&, Outcome) override { sites_.report(); }
  void on_block_end(const Block& block) override { sites_.report(&block); }
  /// If an undefined value has made the address, that is the cause.
  void on_bad_access(const BadAccess&) override { sites_.report(); }

  void on_block_begin(const Block& block) override {
    if (block.seat() >= seats_.size()) seats_.resize(block.seat() + 1);
    Seat& seat = seats_[block.seat()];
    seat.warps.resize(block.warps().size());
    for (WarpCalls& calls : seat.warps) calls.clear();
    for (Variable& variable : seat.variables) variable.is_touched = false;
  }

  bool sees_reads_of(evidence::Space space) const override {
    return space != evidence::Space::global;
  }
  void on_access(const MemoryAccess& access) override {
    if (access.space == evidence::Space::shared) {
      access_shared(access);
    } else if (access.space == evidence::Space::local) {
      access_local(access);
    } else if (is_followed(access.warp) && access.access != evidence::Access::read) {
      transfer_of(access.warp, access.instruction, access.lanes).publish();
    }
  }

  /// A read before the landing is a race, and needs no second finding.
  void on_copy_start(const AsyncCopy& copy) override { access_shared(copy.write(copy.lanes)); }

  void on_warp_sync(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                    LaneMask mask) override {
    const Opcode opcode = strands[0].at->opcode;
    const bool can_reach_outside = opcode == Opcode::shuffle && members != all_lanes;
    if (opcode == Opcode::warp_barrier || !(can_reach_outside || is_followed(warp))) return;
    if (follow_exchange(warp, strands, members, mask, calls_of(warp), sites_)) warp.follower = this;
  }

  void on_followed(const Warp& warp, const Instruction& instruction, LaneMask lanes) override {
    WarpCalls& calls = calls_of(warp);
    CallShadow& call = calls.of(*warp.running().activation);
    if (!call.has_undefined_registers() && !calls.needs_following()) {
      warp.follower = nullptr;
      return;
    }
    if (instruction.guarded) use(warp, instruction.guard, warp.running().lanes, Use::branch);
    if (lanes == 0) return;
    if (instruction.effects.memory) return follow_access(warp, instruction, lanes);
    if (instruction.effects.steers()) return follow_steering(warp, instruction, lanes);
    if (!flow_) flow_.emplace(warp.block());
    flow_->follow(warp, instruction, lanes, call);
  }

 private:
  using Use = facts::UseKind;

  struct Variable {
    ObjectShadow shadow;
    bool is_touched = false;  ///< by this block
  };
  struct Seat {
    std::vector<WarpCalls> warps;
    std::vector<Variable> variables;  ///< by slot
  };

  bool is_followed(const Warp& warp) const { return warp.follower == this; }
  WarpCalls& calls_of(const Warp& warp) { return seats_[warp.block().seat()].warps[warp.index()]; }
  CallShadow& running_call(const Warp& warp) {
    return calls_of(warp).of(*warp.running().activation);
  }
  Transfer transfer_of(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    return {warp, instruction, lanes, running_call(warp), sites_};
  }

  void use(const Warp& warp, Operand operand, LaneMask lanes, Use kind) {
    const WarpShadow* value = running_call(warp).find(operand, lanes);
    if (value == nullptr) return;
    for (const unsigned lane : EachLane{value->lanes & lanes})
      sites_.use(warp, warp.running(), lane, value->each[lane].origin, kind);
  }

  bool writes_undefined(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    if (!is_followed(warp) || !instruction.effects.writes_memory()) return false;
    const CallShadow& call = running_call(warp);
    return std::ranges::any_of(instruction.sources(),
                               [&](Operand source) { return call.find(source, lanes) != nullptr; });
  }

  void access_shared(const MemoryAccess& access) {
    const std::uint64_t slot = (access.base + access.offsets[0]) / address_space::shared_slot_size;
    std::vector<Variable>& variables = seats_[access.warp.block().seat()].variables;
    if (slot >= variables.size() || !variables[slot].is_touched) touch(access, slot, variables);
    ObjectShadow& object = variables[slot].shadow;
    if (object.memory.is_defined() && !is_followed(access.warp)) return;
    access_object(access, object, access.base - address_space::shared_slot_base(slot));
  }

  static void touch(const MemoryAccess& access, std::uint64_t slot,
                    std::vector<Variable>& variables) {
    const Launch& launch = access.warp.block().launch();
    const SharedVariable& declared = launch.kernel->module->shared_variables()[slot];
    const std::uint64_t size = slot == 0 ? launch.dynamic_shared_bytes : declared.size;
    if (slot >= variables.size()) variables.resize(slot + 1);
    variables[slot].is_touched = true;
    ObjectShadow& object = variables[slot].shadow;
    object.memory.reset(ShadowMemory::Owner::block, declared.skew(), declared.skew() + size);
    for (std::uint64_t offset = 0; declared.is_reserved && offset < size; offset += 8)
      object.memory.define(no_offsets, offset, 8, 1);
    object.reach = declared.alignment;
    object.writer = nullptr;
  }

  void access_local(const MemoryAccess& access) {
    const Activation* owner = access.warp.running().activation;
    while (owner->memory.data() != access.storage) owner = owner->caller;
    WarpCalls& calls = calls_of(access.warp);
    const std::uint64_t local_bytes = owner->function->local_bytes;
    if (access.offsets[0] < local_bytes) return access_object(access, calls.of(*owner).locals(), 0);
    calls.passes_undefined |= writes_undefined(access.warp, access.instruction, access.lanes);
    if (calls.passes_undefined)
      transfer(access, {calls.of(*owner).parameters(), access.offsets, 0 - local_bytes});
  }

  void access_object(const MemoryAccess& access, ObjectShadow& object, std::uint64_t shift) {
    ShadowMemory& memory = object.memory;
    const bool is_store = access.access == evidence::Access::write;
    if (is_store) {
      object.reach = std::max<std::uint64_t>(object.reach, access.size);
      object.writer_function = access.warp.running().activation->function;
      object.writer = &access.instruction;
    }
    if (!writes_undefined(access.warp, access.instruction, access.lanes)) {
      if (memory.is_defined()) return;
      if (is_store) return memory.define(access.offsets, shift, access.size, access.lanes);
      if (!memory.any_undefined(access.offsets, shift, access.size, access.lanes)) return;
    }
    transfer(access, {memory, access.offsets, shift, &access, &object});
  }

  void transfer(const MemoryAccess& access, const Target& target) {
    const Transfer transfer = transfer_of(access.warp, access.instruction, access.lanes);
    switch (access.instruction.opcode) {
      case Opcode::load:
        transfer.load(target);
        break;
      case Opcode::store:
        transfer.store(target);
        break;
      case Opcode::atomic:
        transfer.update(target);
        break;
      case Opcode::mbarrier_set:
        target.memory.define(target.offsets, target.shift, access.size, access.lanes);
        break;
      // The machine refuses a barrier that has not been initialised.
      case Opcode::mbarrier_arrive:
      case Opcode::mbarrier_test:
        break;
      default:
        transfer.print(target, access.size);
    }
    if (transfer.call.has_undefined_registers()) access.warp.follower = this;
  }

  /// on_access follows, unless the instruction names a parameter.
  void follow_access(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    if (instruction.named == Instruction::Named::no)
      use(warp, instruction.sources()[0], lanes, Use::address);
    if (instruction.opcode == Opcode::async_copy) {
      for (const Operand source : instruction.sources()) use(warp, source, lanes, Use::address);
    }
    const Transfer transfer = transfer_of(warp, instruction, lanes);
    for (const Operand destination : instruction.destinations())
      transfer.call.define(destination, lanes);
    if (instruction.named != Instruction::Named::frame_parameter) return;
    WarpCalls& calls = calls_of(warp);
    calls.passes_undefined |= writes_undefined(warp, instruction, lanes);
    if (!calls.passes_undefined) return;
    const Target target{transfer.call.parameters(), no_offsets,
                        static_cast<std::uint64_t>(instruction.displacement)};
    instruction.opcode == Opcode::load ? transfer.load(target) : transfer.store(target);
  }

  void follow_steering(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    // The values of a warp's exchange pass when its lanes have met. Its last source is the mask,
    // if it has one.
    if (instruction.meeting == Meeting::matrix) return;
    if (instruction.effects.sync == Effects::Sync::warp_exchange)
      return use(warp, instruction.sources().back(), lanes, Use::branch);
    for (const Operand source : instruction.sources()) use(warp, source, lanes, Use::branch);
    CallShadow& call = running_call(warp);
    for (const Operand destination : instruction.destinations()) call.define(destination, lanes);
    if (instruction.opcode == Opcode::call) follow_built_in(warp, instruction, lanes);
    if (instruction.effects.flow != Effects::Flow::leave) return;
    calls_of(warp).pass_results(*warp.running().activation, lanes);
    call.define_all(lanes);
  }

  void follow_built_in(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    const Call& call = warp.running().activation->function->call_at(instruction);
    const bool is_built_in = call.callee == nullptr && instruction.sources().empty();
    if (!is_built_in || !calls_of(warp).passes_undefined) return;
    const Transfer transfer = transfer_of(warp, instruction, lanes);
    ShadowMemory& parameters = transfer.call.parameters();
    for (const ParameterSlot& slot : call.arguments)
      transfer.print({parameters, no_offsets, slot.offset}, std::min(slot.size, 8U));
    for (const ParameterSlot& slot : call.results)
      parameters.define(no_offsets, slot.offset, std::min(slot.size, 8U), lanes);
  }

  static constexpr Lanes<std::uint64_t> no_offsets{};

  Sites sites_;
  std::vector<Seat> seats_;
  std::optional<BitFlow> flow_;
};

}  // namespace
}  // namespace undefined

std::unique_ptr<Observer> make_undefined_value_check(Findings findings) {
  return std::make_unique<undefined::UndefinedValueCheck>(findings);
}

}  // namespace casebook::simulator
