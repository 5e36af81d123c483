#include "simulator/tracer/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "evidence/file_name.hpp"
#include "evidence/story/story.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/tracer/answers.hpp"
#include "simulator/tracer/deeds.hpp"
#include "simulator/tracer/explain.hpp"

namespace casebook::simulator::tracer {
namespace {

constexpr std::size_t most_overflows = 64;
/// For each place in the code. Each costs a replay of its thread.
constexpr unsigned most_stores_judged = 256;

/// A line may be run by any block, unless one is named.
std::vector<facts::WantedBlock> blocks_for(const std::optional<facts::Question>& question,
                                           bool watches_floats) {
  if (!question || watches_floats || question->division_by_zero ||
      (question->line != 0 && !question->block))
    return {};
  std::vector<facts::WantedBlock> blocks = question->blocks;
  blocks.push_back({.block = question->block.value_or(Index3{})});
  return blocks;
}

}  // namespace

Session::Session(std::optional<facts::Question> question, bool watches_floats, Machine& machine,
                 Host host)
    : question_(std::move(question)),
      machine_(machine),
      host_(std::move(host)),
      tapes_(program_.lines(), host_.findings.symbolize(), blocks_for(question_, watches_floats)) {
  if (watches_floats) sieve_.emplace();
  machine.add_observer(tapes_);
  machine.add_observer(*this);
}

void Session::conclude(evidence::Finding answer) const {
  evidence::Site site = *answer.site;
  if (site.title.empty())
    site.title = evidence::story::word_record(answer, *site.facts, program_judge()).title;
  answer.site = std::make_shared<const evidence::Site>(std::move(site));
  host_.conclude(answer);
}

std::optional<evidence::Finding> Session::with_history(const evidence::Finding& finding) {
  if (question_ && question_->finding != finding.kind) return std::nullopt;
  if (!finding.site->facts || !explained_.insert(finding.kind).second) return finding;
  evidence::TraceFacts known = *finding.site->facts;
  Flow flow = new_flow();
  explain(flow, overflows_, finding, known);
  evidence::Site site = *finding.site;
  site.facts = std::make_shared<const evidence::TraceFacts>(std::move(known));
  evidence::Finding told = finding;
  told.site = std::make_shared<const evidence::Site>(std::move(site));
  if (question_) conclude(told);
  return told;
}

void Session::note(HostOverflow overflow) {
  if (overflow.turn.kind == evidence::OriginKind::division_by_zero) {
    if (!question_ || !question_->division_by_zero) return;
    Flow flow = new_flow();
    conclude(Answerer(flow, overflows_, *question_).about_division(overflow));
  }
  const auto is_same = [&](const HostOverflow& other) { return other.where == overflow.where; };
  if (overflows_.size() < most_overflows && std::ranges::none_of(overflows_, is_same))
    overflows_.push_back(std::move(overflow));
}

void Session::answer_in(const Block& block) {
  const BlockTape* const tape = tapes_.find(block);
  if (!question_ || tape == nullptr) return;
  Flow flow = new_flow();
  Answerer answerer(flow, overflows_, *question_);
  conclude(question_->size == 0
               ? answerer.about_variable(*tape)
               : answerer.about_byte(question_->address, tapes_.now().writes, tape));
}

void Session::answer_for_output(std::uint64_t buffer, std::uint64_t size, std::uint64_t offset,
                                const std::string& name) {
  if (!question_ || !question_->wrong_output) return;
  question_->variable = name.substr(0, facts::History::longest_text);
  const auto found = downloads_.find(buffer);
  const Download download =
      found != downloads_.end() && found->second.size == size ? found->second : Download{};
  Flow flow = new_flow();
  conclude(Answerer(flow, overflows_, *question_)
               .about_byte(download.size != 0 ? download.device_address + offset : 0,
                           download.writes, nullptr));
}

void Session::finish() {
  if (not_run_) conclude(*not_run_);
}

void Session::on_host_access(const HostAccess& access) {
  if (access.access != evidence::Access::read || !question_ || !question_->wrong_output) return;
  downloads_[access.host_address] = {access.allocation.base + access.offset, access.size,
                                     tapes_.now().writes};
}

void Session::try_line(const Block& block) {
  const BlockTape* const tape = tapes_.find(block);
  if (!question_ || question_->line == 0 || tape == nullptr ||
      question_->block.value_or(tape->index) != tape->index ||
      !evidence::lies_in(question_->thread.value_or(Index3{}), block.launch().shape.block)) {
    return;
  }
  Flow flow = new_flow();
  if (const auto answer = Answerer(flow, overflows_, *question_).about_line(*tape))
    conclude(*answer);
  if (!not_run_ && (question_->block || tape->index == Index3{}))
    not_run_ = Answerer(flow, overflows_, *question_).about_line_not_run(*tape);
}

void Session::on_block_begin(const Block& block) {
  running_.insert(&block);
  if (!sieve_) return;
  sieve_->begin(block);
  if (!program_.plan(*block.launch().kernel).has_debug_info &&
      !std::exchange(has_met_optimised_code_, true)) {
    host_.report_partial(
        "In optimised code, an infinity or a NaN that a function such as logf returns looks like a "
        "constant, and is not reported. Build with -G to see those too.");
  }
}

void Session::on_block_end(const Block& block) {
  running_.erase(&block);
  try_line(block);
}

/// A fault ends a launch, and none of its blocks.
void Session::on_launch_end(const Launch&, Outcome) {
  for (const Block* block : std::exchange(running_, {})) try_line(*block);
}

void Session::on_access(const MemoryAccess& access) {
  if (!sieve_ || access.space != evidence::Space::global || access.access == evidence::Access::read)
    return;
  const LaneMask lanes = sieve_->suspects(access.warp, access.instruction, access.lanes);
  if (lanes != 0) suspect_ = {access.allocation, lanes};
}

void Session::before_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (sieve_) sieve_->before(warp, instruction, lanes);
  const bool divides =
      instruction.opcode == Opcode::divide || instruction.opcode == Opcode::remainder;
  if (!divides || !instruction.type.is_integer() || !question_ || !question_->division_by_zero)
    return;
  for (const unsigned lane : EachLane{lanes}) {
    if (!divider_ && warp.read(instruction.sources()[1], lane) == 0)
      divider_ = warp.index() * warp_size + lane;
  }
}

void Session::after_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (divider_ && question_) {
    Flow flow = new_flow();
    conclude(Answerer(flow, overflows_, *question_)
                 .about_division({tapes_.find(warp.block()), *divider_}));
  }
  if (!sieve_) return;
  sieve_->after(warp, instruction, lanes);
  if (instruction.opcode == Opcode::matrix_product && instruction.type.is_half() &&
      sieve_->has_just_made_one() && !std::exchange(has_met_half_overflow_, true)) {
    const evidence::Frame place =
        program_.frame(program_.lines().own_of(located_frames(warp.running())));
    host_.report_partial(
        fmt::format("A tensor core's sum overflows half precision at {}:{}. Whether that reaches "
                    "memory is not followed.",
                    evidence::base_name(place.file), place.line));
  }
  if (suspect_.lanes != 0) judge_store(warp, instruction, std::exchange(suspect_, {}));
}

void Session::judge_store(const Warp& warp, const Instruction& instruction,
                          const Suspect& suspect) {
  unsigned& judged = stores_judged_[call_path_key(instruction, *warp.running().activation)];
  const evidence::Frames frames =
      judged <= most_stores_judged ? located_frames(warp.running()) : evidence::Frames();
  for (const unsigned lane : EachLane{suspect.lanes}) {
    if (judged > most_stores_judged) return;
    if (++judged > most_stores_judged) {
      const evidence::Frame place = program_.frame(program_.lines().of(frames));
      return host_.report_partial(
          fmt::format("Of the NaNs and infinities that {}:{} stores, only the first {} were "
                      "followed back. No kernel made those.",
                      evidence::base_name(place.file), place.line, most_stores_judged));
    }
    Flow flow = new_flow();
    const Step& step =
        flow.life_of({tapes_.find(warp.block()), warp.index() * warp_size + lane}).steps.back();
    for (const ValueId stored : step.results) {
      const std::optional<Making> making = find_making(flow, stored);
      if (!making) continue;
      judged = UINT32_MAX;
      if (!host_.findings.admit()) return;
      const auto real = std::ranges::find_if(making->path, [&](ValueId id) {
        return !flow.graph[id].type.is_integer() && flow.graph[id].operation != Operation::updated;
      });
      evidence::TraceValue value = shown(flow.graph[*real], program_);
      value.name.clear();
      return host_.findings.report(
          {.kind = evidence::Kind::not_finite,
           .space = evidence::Space::global,
           .access = instruction.effects.memory,
           .size = instruction.type.bytes,
           .thread = warp.thread(lane),
           .block = warp.block().index(),
           .address = flow.graph[stored].origin},
          host_.findings.kernel_site(warp.block().launch(), frames),
          facts::NotFinite{host_.findings.object_of(*suspect.allocation), value});
    }
  }
}

}  // namespace casebook::simulator::tracer
