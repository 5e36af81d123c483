#include "simulator/tracer/flow.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>

#include "simulator/machine/address_space.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator::tracer {
namespace {

// A story has a dozen steps, so it needs only the nearest of these.
constexpr std::size_t most_threads = 96;
constexpr ValueId most_values = 600'000;
constexpr unsigned most_loads = 384;
constexpr std::size_t most_wanted_blocks = 8;

}  // namespace

std::uint64_t within_space(std::uint64_t address) {
  for (const address_space::Window window : {address_space::shared, address_space::local}) {
    if (window.contains(address)) return address - window.base;
  }
  return address;
}

bool is_seen_by(const WriteLog::Write& write, const BlockTape* block) {
  return !address_space::shared.contains(write.address) ||
         (block != nullptr && write.launch == block->launch->number && write.block == block->index);
}

const Life& Flow::life_of(Thread thread) {
  const auto [entry, is_new] = lives_.try_emplace(thread);
  if (is_new) entry->second = replay(thread, machine, program, graph);
  return entry->second;
}

bool Flow::may_replay(Thread thread) const {
  return lives_.contains(thread) || (lives_.size() < most_threads && graph.size() < most_values);
}

const Step* Flow::last_step(Thread thread, const std::function<bool(const Step&)>& fits) {
  const std::vector<Step>& steps = life_of(thread).steps;
  const auto found = std::find_if(steps.rbegin(), steps.rend(), fits);
  return found != steps.rend() ? &*found : nullptr;
}

void Flow::want(const facts::WantedBlock& block) {
  if (untraced.size() < most_wanted_blocks && std::ranges::count(untraced, block) == 0)
    untraced.push_back(block);
}

const Step* Flow::step_of_write(std::uint64_t number, std::uint64_t address) {
  const WriteLog::Write& write = tapes.writes()[number];
  const Thread thread{
      tapes.find(write.launch, write.block),
      static_cast<unsigned>(write.first_thread + (address - write.address) / write.stride)};
  if (thread.block != nullptr && !may_replay(thread)) return nullptr;
  const Step* step = nullptr;
  if (thread.block != nullptr) {
    step = last_step(thread, [&](const Step& any) { return any.spot.time.writes <= number; });
  }
  // One instruction makes at most a write for each lane.
  const bool is_it = step != nullptr && step->spot.instruction->effects.writes_memory() &&
                     !step->results.empty() && number - step->spot.time.writes < warp_size &&
                     address - step->accessed < write.stride;
  if (is_it) return step;
  if (!address_space::shared.contains(address)) want({write.launch, write.block, address});
  return nullptr;
}

std::optional<ValueId> Flow::writer_of(std::uint64_t address, std::uint64_t writes,
                                       const BlockTape* block, Atomics atomics) {
  const WriteLog& log = tapes.writes();
  const bool is_shared = address_space::shared.contains(address);
  const std::uint64_t first =
      std::max(log.first_kept(), is_shared && block != nullptr ? block->launch->began.writes : 0);
  for (std::uint64_t number = writes; number-- > first;) {
    const WriteLog::Write& write = log[number];
    if (address - write.address >= write.size || !is_seen_by(write, block) ||
        (write.is_atomic && atomics == Atomics::are_passed_over))
      continue;
    if (const Step* const step =
            write.call == nullptr && write.source == 0 ? step_of_write(number, address) : nullptr) {
      return step->results[std::min<std::size_t>(
          (address - step->accessed) / step->spot.instruction->type.bytes,
          step->results.size() - 1)];
    }
    const ValueId written =
        graph.add({.operation = Operation::written,
                   .bits = address,
                   .spot = {.where = {.line = write.line}, .time = {number, UINT64_MAX}},
                   .origin = number});
    if (write.source != 0 && ++loads_linked_ < most_loads) {
      graph[written].writer = writer_of(write.source + (address - write.address), number, block);
    }
    return written;
  }
  return std::nullopt;
}

void Flow::link_load(Value& load) {
  if (++loads_linked_ > most_loads) return;
  load.writer = writer_of(load.origin, load.spot.time.writes, load.spot.thread.block);
  ValueId first = load.writer.value_or(0);
  while (load.writer && graph[first].operation == Operation::written && graph[first].writer)
    first = graph[first].writer.value_or(0);
  // An atomic may have found what a lane of its own warp had only just left.
  if (load.spot.instruction->opcode == Opcode::atomic && load.writer &&
      graph[first].operation != Operation::stored) {
    const std::uint64_t own = load.spot.time.writes;
    const WriteLog& log = tapes.writes();
    const bool is_first = own >= log.first_kept() && own < log.now() &&
                          log[own].first_thread == load.spot.thread.number;
    if (!is_first) return link_start_of_atomics(load);
  }
  if (!load.writer || graph[first].operation != Operation::stored ||
      graph[first].type.bytes != load.type.bytes)
    return;
  if (graph[first].bits == load.bits) {
    load.inputs = {first};
  } else {
    // The host, or another lane's atomic, wrote it since.
    if (load.spot.instruction->opcode != Opcode::atomic) load.writer.reset();
  }
}

void Flow::link_start_of_atomics(Value& value) {
  if (++loads_linked_ > most_loads) return value.writer.reset();
  value.writer = writer_of(value.origin, value.spot.time.writes, value.spot.thread.block,
                           Atomics::are_passed_over);
}

void Flow::link_shuffle(Value& shuffle) {
  const Thread own = shuffle.spot.thread;
  const Thread other{own.block, own.number - own.lane() + static_cast<unsigned>(shuffle.origin)};
  if (!may_replay(other)) return;
  // The other lane may have come to it earlier or later.
  const auto distance = [&](const Step& step) {
    const auto [low, high] = std::minmax(step.spot.time.tick, shuffle.spot.time.tick);
    const bool fits = step.spot.instruction->opcode == Opcode::shuffle &&
                      graph[step.sources[0]].bits == shuffle.bits;
    return fits ? high - low : UINT64_MAX;
  };
  const std::vector<Step>& steps = life_of(other).steps;
  const auto nearest = std::ranges::min_element(steps, {}, distance);
  if (nearest != steps.end() && distance(*nearest) != UINT64_MAX)
    shuffle.inputs = {nearest->sources[0]};
}

void Flow::link(ValueId id) {
  Value& value = graph[id];
  if (std::exchange(value.is_linked, true)) return;
  if (value.operation == Operation::loaded) link_load(value);
  if (value.operation == Operation::updated) link_start_of_atomics(value);
  if (value.operation == Operation::shuffled) link_shuffle(value);
}

void Flow::link_all(ValueId root) {
  std::unordered_set<ValueId> seen{root};
  for (std::deque<ValueId> pending{root};
       !pending.empty() && loads_linked_ < most_loads / 2 && lives_.size() < most_threads / 2;
       pending.pop_front()) {
    link(pending.front());
    for (const ValueId input : graph[pending.front()].inputs) {
      if (seen.insert(input).second) pending.push_back(input);
    }
  }
}

std::optional<facts::MemoryObject> Flow::object_at(std::uint64_t address,
                                                   const Launch* launch) const {
  if (address_space::shared.contains(address)) {
    if (launch == nullptr) return std::nullopt;
    return shared_object(*launch, within_space(address));
  }
  const Allocation* const allocation = machine.memory().find_object(address);
  if (allocation == nullptr) return std::nullopt;
  return object_of(*allocation, symbolize);
}

}  // namespace casebook::simulator::tracer
