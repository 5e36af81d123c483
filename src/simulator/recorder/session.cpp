#include "simulator/recorder/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "evidence/recording/file.hpp"
#include "evidence/recording/windows.hpp"
#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::simulator::recorder {
namespace {

// In warp instructions, so that every run stops at the same place.
constexpr std::uint64_t listing_budget = 5'000'000;
constexpr std::uint64_t search_budget = 100'000'000;
constexpr std::uint64_t earlier_blocks_budget = 10'000'000;
constexpr std::uint64_t cost_of_a_launch = 1000;

constexpr unsigned most_unlogged_findings = 8192;

bool has_block(const Index3& grid, const Index3& block) {
  return std::equal(block.begin(), block.end(), grid.begin(), std::less{});
}

std::uint64_t blocks_before(const Index3& block, const Index3& grid) {
  return (std::uint64_t{block[2]} * grid[1] + block[1]) * grid[0] + block[0];
}

}  // namespace

Session::Session(rec::Request request, Machine& machine, Host host)
    : request_(std::move(request)), machine_(machine), host_(std::move(host)) {
  out_.window.index = request_.window;
}

Id Session::issue(const Launch& launch, const HostStack& stack) {
  const auto [known, is_new] = kernels_.try_emplace(launch.kernel);
  if (is_new) {
    const evidence::Frame heading = launch.kernel->heading();
    known->second = {.kernel = evidence::short_name(heading.function),
                     .defined_at = lines_.at(heading.file, heading.line)};
  }
  const Id number = next_id(out_.launches);
  rec::Launch& listed = out_.launches.emplace_back(known->second);
  listed.shape = launch.shape;
  listed.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  listed.issued_at = lines_.own_of(host_.symbolize(stack));
  if (wanted_ == none && matches_request(launch, listed)) wanted_ = number;
  return number;
}

bool Session::matches_request(const Launch& launch, const rec::Launch& listed) {
  if (!contains(listed.kernel, request_.kernel)) return false;
  if (request_.launch && *request_.launch != matches_++) return false;
  if (!has_block(launch.shape.grid, request_.block.value_or(Index3{}))) return false;
  return request_.launch || !request_.kernel.empty() ||
         lines_.is_own(launch.kernel->name(), listed.defined_at);
}

Outcome Session::run(Launch launch, Id number, bool is_sampled,
                     const std::function<Outcome(const Launch&)>& run_as_usual) {
  running_ = number;
  Outcome outcome = Outcome::completed;
  if (is_wanted(number)) {
    wanted_block_ = request_.block.value_or(launch.only_block.value_or(Index3{}));
    launch.outlives_faults = wanted_block_;
    if (launch.only_block) launch.only_block = wanted_block_;
  }
  // A sample may cut the block short.
  if (!is_wanted(number) || !is_sampled || is_searching()) outcome = run_as_usual(launch);
  if (awaits_block()) {
    has_skipped_ = true;
    host_.report_partial(fmt::format("Of the blocks of {} before {}, not all ran.",
                                     out_.launches[number].kernel,
                                     evidence::format_index(wanted_block_)));
    launch.only_block = wanted_block_;
    machine_.run(launch);
    is_done_ = true;
  }
  finished_.push_back(std::exchange(running_, none));
  is_done_ |= spend(cost_of_a_launch);
  out_.has_all_launches = !is_done_;
  // The program may yet crash, or be killed.
  if (std::exchange(has_news_, false) && !is_done_) save();
  return outcome;
}

void Session::save() {
  if (recorder_) {
    recorder_->close();
    recorder_->update();
  } else {
    out_.window = {};
  }
  out_.is_complete = has_ended_ && out_.window.count == 1;
  // A line beside the launch says more than one in the allocator or wrapper that it calls.
  const Line launched = out_.launch != none ? out_.launches[out_.launch].issued_at : Line{};
  out_.streams = host_.streams(
      [&](const HostStack& stack) { return lines_.own_of(host_.symbolize(stack), launched); });
  write_file(request_.file, rec::to_file(out_));
  out_.window.index = recorder_ ? out_.window.index : request_.window;
}

bool Session::is_searching() const {
  return request_.then == rec::Request::Then::search && !out_.suspect;
}

bool Session::spend(std::uint64_t steps) {
  if (!recorder_) return false;
  spent_ += steps;
  if (is_searching()) return spent_ > search_budget;
  if (block_ != nullptr) return recorder_->window() >= request_.window + rec::windows_counted;
  return request_.then == rec::Request::Then::stop || spent_ > listing_budget;
}

void Session::stop_launch() { throw LaunchStopped{Outcome::completed}; }

bool Session::is_past_fault() const {
  return recorder_ && running_ == wanted_ && recorder_->has_outlived_fault();
}

bool Session::wants_another() {
  return block_ != nullptr && recorder_ && recorder_->wants_findings() &&
         ++unlogged_findings_ <= most_unlogged_findings;
}

/// A race between streams may come to light after the kernel that it is about.
Id Session::launch_of(const evidence::Finding& finding) {
  const Line issued_at = lines_.own_of(finding.site->host_frames);
  const auto fits = [&](Id id) {
    return id != none && out_.launches[id].issued_at == issued_at &&
           has_block(out_.launches[id].shape.grid, finding.block.value_or(Index3{}));
  };
  if (fits(running_)) return running_;
  const auto found = std::find_if(finished_.rbegin(), finished_.rend(), fits);
  return found != finished_.rend() ? *found : none;
}

void Session::on_finding(const evidence::Finding& finding, FindingTap::Origin origin) {
  if (!finding.block && finding.site->device_frames.empty()) return;
  const Id launch = origin == FindingTap::Origin::kernel ? running_ : launch_of(finding);
  if (launch == none) return;
  // It may wait for a block that was left out.
  if (has_skipped_ && finding.kind == evidence::Kind::deadlock && !has_ended_) return;
  const bool is_here = recorder_ && launch == wanted_;
  if (!out_.suspect) {
    out_.suspect = {launch, finding.block.value_or(Index3{})};
    if (is_here && out_.suspect->block == wanted_block_) out_.suspect->window = recorder_->window();
    spent_ = 0;
    has_news_ = true;
  }
  if (is_here) recorder_->add(finding, origin == FindingTap::Origin::streams);
}

void Session::on_host_access(const HostAccess& access) {
  const bool is_needed = !recorder_ || !recorder_->is_closed();
  if (is_needed && access.access != evidence::Access::read) writes_.add(access, call_);
}

void Session::on_launch_begin(const Launch&) {
  blocks_begun_ = 0;
  launch_steps_ = 0;
  skips_ = false;
}

void Session::on_launch_end(const Launch&, Outcome) {
  if (block_ == nullptr || !recorder_) return;
  recorder_->add_waiting(*block_);
  leave_block(has_ended_);
}

void Session::on_progress(const Launch& launch, std::uint64_t steps) {
  const std::uint64_t more = steps - std::exchange(launch_steps_, steps);
  if (awaits_block() && request_.may_skip && launch.sample == nullptr) {
    const std::uint64_t blocks = blocks_before(wanted_block_, launch.shape.grid);
    skips_ = steps / blocks_begun_ > earlier_blocks_budget / std::max<std::uint64_t>(blocks, 1);
    // The running block may never end.
    if (steps > earlier_blocks_budget) stop_launch();
  }
  if (!spend(more)) return;
  if (is_searching() && steps - steps_at_newest_block_ > search_budget / 2)
    out_.suspect = {running_, newest_block_};
  is_done_ = true;
  stop_launch();
}

void Session::on_block_begin(const Block& block) {
  ++blocks_begun_;
  newest_block_ = block.index();
  steps_at_newest_block_ = launch_steps_;
  // A sample has cut it short, and given its seat to another.
  if (&block == block_) leave_block(false);
  if (!awaits_block() || block.index() != wanted_block_) return;
  block_ = &block;
  out_.launch = wanted_;
  out_.block = wanted_block_;
  recorder_.emplace(out_, lines_, writes_, host_.symbolize, block);
}

void Session::on_block_end(const Block& block) {
  if (awaits_block() && skips_) stop_launch();
  if (&block != block_ || !recorder_) return;
  leave_block(true);
  if (const std::optional<Outcome> fault = recorder_->fault()) throw LaunchStopped{*fault};
  if (request_.then == rec::Request::Then::stop) stop_launch();
}

void Session::leave_block(bool has_ended) {
  if (host_.awaited_visit) host_.on_awaited_visit(*block_);
  block_ = nullptr;
  has_ended_ = has_ended;
  has_news_ = true;
  spent_ = 0;
  if (recorder_) recorder_->close();
}

void Session::on_access(const MemoryAccess& access) {
  const bool is_own = is_recorded(access.warp);
  if (recorder_ && is_own) recorder_->add(access);
  if (access.access == evidence::Access::read || access.space == evidence::Space::local) return;
  if (recorder_ && (recorder_->is_closed() || (is_own && recorder_->is_in_wanted_window()))) return;
  if (is_own || access.space == evidence::Space::global) writes_.add(access, running_);
}

void Session::on_copy_start(const AsyncCopy& copy) {
  on_access(copy.write(copy.lanes));
  if (recorder_ && is_recorded(*copy.warp)) recorder_->add(copy);
}

void Session::on_bad_access(const BadAccess& bad) {
  if (recorder_ && is_recorded(bad.warp)) recorder_->add(bad);
}

void Session::on_barrier(const Block& block, std::span<const Arrival> arrivals) {
  if (recorder_ && &block == block_) recorder_->add_barrier(arrivals);
}

void Session::on_warp_sync(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                           LaneMask) {
  if (recorder_ && is_recorded(warp)) recorder_->add_warp_meeting(warp, *strands[0].at, members);
}

void Session::on_abort(const Abort& abort) {
  if (recorder_ && is_recorded(abort.warp)) recorder_->add(abort);
}

void Session::on_stall(const Stall& stall) {
  const bool is_stuck = std::ranges::count(stall.blocks, block_) != 0;
  has_ended_ |= is_stuck && !(has_skipped_ && stall.awaits_memory);
}

void Session::before_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (!recorder_ || !is_recorded(warp)) return;
  recorder_->before(warp, instruction, lanes);
  const bool is_past =
      recorder_->is_closed() || (recorder_->is_in_wanted_window() &&
                                 out_.visits.size() > host_.awaited_visit.value_or(none) + 1ULL);
  if (host_.awaited_visit && is_past) host_.on_awaited_visit(*block_);
}

void Session::after_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (recorder_ && is_recorded(warp)) recorder_->after(warp, instruction, lanes);
}

}  // namespace casebook::simulator::recorder
