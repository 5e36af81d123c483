// Where the story of each kind of finding starts.
#include "simulator/tracer/explain.hpp"

#include <algorithm>
#include <bit>

#include "simulator/machine/address_space.hpp"
#include "simulator/tracer/missed_write.hpp"
#include "simulator/tracer/not_finite.hpp"
#include "simulator/tracer/wrong_address.hpp"

namespace casebook::simulator::tracer {
namespace {

/// These findings have steps of their own, to which the values are only a background.
constexpr std::uint32_t background_distance = 20;

class Explainer {
 public:
  Explainer(Flow& flow, Chronicle& chronicle, const evidence::Finding& finding,
            const BlockTape* block)
      : flow_(flow), chronicle_(chronicle), finding_(finding), block_(block) {}

  void operator()(auto&) {}

  void operator()(facts::BadAccess& bad) {
    const Step* const step = access();
    if (step == nullptr || !step->address || bad.cause == facts::AccessFault::released) return;
    if (bad.cause != facts::AccessFault::dead_frame)
      return tell_wrong_address(flow_, chronicle_, *step, *step->address, bad);
    if (bad.returned_call) bad.returned_call->address_taken = where_taken(flow_, *step->address);
  }

  void operator()(facts::UninitializedRead& read) {
    // The nearest write would be its earlier owner's.
    if (read.is_in_reused_block) return;
    tell_unwritten(read.allocation, read.allocation.base + read.gap_begin);
  }

  void operator()(facts::UnwrittenValue& value) {
    const address_space::Window window =
        value.object.is_shared() ? address_space::shared : address_space::local;
    tell_unwritten(value.object, window.base + finding_.address.value_or(0));
    // The history says more of that write.
    if (value.object.is_shared()) value.writer.clear();
  }

  void operator()(facts::Abort& abort) {
    const Step* const step = last(thread(), [](const Step&) { return true; });
    if (step == nullptr) return;
    if (abort.cause == facts::AbortCause::stack_overflow) {
      // What matters is the test that let it go one call deeper.
      if (step->guard) chronicle_.start_at(*step->guard);
      return chronicle_.limit_distance(background_distance);
    }
    const bool is_decided =
        abort.cause == facts::AbortCause::assertion || abort.cause == facts::AbortCause::trap;
    if (step->guard) chronicle_.start_at(*step->guard, is_decided ? 0 : 2 * background_distance);
    if (!is_decided && !step->sources.empty())
      chronicle_.start_at(source_of(flow_.graph, step->sources.back()));
  }

  void operator()(facts::OutsideShuffle&) {
    const Step* const step = last(thread(), [&](const Step& any) {
      return any.spot.instruction->opcode == Opcode::shuffle && is_at(any, frames());
    });
    if (step == nullptr) return;
    chronicle_.start_at(source_of(flow_.graph, step->sources.back()));
    chronicle_.start_at(source_of(flow_.graph, step->sources[1]), background_distance);
    if (step->guard) chronicle_.start_at(*step->guard, background_distance);
  }

  void operator()(facts::NotFinite&) {
    const Step* const step = access();
    if (step == nullptr) return;
    const auto made = std::ranges::find_if(
        step->results, [&](ValueId id) { return find_making(flow_, id).has_value(); });
    if (made != step->results.end()) start_at_value(flow_, chronicle_, *made);
  }

  void operator()(facts::Race& race) {
    if (race.copy) return;
    find_loop_end(race);
    chronicle_.blames_nothing = true;
    chronicle_.tells_of_launches = false;
    chronicle_.limit_distance(background_distance - 1);
    const Step* const step = access();
    if (step == nullptr || !step->address) return;
    for (const Statement::Lead& lead : statement_of(flow_, *step->address).leads) {
      if (lead.kind != Statement::Lead::Kind::control)
        chronicle_.start_at(lead.value, background_distance / 2);
    }
  }

  void operator()(facts::SplitBarrier& barrier) {
    for (const facts::Crowd& crowd : barrier.crowds) tell_last_test(crowd);
  }
  void operator()(facts::UnevenRounds& rounds) {
    tell_bypass(rounds.ahead, rounds.behind, rounds.bypass);
  }
  void operator()(facts::SkippedBarrier& barrier) {
    tell_bypass(barrier.skipping, barrier.waiting, barrier.bypass);
  }
  void operator()(facts::Stall& stall) {
    for (const facts::Crowd& crowd : stall.crowds) tell_last_test(crowd);
  }

  void operator()(facts::FailedCall& call) {
    chronicle_.host.add_call(finding_.site->host_frames, flow_.tapes.now(), 0);
    for (const facts::FailedCall::Pointer& pointer : call.pointers) {
      if (pointer.nearest)
        chronicle_.host.add_allocation(*pointer.nearest, {}, nullptr, pointer.span);
    }
  }

 private:
  const evidence::Frames& frames() const { return finding_.site->device_frames; }

  Thread thread() const {
    return block_ != nullptr ? thread_of(*block_, finding_.thread.value_or(Index3{})) : Thread{};
  }

  Thread first_of(const facts::Crowd& crowd) const {
    const auto warp =
        std::ranges::find_if(crowd.threads, [](LaneMask lanes) { return lanes != 0; });
    if (warp == crowd.threads.end()) return {};
    return {block_,
            static_cast<unsigned>(warp - crowd.threads.begin()) * warp_size + first_lane(*warp)};
  }

  const Step* last(Thread of, const std::function<bool(const Step&)>& fits) {
    return of.block != nullptr ? flow_.last_step(of, fits) : nullptr;
  }

  bool is_at(const Step& step, const evidence::Frames& place) {
    return step.spot.where.line == flow_.program.lines().of(place);
  }

  /// The step of the finding's own access.
  const Step* access() {
    return last(thread(), [&](const Step& step) {
      const Instruction& instruction = *step.spot.instruction;
      const std::uint64_t offset = finding_.address.value_or(0) - within_space(step.accessed);
      const bool is_its_kind = finding_.access == evidence::Access::read
                                   ? instruction.effects.reads_memory()
                                   : instruction.effects.memory.has_value();
      return step.address && is_its_kind &&
             offset < std::uint64_t{instruction.type.bytes} * instruction.elements;
    });
  }

  void tell_unwritten(const facts::MemoryObject& object, std::uint64_t address) {
    const Step* const step = access();
    if (step != nullptr && step->address)
      chronicle_.start_at(*step->address, background_distance / 2);
    chronicle_.host.add_allocation(object, step != nullptr ? step->spot.where.line : rec::Line{},
                                   nullptr, 0);
    if (address_space::local.contains(address)) return;
    tell_missed_write(flow_, chronicle_, object, address,
                      (step != nullptr ? step->spot.time : flow_.tapes.now()).writes, block_);
  }

  /// The test that brought the crowd's first thread to where it is.
  void tell_last_test(const facts::Crowd& crowd) {
    const Step* const step = last(first_of(crowd), [](const Step&) { return true; });
    if (step != nullptr && step->guard) chronicle_.start_at(*step->guard);
    chronicle_.limit_distance(2 * background_distance);
  }

  /// The test that led the crowd's first thread past the barrier at which the others wait. It takes
  /// the place of `bypass`, which is only one that could have.
  void tell_bypass(const facts::Crowd& crowd, const facts::Crowd& waiting,
                   evidence::Frames& bypass) {
    const Step* const barrier = last(first_of(waiting), [](const Step& step) {
      return step.spot.instruction->opcode == Opcode::barrier;
    });
    if (barrier == nullptr || first_of(crowd).block == nullptr) return;
    const Spot& spot = barrier->spot;
    const std::optional<ValueId> test = refusal_of(flow_, first_of(crowd), *spot.call->function,
                                                   *spot.instruction, spot.call, Rounds::any);
    if (!test) return;
    chronicle_.start_at(*test, facts::Deed::Bearing::skips_line, spot.where.line.number);
    chronicle_.limit_distance(2 * background_distance);
    bypass.clear();
  }

  /// If one access is above the last barrier and the other below it, the one is a round ahead.
  void find_loop_end(facts::Race& race) {
    recorder::Lines& lines = flow_.program.lines();
    const auto wait =
        std::ranges::find(race.between, facts::SyncKind::phase_wait, &facts::Synchronisation::kind);
    const rec::Line barrier =
        lines.own_of(wait != race.between.end() ? wait->frames : race.last_barrier);
    const rec::Line one = lines.own_of(race.earlier.frames);
    const rec::Line other = lines.own_of(frames());
    const auto [upper, lower] = std::minmax(one.number, other.number);
    if (barrier.file == none || one.file != barrier.file || other.file != barrier.file ||
        upper >= barrier.number || lower <= barrier.number)
      return;
    evidence::Frame end = flow_.program.frame(barrier);
    end.line = end_of_loop_around(flow_.program.sources().file(end.file), upper, lower);
    if (end.line != 0) race.loop_end = end;
  }

  Flow& flow_;
  Chronicle& chronicle_;
  const evidence::Finding& finding_;
  const BlockTape* block_;
};

}  // namespace

void start_at_value(Flow& flow, Chronicle& chronicle, ValueId value) {
  chronicle.start_at(value);
  if (std::optional<Making> making = find_making(flow, value))
    chronicle.blame(making->path, std::move(making->turn));
}

void explain(Flow& flow, const std::vector<HostOverflow>& overflows,
             const evidence::Finding& finding, evidence::TraceFacts& facts) {
  const BlockTape* block = nullptr;
  const TracedLaunch* const launch =
      finding.block && !flow.tapes.launches().empty() ? &flow.tapes.launches().back() : nullptr;
  if (launch != nullptr) {
    block = flow.tapes.find(launch->number, *finding.block);
    if (block == nullptr) flow.want({launch->number, *finding.block});
  }
  Chronicle chronicle(flow, overflows);
  std::visit(Explainer(flow, chronicle, finding, block), facts.event);
  facts.history = chronicle.finish();
  if (launch != nullptr)
    facts.history->is_of_debug_build = flow.program.plan(*launch->launch.kernel).has_debug_info;
}

}  // namespace casebook::simulator::tracer
