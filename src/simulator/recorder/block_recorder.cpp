#include "simulator/recorder/block_recorder.hpp"

#include <algorithm>
#include <map>

#include "simulator/machine/launch_stopped.hpp"

namespace casebook::simulator::recorder {
namespace {

/// By InstructionPlan::weight, which is known without recording: about a million instructions.
constexpr std::uint64_t window_weight = 112 << 20;
constexpr std::size_t most_lesser_findings = 64;

rec::Meeting::Kind meeting_kind(const Instruction& instruction) {
  switch (instruction.effects.sync) {
    case Effects::Sync::block_barrier:
      return rec::Meeting::Kind::block_barrier;
    case Effects::Sync::warp_barrier:
      return rec::Meeting::Kind::warp_barrier;
    default:
      return rec::Meeting::Kind::warp_exchange;
  }
}

}  // namespace

BlockRecorder::BlockRecorder(rec::Recording& out, Lines& lines, const WriteLog& writes,
                             const Symbolize& symbolize, const Block& block)
    : out_(out),
      lines_(lines),
      machine_(block.machine()),
      launch_(block.launch()),
      wanted_window_(out.window.index),
      planner_(out, lines),
      steps_(out, planner_),
      memory_(out, writes, symbolize) {}

void BlockRecorder::before(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (fault_ && !std::exchange(has_outlived_fault_, true)) sound_visits_ = next_id(out_.visits);
  const InstructionPlan& planned = steps_.plan_of(warp, instruction);
  if ((weight_ += planned.weight) > window_weight) next_window();
  if (!is_closed_) steps_.before(warp, planned, lanes);
}

void BlockRecorder::after(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (is_closed_) return;
  memory_.finish_instruction();
  steps_.after(warp, steps_.plan_of(warp, instruction), lanes);
}

void BlockRecorder::next_window() {
  if (window_ == wanted_window_) close();
  ++window_;
  weight_ = 0;
  if (is_closed_) return;
  steps_.start_window();
  memory_.start_window();
  findings_.clear();
  unsorted_.reset();
  lesser_findings_ = 0;
  unwritten_readers_.clear();
  if (has_outlived_fault_) sound_visits_ = 0;
}

void BlockRecorder::add(const MemoryAccess& access) {
  // A built-in function such as printf reads its texts byte by byte.
  if (is_closed_ || access.instruction.opcode == Opcode::call) return;
  if (access.space != evidence::Space::local) {
    steps_.require_visit(access.warp);
    memory_.add(access);
  } else if (access.access != evidence::Access::read) {
    steps_.note_local_store(access);
  }
}

/// The check has just reported it, for the first of the lanes.
void BlockRecorder::note_fault(const Warp& warp, LaneMask lanes, Outcome outcome) {
  if (!fault_) fault_ = outcome;
  if (!unsorted_ || unsorted_->finding.thread != warp.thread(first_lane(lanes))) return;
  for (const unsigned lane : EachLane{lanes}) {
    NotedFinding& noted = findings_.emplace_back(*unsorted_);
    noted.finding.thread = warp.thread(lane);
    noted.is_fatal = true;
  }
  unsorted_.reset();
}

void BlockRecorder::keep_lesser_finding() {
  if (!unsorted_) return;
  // Every thread that reads unwritten memory is named, once.
  const evidence::Finding& finding = unsorted_->finding;
  const bool is_news = finding.kind == evidence::Kind::uninitialized &&
                       unwritten_readers_.insert(finding.thread).second;
  if (is_news || ++lesser_findings_ <= most_lesser_findings) findings_.push_back(*unsorted_);
  unsorted_.reset();
}

void BlockRecorder::add(const BadAccess& bad) {
  note_fault(bad.warp, lane_bit(bad.lane),
             bad.cause == BadAccess::Cause::misaligned ? Outcome::misaligned_address
                                                       : Outcome::illegal_address);
  if (is_closed_) return;
  steps_.require_visit(bad.warp);
  memory_.add(bad);
}

void BlockRecorder::add(const Abort& abort) {
  note_fault(abort.warp, abort.lanes, outcome_of(abort.cause));
  if (!is_closed_) steps_.require_visit(abort.warp);
}

void BlockRecorder::push(rec::Meeting meeting) {
  if (!meeting.arrivals.empty()) out_.meetings.push_back(std::move(meeting));
}

void BlockRecorder::add_barrier(std::span<const Arrival> arrivals) {
  if (is_closed_) return;
  rec::Meeting meeting;
  for (const auto& [warp, strand] : arrivals) steps_.add_arrivals(*warp, strand.lanes, meeting);
  push(std::move(meeting));
}

void BlockRecorder::add_warp_meeting(const Warp& warp, const Instruction& instruction,
                                     LaneMask members) {
  if (is_closed_) return;
  rec::Meeting meeting{.kind = meeting_kind(instruction)};
  steps_.add_arrivals(warp, members, meeting);
  push(std::move(meeting));
}

void BlockRecorder::add_waiting(const Block& block) {
  if (is_closed_) return;
  // By the warp, which is none for a barrier of the block, and by what they wait for.
  std::map<std::pair<Id, std::uint32_t>, rec::Meeting> meetings;
  for (const Warp& warp : block.warps()) {
    for (const Strand& strand : warp.parked()) {
      if (strand.state == Strand::State::ready) continue;
      const Id owner = strand.state == Strand::State::at_barrier ? none : warp.index();
      rec::Meeting& meeting = meetings[{owner, strand.awaited}];
      meeting.kind = meeting_kind(*strand.at);
      meeting.is_complete = false;
      steps_.add_arrivals(warp, strand.lanes, meeting);
    }
  }
  for (auto& [key, meeting] : meetings) push(std::move(meeting));
}

bool BlockRecorder::wants_findings() const { return window_ <= wanted_window_; }

void BlockRecorder::add(const evidence::Finding& finding, bool comes_first) {
  const auto is_here = [&](const auto& part) { return part.block == out_.block; };
  if (!wants_findings() ||
      (!is_here(finding) && std::ranges::none_of(finding.site->related, is_here)))
    return;
  keep_lesser_finding();
  // The recorder hears of an instruction's events last, and may yet begin a visit for them.
  const NotedFinding noted{finding, next_id(out_.visits) + 1};
  if (comes_first) {
    findings_.insert(findings_.begin(), noted);
  } else {
    unsorted_ = noted;
  }
}

void BlockRecorder::close() {
  if (std::exchange(is_closed_, true)) return;
  out_.window.index = window_;
  memory_.finish(machine_, launch_, planner_.statics(launch_.dynamic_shared_bytes));
}

void BlockRecorder::update() {
  out_.window.count = window_ + 1;
  out_.faults.clear();
  keep_lesser_finding();
  for (const NotedFinding& noted : findings_) {
    std::optional<rec::Fault> fault = locate_fault(out_, lines_, noted);
    // A thread that has stopped is missed at barriers, and leaves memory unwritten.
    if (fault && (noted.is_fatal || fault->spot.visit < sound_visits_))
      out_.faults.push_back(std::move(*fault));
  }
  add_fellows_at_barriers(out_);
}

}  // namespace casebook::simulator::recorder
