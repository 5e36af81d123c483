#include "evidence/inspect/debugger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "evidence/inspect/tripwire.hpp"
#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

std::shared_ptr<const Track> track_of(const std::shared_ptr<const Playback>& playback,
                                      Thread thread) {
  auto track = std::make_shared<const Track>(playback, thread);
  if (!track->path.empty()) return track;
  throw InputError(fmt::format("Thread {} takes no step in this recording.",
                               format_index(playback->index_of(thread))));
}

/// Of those with no fault, the nearest to `near`; one that gets to the landmark comes first.
std::optional<Thread> healthy_thread(const Playback& playback, Thread near, Landmark landmark,
                                     bool may_be_near) {
  std::vector<LaneMask> arrive(playback.thread_count() / lanes_in_a_warp + 1);
  for (const auto& [key, id] : playback.landmarks.visits_at(landmark)) {
    arrive[playback.recording.visits[id].warp] |= playback.recording.visits[id].entering;
  }
  const auto distance = [&](Thread thread) {
    return std::pair(!thread.is_in(arrive[thread.warp()]),
                     std::abs(static_cast<int>(thread.number - near.number)));
  };
  std::optional<Thread> best;
  for (Thread thread; thread.number < playback.thread_count(); ++thread.number) {
    if (playback.is_faulty(thread) || (thread == near && !may_be_near) ||
        playback.visits_of_warp(thread.warp()).empty()) {
      continue;
    }
    if (!best || distance(thread) < distance(*best)) best = thread;
  }
  return best;
}

/// racecheck sees only shared memory, and no tool sees a stream's order or a dead frame.
bool is_known_only_here(const Recording& recording, const recording::Fault& fault) {
  if (fault.kind != Kind::race) return fault.kind == Kind::dead_frame;
  const Id object = fault.spot.access != none ? recording.accesses[fault.spot.access].object : none;
  return object == none || !recording.objects[object].memory.is_shared();
}

std::vector<std::pair<std::size_t, std::string>> faults_on(const Path& path, bool with_answers) {
  const Playback& playback = path.playback();
  std::vector<std::pair<std::size_t, std::string>> found;
  for (const recording::Fault& fault : playback.recording.faults) {
    for (const recording::Spot& spot : {fault.spot, fault.other.value_or(fault.spot)}) {
      if (playback.thread_at(spot) != path.thread()) continue;
      found.emplace_back(path.step_at_time(spot.visit),
                         with_answers || !is_known_only_here(playback.recording, fault)
                             ? printable_line(fault.title)
                             : "something that only the simulator can see");
    }
  }
  // A log names few of the threads that a refused access stops.
  for (const Id id : path.accesses(path.size() - 1)) {
    if (playback.recording.accesses[id].is_refused) {
      found.emplace_back(path.size() - 1, "Invalid access");
    }
  }
  const auto by_step = [](const auto& left, const auto& right) { return left.first < right.first; };
  std::stable_sort(found.begin(), found.end(), by_step);
  return found;
}

}  // namespace

Debugger::Debugger(const std::shared_ptr<const Playback>& playback, const BlockRequest& request) {
  open(playback, request);
}

void Debugger::open(const std::shared_ptr<const Playback>& playback, const BlockRequest& request) {
  const Recording& recording = playback->recording;
  if (recording.visits.empty()) throw InputError("No kernel ran, so there is no thread to step.");
  const recording::Spot start =
      recording.faults.empty()
          ? recording::Spot{0,
                            static_cast<std::uint8_t>(std::countr_zero(recording.visits[0].lanes))}
          : recording.faults.front().spot;
  const Thread thread = request.thread
                            ? thread_at(*playback, *request.thread)
                            : playback->reported_thread().value_or(playback->thread_at(start));
  adopt(track_of(playback, thread));

  std::optional<std::size_t> step;
  if (request.line) {
    step = path().find(path().size(), Direction::backward,
                       [&](std::size_t at) { return path().line(at).number == *request.line; });
  } else if (!recording.faults.empty() && thread == playback->thread_at(start)) {
    step = path().step_at_time(start.visit);
  } else if (!faults_.empty()) {
    step = faults_.front().first;
  }
  go_to(step.value_or(path().first_stop()));
}

void Debugger::receive(const std::shared_ptr<const Playback>& playback,
                       const BlockRequest& request) {
  const bool is_same_kernel = !playback->recording.visits.empty() &&
                              playback->launch().kernel == this->playback().launch().kernel;
  const Thread same{std::min(path().thread().number, playback->thread_count() - 1)};
  if (is_same_kernel && request.is_for_comparison) {
    peer_ = track_of(
        playback,
        request.thread
            ? thread_at(*playback, *request.thread)
            : healthy_thread(*playback, same, path().landmark(step_), true).value_or(same));
  } else if (is_same_kernel && !request.line && !request.window) {
    adopt(track_of(playback, request.thread ? thread_at(*playback, *request.thread) : same));
    follow_anchor();
  } else {
    open(playback, request);
    if (request.window) go_to(path().first_stop());
    if (!is_same_kernel) peer_.reset();
  }
}

void Debugger::adopt(std::shared_ptr<const Track> track) {
  track_ = std::move(track);
  faults_ = faults_on(path(), with_answers_);
  frame_ = 0;
}

void Debugger::follow_anchor() {
  step_ = matching_step(anchor_->path, anchor_step_, path()).value_or(path().first_stop());
}

void Debugger::select_frame(std::size_t number) {
  frame_ = std::min(number, moment().stack().size() - 1);
}

void Debugger::go_to(std::size_t step) {
  step_ = std::min(step, path().size() - 1);
  frame_ = 0;
  anchor_ = track_;
  anchor_step_ = step_;
}

void Debugger::go_to(const recording::Spot& spot) {
  adopt(track_of(track_->playback, playback().thread_at(spot)));
  go_to(path().step_at_time(spot.visit));
}

void Debugger::focus_on(Thread thread) {
  adopt(track_of(track_->playback, thread));
  follow_anchor();
}

Stop Debugger::travel(std::size_t target) {
  if (target == step_) return {};
  Tripwire tripwire(path(), step_, frame(), breakpoints_);
  Stop stop;
  const Direction direction = target > step_ ? Direction::forward : Direction::backward;
  go_to(path()
            .find(step_, direction,
                  [&](std::size_t at) {
                    stop = tripwire.pass(at);
                    return stop.breakpoint || at == target || !fault_at(at).empty();
                  })
            .value_or(target));
  std::erase_if(breakpoints_, [&](const Breakpoint& one) {
    return one.is_temporary && stop.breakpoint && one.number == stop.breakpoint->number;
  });
  return stop;
}

void Debugger::tell_answers(bool wanted) {
  with_answers_ = wanted;
  faults_ = faults_on(path(), wanted);
}

std::string Debugger::fault_at(std::size_t step) const {
  const auto found = std::partition_point(faults_.begin(), faults_.end(),
                                          [&](const auto& fault) { return fault.first < step; });
  return found != faults_.end() && found->first == step ? found->second : "";
}

const Breakpoint& Debugger::add(Breakpoint breakpoint) {
  breakpoint.number = ++breakpoints_made_;
  return breakpoints_.emplace_back(std::move(breakpoint));
}

bool Debugger::compare_with(const Index3& block, const Index3& thread) {
  for (const auto& track : {track_, peer_}) {
    if (!track || track->playback->recording.block != block) continue;
    peer_ = track_of(track->playback, thread_at(*track->playback, thread));
    return true;
  }
  return false;
}

std::optional<BlockRequest> Debugger::compare_with_healthy() {
  const auto healthy = healthy_thread(playback(), path().thread(), path().landmark(step_), false);
  const Index3& grid = playback().launch().shape.grid;
  if (healthy) {
    auto track = track_of(track_->playback, *healthy);
    // Beside a bad access, a thread that makes a good one tells more than one that makes none.
    const bool is_idle =
        !path().accesses(step_).empty() && !track->path.step_at(path().landmark(step_));
    if (!is_idle || volume(grid) == 1) {
      peer_ = std::move(track);
      return std::nullopt;
    }
  }
  if (volume(grid) == 1) throw InputError("No other thread of this launch is without a fault.");
  // Blocks run in order, so the first is the likeliest to be healthy.
  const std::uint64_t number = number_in(grid, playback().recording.block);
  BlockRequest request = request_for(index_in(grid, number > 0 ? 0 : 1));
  request.is_for_comparison = true;
  return request;
}

void Debugger::swap_with_peer() {
  if (!peer_) return;
  adopt(std::exchange(peer_, track_));
  follow_anchor();
}

BlockRequest Debugger::request_for(const Index3& block) const {
  const Index3& grid = playback().launch().shape.grid;
  if (lies_in(block, grid)) return {.launch = playback().recording.launch, .block = block};
  throw InputError(fmt::format("There is no block {}: the grid is {}.", format_index(block),
                               format_index(grid)));
}

std::optional<std::size_t> matching_step(const Path& path, std::size_t step, const Path& other) {
  for (std::size_t at = step + 1; at-- > 0;) {
    if (const auto found = other.step_at(path.landmark(at))) return found;
  }
  return std::nullopt;
}

Thread thread_at(const Playback& playback, const Index3& index) {
  const Index3& shape = playback.launch().shape.block;
  if (lies_in(index, shape)) return {static_cast<std::uint32_t>(number_in(shape, index))};
  throw InputError(fmt::format("There is no thread {}: the block is {}.", format_index(index),
                               format_index(shape)));
}

std::string thread_name(const Path& path) {
  return fmt::format("thread {} of block {}", format_index(path.playback().index_of(path.thread())),
                     format_index(path.playback().recording.block));
}

}  // namespace casebook::evidence::inspect
