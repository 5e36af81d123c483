#include "simulator/trace/fault_story.hpp"

#include <fmt/format.h>

#include "evidence/frame_judge.hpp"
#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/trace/address_chain.hpp"
#include "simulator/trace/source_names.hpp"
#include "support/text.hpp"

namespace casebook::simulator::trace {
namespace {

using evidence::OriginKind;

/// What the thread meant to reach.
struct Target {
  std::uint64_t base = 0;  ///< 0 if nothing is known
  std::uint64_t size = 0;
  const Allocation* allocation = nullptr;
  std::string description;

  bool holds(std::uint64_t address, std::uint64_t length) const {
    return length <= size && address - base <= size - length;
  }
};

/// The innermost of the user's frames, from that file if there is one.
evidence::Frame frame_in(const evidence::Frames& frames, const std::string& file) {
  const evidence::FrameJudge judge{.own_files = {file}, .harness = program_judge().harness};
  const evidence::Frame* const user = judge.user_frame(frames);
  return user != nullptr ? *user : shown_frame(frames);
}

Target target_in(const Allocation& allocation) {
  return {allocation.base, allocation.size, &allocation, phrases::allocation(allocation)};
}

class FaultStory {
 public:
  FaultStory(const BadAccess& bad, const Tracer& tracer, const Findings& findings)
      : bad_(bad),
        findings_(findings),
        memory_(bad.warp.block().machine().memory()),
        chain_(tracer, bad.warp, bad.lane) {}

  evidence::Trace tell() {
    if (bad_.cause == BadAccess::Cause::dead_frame) {
      tell_dead_frame();
    } else if (bad_.cause == BadAccess::Cause::released) {
      tell_freed();
    } else {
      tell_wrong_address();
    }
    anchor_library_steps();
    return std::move(trace_);
  }

 private:
  /// The line that the reader can change is the one that called the library.
  void anchor_library_steps() {
    const evidence::Frames launch = findings_.host_frames(bad_.warp.block().launch().host_stack);
    const evidence::Frame caller = frame_in(launch, trace_.front().where.file);
    if (caller.line == 0 || program_judge().role(caller) != evidence::FrameRole::user) return;
    for (evidence::TraceStep& step : trace_) {
      if (program_judge().role(step.where) == evidence::FrameRole::user) continue;
      step.text = fmt::format("Inside this call, at {}: {}", file_and_line(step.where), step.text);
      step.where = caller;
    }
  }

  /// A pool or a smart pointer makes the call, but it is the kernel's own file that decides when.
  evidence::Frame owner_of(const CallSite& call) const {
    return frame_in(findings_.frames_of(call),
                    shown_frame(located_frames(bad_.warp.running())).file);
  }

  void add_allocation(const Allocation& allocation, const std::string& sequel) {
    findings_.add_allocation_step(trace_, allocation, sequel);
    if (!trace_.empty()) trace_.front().where = owner_of(allocation.allocated);
  }

  void add_chain(const Blame& blame) {
    const evidence::Trace steps = chain_.steps(findings_, blame);
    trace_.insert(trace_.end(), steps.begin(), steps.end());
  }

  /// The sentence goes on from "The thread reads 4 bytes at ADDRESS".
  evidence::TraceStep& add_access(const std::string& sequel) {
    return trace_.emplace_back(evidence::TraceStep{
        .where = shown_frame(located_frames(bad_.warp.running())),
        .text =
            fmt::format("The thread {} {} at {}{}", phrases::verb(bad_.access),
                        counted(bad_.size, "byte"), evidence::format_address(bad_.address), sequel),
        .values = {address_value("address", bad_.address)}});
  }

  void tell_dead_frame() {
    const DeadFrame* dead = bad_.dead_frame;
    if (dead == nullptr) {
      add_access(", in the stack frame of a call that returned long ago.").mark =
          OriginKind::dead_frame;
      return;
    }
    const std::string function = evidence::short_name(dead->function->name());
    trace_ = {
        {.where = chain_.where_taken().value_or(heading_of(*dead->function)),
         .text = fmt::format("A local variable or temporary lives in the stack frame of {}, and "
                             "this line takes its address.",
                             function),
         .values = {address_value("frame", bad_.object_base),
                    count_value("frame size in bytes", bad_.object_size)}},
        {.where = located_frames(*dead->function, *dead->return_instruction).front(),
         .text = fmt::format("{} returns. Its frame ends, and the object with it, but a pointer or "
                             "reference to the object gets out.",
                             function),
         .values = {address_value("address", bad_.address)},
         .mark = OriginKind::dead_frame},
        {.where = shown_frame(located_frames(*dead->caller, *dead->call)),
         .text = "The caller goes on with it. The next call is free to reuse that memory."}};
    add_access(fmt::format(", in the dead frame of {}. A GPU finds there whatever was left last.",
                           function));
  }

  void tell_freed() {
    const Allocation& allocation = *bad_.allocation;
    add_allocation(allocation, "");
    trace_.push_back({.where = owner_of(allocation.released),
                      .text = "This line frees the allocation, but a pointer to it lives on.",
                      .values = {address_value("allocation", allocation.base)},
                      .mark = OriginKind::freed});
    add_access(
        fmt::format(", which is byte {} of the freed allocation.", bad_.address - allocation.base));
  }

  /// The object that the base pointer names, if that is known; else the nearest.
  Target intended_target() const {
    if (bad_.space == evidence::Space::shared || bad_.space == evidence::Space::local) {
      const Value* pointer = chain_.base_pointer();
      const bool is_shared = bad_.space == evidence::Space::shared;
      if (bad_.object_base == 0 || (pointer == nullptr && !is_shared)) return {};
      return {bad_.object_base, bad_.object_size, nullptr,
              is_shared ? phrases::shared_object(bad_.warp.block().launch(), bad_.object_base)
                        : fmt::format("the function's local memory ({})",
                                      counted(bad_.object_size, "byte"))};
    }
    const Value* pointer = chain_.base_pointer();
    const Allocation* allocation = pointer != nullptr ? memory_.find(pointer->bits) : nullptr;
    if (allocation != nullptr) return target_in(*allocation);
    const bool is_near_null = bad_.address < address_space::functions.base;
    return bad_.allocation != nullptr && !is_near_null ? target_in(*bad_.allocation) : Target();
  }

  std::string position_in(const Target& target) const {
    if (target.base == 0) {
      const Value* pointer = chain_.base_pointer();
      if (pointer != nullptr && pointer->bits == 0)
        return ". The pointer that it started from is null.";
      return bad_.address == 0 ? ", the null pointer." : ", where there is no memory.";
    }
    const std::uint64_t end = target.base + target.size;
    if (bad_.address < target.base) {
      return fmt::format(", {} before the start of {}.",
                         counted(target.base - bad_.address, "byte"), target.description);
    }
    const std::uint64_t offset = bad_.address - target.base;
    std::string text = fmt::format(", which is byte {} of {}", offset, target.description);
    if (bad_.cause == BadAccess::Cause::misaligned) {
      return text + fmt::format(
                        ". An access of {0} bytes needs an address that is a multiple of "
                        "{0}, and this one is {1} more than a multiple.",
                        bad_.size, bad_.address % bad_.size);
    }
    if (bad_.cause == BadAccess::Cause::read_only) return text + ". Kernels can only read it.";
    if (bad_.address < end) return text + ": it runs over the end.";
    return text + (bad_.address == end ? ": the first byte past the end." : ": past the end.");
  }

  void tell_wrong_address() {
    Target target = intended_target();
    Blame blame;
    bool would_be_valid = false;
    if (bad_.cause == BadAccess::Cause::outside) {
      blame = chain_.losses(Suspicion::any_loss);
      const std::uint64_t meant = bad_.address + blame.address_error;
      const Allocation* holder = target.allocation != nullptr ? memory_.find(meant) : nullptr;
      if (holder != nullptr && blame.address_error != 0) target = target_in(*holder);
      would_be_valid = target.holds(meant, bad_.size);
      if (!would_be_valid) blame = chain_.losses(Suspicion::plain_mistakes);
    }
    if (target.allocation != nullptr) {
      const std::string name = chain_.base_name();
      add_allocation(*target.allocation,
                     name.empty() ? "" : ", which the kernel reaches through " + name);
    }
    add_chain(blame);

    evidence::TraceStep& access = add_access(position_in(target));
    if (!would_be_valid) return;
    const std::uint64_t meant = bad_.address + blame.address_error;
    access.text += fmt::format(" Had no bits been lost, it would have been byte {}, inside.",
                               meant - target.base);
    access.values.push_back(address_value("intended address", meant));
  }

  const BadAccess& bad_;
  const Findings& findings_;
  const DeviceMemory& memory_;
  AddressChain chain_;
  evidence::Trace trace_;
};

}  // namespace

evidence::Trace explain(const BadAccess& bad, const Tracer& tracer, const Findings& findings) {
  return FaultStory(bad, tracer, findings).tell();
}

}  // namespace casebook::simulator::trace
