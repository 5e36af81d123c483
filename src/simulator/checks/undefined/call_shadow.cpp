#include "simulator/checks/undefined/call_shadow.hpp"

#include <algorithm>

namespace casebook::simulator::undefined {
namespace {

void copy_slots(LaneMask lanes, const ShadowMemory& from, const std::vector<ParameterSlot>& sources,
                ShadowMemory& to, const std::vector<ParameterSlot>& targets) {
  if (from.is_defined() && to.is_defined()) return;
  for (std::size_t n = 0; n < std::min(sources.size(), targets.size()); ++n) {
    const std::uint32_t size = std::min(sources[n].size, targets[n].size);
    const std::uint32_t step = (sources[n].offset | targets[n].offset | size) % 4 == 0 ? 4 : 1;
    for (std::uint32_t byte = 0; byte < size; byte += step) {
      for (const unsigned lane : EachLane{lanes}) {
        to.write(lane, targets[n].offset + byte, step,
                 from.read(lane, sources[n].offset + byte, step));
      }
    }
  }
}

}  // namespace

void CallShadow::assign(Operand destination, LaneMask lanes, const WarpShadow& value) {
  define(destination, lanes);
  if ((value.lanes & lanes) == 0) return;
  if (number_of(destination) >= registers_.size()) registers_.resize(number_of(destination) + 1);
  std::unique_ptr<WarpShadow>& shadow = registers_[number_of(destination)];
  if (!shadow) shadow = std::make_unique<WarpShadow>();
  const bool was_defined = shadow->lanes == 0;
  // A predicate holds one bit.
  const std::uint64_t width = destination.bytes == 1 ? 1 : low_bytes(destination.bytes);
  for (const unsigned lane : EachLane{value.lanes & lanes})
    shadow->set(lane, {value.each[lane].bits & width, value.each[lane].origin});
  if (was_defined && shadow->lanes != 0) undefined_.push_back(shadow.get());
}

void CallShadow::define(Operand destination, LaneMask lanes) {
  if (find(destination, lanes) == nullptr) return;
  WarpShadow* shadow = registers_[number_of(destination)].get();
  shadow->lanes &= ~lanes;
  if (shadow->lanes == 0) std::erase(undefined_, shadow);
}

void CallShadow::define_all(LaneMask lanes) {
  std::erase_if(undefined_, [lanes](WarpShadow* shadow) { return (shadow->lanes &= ~lanes) == 0; });
}

ObjectShadow& CallShadow::locals() {
  if (!has_locals_) {
    locals_.memory.reset(ShadowMemory::Owner::lane, 0, function_->local_bytes);
    locals_.reach = 1;
    has_locals_ = true;
  }
  return locals_;
}

ShadowMemory& CallShadow::parameters() {
  if (!has_parameters_) {
    const std::uint32_t size = function_->parameter_area_bytes;
    parameters_.reset(ShadowMemory::Owner::lane, size, size);
    has_parameters_ = true;
  }
  return parameters_;
}

void WarpCalls::clear() {
  for (auto& [activation, call] : calls_) {
    call.function_ = nullptr;
    call.define_all(all_lanes);
  }
  recent_activation_ = nullptr;
  passes_undefined = false;
}

void WarpCalls::look_up(const Activation& activation) {
  CallShadow& call = calls_[&activation];
  if (call.function_ == nullptr || call.serial_ != activation.serial) {
    call.function_ = activation.function;
    call.serial_ = activation.serial;
    call.has_locals_ = call.has_parameters_ = false;
    call.define_all(all_lanes);
    if (passes_undefined && activation.caller != nullptr) {
      copy_slots(activation.lanes, of(*activation.caller).parameters(),
                 activation.caller->function->call_at(*activation.call).arguments,
                 call.parameters(), activation.function->parameters);
    }
  }
  recent_activation_ = &activation;
  recent_ = &call;
}

void WarpCalls::pass_results(const Activation& activation, LaneMask lanes) {
  if (!passes_undefined || activation.caller == nullptr) return;
  copy_slots(lanes, of(activation).parameters(), activation.function->results,
             of(*activation.caller).parameters(),
             activation.caller->function->call_at(*activation.call).results);
}

bool WarpCalls::needs_following() const {
  return passes_undefined || std::ranges::any_of(calls_, [](const auto& entry) {
           return entry.second.has_undefined_registers();
         });
}

}  // namespace casebook::simulator::undefined
