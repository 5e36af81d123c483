// A warp's registers and calls. Its scheduling is in warp_schedule.cpp.
#include "simulator/machine/warp.hpp"

#include <algorithm>

#include "simulator/machine/machine.hpp"
#include "simulator/machine/special_registers.hpp"
#include "simulator/machine/stack_use.hpp"
#include "simulator/machine/straight_code.hpp"

namespace casebook::simulator {
namespace {

constexpr std::size_t dead_frames_kept = 256;

}  // namespace

evidence::Frames Strand::frames() const {
  evidence::Frames all;
  const Instruction* instruction = at;
  for (const Activation* call = activation; call != nullptr; call = call->caller) {
    const evidence::Frames inlined = call->function->frames_at(*instruction);
    all.insert(all.end(), inlined.begin(), inlined.end());
    instruction = call->call;
  }
  return all;
}

Warp::Warp(Block& block, unsigned index) : block_(block), index_(index) {
  const unsigned threads = std::min(warp_size, block.thread_count() - index * warp_size);
  present_ = all_lanes >> (warp_size - threads);
  specials_ = make_special_registers(*this);
  banks_[static_cast<std::size_t>(Operand::Bank::specials)] = specials_.data();
}

evidence::Index3 Warp::thread(unsigned lane) const {
  const auto [width, height, depth] = block_.launch().shape.block;
  const unsigned number = index_ * warp_size + lane;
  if (number < width) return {number, 0, 0};
  return {number % width, number / width % height, number / width / height};
}

void Warp::select(Activation& activation) {
  banks_[static_cast<std::size_t>(Operand::Bank::registers)] = activation.registers.data();
  // No instruction has a constant as its destination.
  banks_[static_cast<std::size_t>(Operand::Bank::constants)] =
      const_cast<std::byte*>(activation.function->constants.data());
}

void Warp::start() {
  alive_ = present_;
  carry = 0;
  faulted = 0;
  follower = nullptr;
  polls = 0;
  const auto [x, y, z] = block_.index();
  hostile_order_ = HostileOrder(x + y + z + index_);
  clock = block_.machine().clock;
  calls_made_ = 0;
  dead_frames_.clear();
  next_dead_frame_ = 0;
  set_block_index(*this);
  const Function& kernel = *block_.launch().kernel;
  const bool has_run = !activations_.empty();
  Activation& call = activate(kernel, nullptr, present_);
  parked_.clear();
  Strand& strand = parked_.emplace_back();
  strand.lanes = present_;
  strand.at = kernel.code.data();
  strand.activation = &call;
  // It would not pay in a launch of one block.
  if (has_run && settled_call_ != &call) {
    select(call);
    settle(*this, kernel);
    settled_call_ = &call;
  }
  watched_ = block_.machine().is_watched(*this);
}

Activation& Warp::activate(const Function& function, Activation* caller, LaneMask lanes) {
  if (spare_activations_.empty()) {
    spare_activations_.push_back(activations_.emplace_back(std::make_unique<Activation>()).get());
  }
  Activation& activation = *spare_activations_.back();
  spare_activations_.pop_back();
  activation.function = &function;
  activation.caller = caller;
  activation.call = caller != nullptr ? running_.at : nullptr;
  activation.depth = caller != nullptr ? caller->depth + 1 : 0;
  activation.stack_bytes =
      (caller != nullptr ? caller->stack_bytes : 0) + gpu_frame_bytes(function);
  activation.lanes = 0;
  // Once the slots have come round, a long call may still have the next one.
  const auto has_next_slot = [this](const std::unique_ptr<Activation>& other) {
    return other->lanes != 0 &&
           Activation::local_slot(other->serial) == Activation::local_slot(calls_made_);
  };
  while (Activation::local_slot(calls_made_) != calls_made_ &&
         std::ranges::any_of(activations_, has_next_slot))
    ++calls_made_;
  activation.serial = calls_made_++;
  activation.lanes = lanes;
  // Like a GPU's, they keep what an earlier call left in them.
  const auto grow = [](auto& bytes, std::size_t size) {
    if (bytes.size() < size) bytes.resize(size);
  };
  grow(activation.registers, function.register_bytes);
  grow(activation.memory, activation.lane_bytes() * warp_size);
  if (function.frame_base.bytes != 0) {
    std::byte* frame_base = activation.registers.data() + function.frame_base.offset;
    std::fill_n(reinterpret_cast<std::uint64_t*>(frame_base), warp_size, activation.local_base());
  }
  return activation;
}

Activation& Warp::call(LaneMask lanes, const Function& callee) {
  require_stack_room(*this, lanes, callee);
  Activation& activation = activate(callee, running_.activation, lanes);
  running_.lanes &= ~lanes;
  park({.lanes = lanes,
        .at = callee.code.data(),
        .activation = &activation,
        .yielded = running_.yielded});
  return activation;
}

void Warp::return_to_caller(LaneMask lanes) {
  Strand strand = split(lanes);
  Activation& activation = *strand.activation;
  strand.at = activation.call + 1;
  strand.activation = activation.caller;
  park(strand);

  if (activation.function->frame_base.bytes != 0) {
    if (dead_frames_.size() < dead_frames_kept) dead_frames_.emplace_back();
    dead_frames_[next_dead_frame_++ % dead_frames_kept] = {activation.serial, activation.function,
                                                           running_.at, activation.caller->function,
                                                           activation.call};
  }
  leave(activation, lanes);
}

void Warp::exit(LaneMask lanes) {
  alive_ &= ~lanes;
  running_.lanes &= ~lanes;
  for (Activation* call = running_.activation; call != nullptr; call = call->caller)
    leave(*call, lanes);
}

void Warp::leave(Activation& activation, LaneMask lanes) {
  activation.lanes &= ~lanes;
  if (activation.lanes == 0) spare_activations_.push_back(&activation);
}

}  // namespace casebook::simulator
