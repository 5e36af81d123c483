#include "simulator/tracer/missed_write.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "simulator/machine/address_space.hpp"

namespace casebook::simulator::tracer {
namespace {

using evidence::number_in;
using evidence::volume;
using Bearing = facts::Deed::Bearing;

/// One thread's part of a write, or all of the host's.
struct Neighbour {
  std::uint64_t write = 0;
  std::uint64_t address = 0;
  std::int64_t thread = 0;  ///< counted through the grid
};

/// The few writes that are nearest to the byte, by their distance from it.
std::multimap<std::uint64_t, Neighbour> neighbours_of(Flow& flow, std::uint64_t base,
                                                      std::uint64_t size, std::uint64_t address,
                                                      std::uint64_t writes, const BlockTape* block,
                                                      bool is_filled) {
  constexpr std::size_t kept = 8;
  std::multimap<std::uint64_t, Neighbour> nearest;
  const auto consider = [&](std::uint64_t first, std::uint64_t last, Neighbour neighbour) {
    const auto is_same = [&](const auto& known) {
      return known.second.address == neighbour.address;
    };
    const std::uint64_t distance =
        address < first ? 2 * (first - address) + 1 : 2 * (address - std::min(address, last));
    if ((nearest.size() == kept && distance >= nearest.rbegin()->first) ||
        std::ranges::any_of(nearest, is_same))
      return;
    nearest.emplace(distance, neighbour);
    if (nearest.size() > kept) nearest.erase(std::prev(nearest.end()));
  };
  const WriteLog& log = flow.tapes.writes();
  for (std::uint64_t number = writes; number-- > log.first_kept();) {
    const WriteLog::Write& write = log[number];
    if (write.address - base >= size || !is_seen_by(write, block) ||
        (is_filled && write.call != nullptr))
      continue;
    if (write.call != nullptr) {
      consider(write.address, write.address + write.size - 1, {number, write.address});
      continue;
    }
    const evidence::LaunchShape& shape = flow.tapes.launches()[write.launch].launch.shape;
    auto thread = static_cast<std::int64_t>(
        number_in(shape.grid, write.block) * volume(shape.block) + write.first_thread);
    for (std::uint64_t at = write.address; at < write.address + write.size; at += write.stride) {
      consider(at, at + write.stride - 1, {number, at, thread++});
    }
  }
  return nearest;
}

/// One write alone shows no pattern, but `slot[threadIdx.x / 32]` does.
std::int64_t threads_for_each_element(const ValueGraph& graph, const Value& store) {
  if (!store.address) return 1;
  const std::vector<ValueId> feeding = graph.feeding(*store.address);
  const auto varies = [&](ValueId id) {
    return graph[id].operation == Operation::special || graph[id].operation == Operation::loaded;
  };
  if (std::ranges::none_of(feeding, varies)) return 0;  // No other thread would write elsewhere.
  for (const ValueId id : feeding) {
    const Value& value = graph[id];
    const bool divides = value.operation == Operation::divide;
    if (!divides && value.operation != Operation::shift_right) continue;
    const std::uint64_t by = graph[value.inputs[1]].bits;
    if (by != 0 && by <= (divides ? 1024U : 10U))
      return static_cast<std::int64_t>(divides ? by : 1U << by);
  }
  return 1;
}

/// The thread that the pattern of one line's writes gives that byte to; none if they have no
/// pattern.
std::optional<std::int64_t> next_in_line(const std::vector<Neighbour>& writers,
                                         std::uint64_t address, std::int64_t size,
                                         std::int64_t lone_step) {
  const auto elements_to = [&](std::uint64_t other) {
    const auto bytes = static_cast<std::int64_t>(other - writers[0].address);
    return (bytes - (bytes % size + size) % size) / size;
  };
  if (writers.size() == 1) return writers[0].thread + lone_step * elements_to(address);
  const std::int64_t threads = writers[1].thread - writers[0].thread;
  const std::int64_t elements = elements_to(writers[1].address);
  if (elements == 0 || threads * elements_to(address) % elements != 0) return std::nullopt;
  if (writers.size() > 2 && threads * elements_to(writers[2].address) !=
                                elements * (writers[2].thread - writers[0].thread))
    return std::nullopt;
  return writers[0].thread + threads * elements_to(address) / elements;
}

}  // namespace

std::optional<ValueId> refusal_of(Flow& flow, Thread thread, const Function& function,
                                  const Instruction& instruction, const CallRecord* call,
                                  Rounds rounds) {
  const Life& life = flow.life_of(thread);
  const ControlFlow& paths = flow.program.flow(function);
  std::optional<ValueId> latest;
  std::set<const Instruction*> seen;
  std::vector<Control> pending = paths.controls_of(instruction);
  if (instruction.guarded) pending.push_back({&instruction, true});
  while (!pending.empty()) {
    const Control control = pending.back();
    pending.pop_back();
    const auto last = life.tests.find(control.branch);
    std::optional<ValueId> away;
    for (ValueId id = last != life.tests.end() ? last->second + 1 : life.first;
         !away && id-- > life.first;) {
      const Value& test = flow.graph[id];
      if (test.operation != Operation::test || test.spot.instruction != control.branch) continue;
      if ((test.bits != 0) != control.when) away = id;
      if (rounds == Rounds::last) break;
    }
    if (away) {
      if (!latest || flow.graph[*away].spot.time > flow.graph[*latest].spot.time) latest = away;
    } else if (seen.insert(control.branch).second) {
      const std::vector<Control>& outer = paths.controls_of(*control.branch);
      pending.insert(pending.end(), outer.begin(), outer.end());
    }
  }
  if (latest || call == nullptr || !call->caller) return latest;
  return refusal_of(flow, thread, *call->caller->function, *call->call, call->caller.get(), rounds);
}

void tell_missed_write(Flow& flow, Chronicle& chronicle, const facts::MemoryObject& object,
                       std::uint64_t address, std::uint64_t writes, const BlockTape* block,
                       bool is_filled) {
  const std::uint64_t base = object.base + (object.is_shared() ? address_space::shared.base : 0);
  const auto nearest = neighbours_of(flow, base, object.size, address, writes, block, is_filled);
  if (nearest.empty()) return;
  const Neighbour first = nearest.begin()->second;
  const WriteLog::Write& write = flow.tapes.writes()[first.write];
  const std::optional<ValueId> writer = flow.writer_of(first.address, first.write + 1, block);
  if (!writer) return;
  const Spot spot = flow.graph[*writer].spot;
  if (write.call != nullptr)
    chronicle.host.add_call({flow.program.frame(write.line)}, spot.time, 5);
  if (spot.instruction == nullptr) return chronicle.start_at(*writer, Bearing::nearest_write);

  std::vector<Neighbour> writers;
  for (const auto& [distance, neighbour] : nearest) {
    const WriteLog::Write& other = flow.tapes.writes()[neighbour.write];
    if (other.launch == write.launch && other.line == write.line) writers.push_back(neighbour);
  }
  const TracedLaunch& launch = flow.tapes.launches()[write.launch];
  const std::uint64_t width = volume(launch.launch.shape.block);
  const std::optional<std::int64_t> meant = next_in_line(
      writers, address, write.stride, threads_for_each_element(flow.graph, flow.graph[*writer]));
  const bool exists =
      meant && static_cast<std::uint64_t>(*meant) / width < volume(launch.launch.shape.grid);
  const Index3 index = exists ? index_in(launch.launch.shape.grid, *meant / width) : Index3{};
  std::optional<ValueId> refusal;
  if (exists && (!object.is_shared() || index == write.block)) {
    const Thread thread{flow.tapes.find(write.launch, index),
                        static_cast<unsigned>(*meant % width)};
    if (thread.block == nullptr) flow.want({write.launch, index});
    const auto has_run_it = [&](const Step& step) {
      return step.spot.instruction == spot.instruction;
    };
    const Step* const own = thread.block != nullptr ? flow.last_step(thread, has_run_it) : nullptr;
    if (thread.block != nullptr)
      refusal = refusal_of(flow, thread, *spot.call->function, *spot.instruction, spot.call);
    // One that wrote elsewhere was not refused, unless its loop ended.
    if (own != nullptr && !own->results.empty()) chronicle.start_at(own->results[0]);
    if (refusal)
      chronicle.start_at(*refusal, own == nullptr ? Bearing::skips_write : Bearing::ends_writes,
                         spot.where.line.number);
    if (own != nullptr || refusal) return;
  } else if (meant) {
    chronicle.host.use_configuration(launch, object.is_shared() ? 1 : 0, 0);
  }
  chronicle.start_at(*writer, Bearing::nearest_write);
}

}  // namespace casebook::simulator::tracer
