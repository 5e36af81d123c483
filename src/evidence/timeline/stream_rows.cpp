#include "evidence/timeline/stream_rows.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "evidence/timeline/parts.hpp"

namespace casebook::evidence::timeline {
namespace {

using recording::Operation;

constexpr std::size_t most_stream_lanes = 4;
constexpr std::size_t most_clashes = 3;

template <typename Test>
std::optional<recording::Id> find_operation(const recording::Streams& streams, Test test) {
  const auto found = std::ranges::find_if(streams.operations, test);
  if (found == streams.operations.end()) return std::nullopt;
  return static_cast<recording::Id>(found - streams.operations.begin());
}

/// No edge can put an operation before one that was issued earlier, or is needed within a lane.
Clash clash_between(const recording::Streams& streams, const recording::MissingEdge& ends) {
  const recording::Id first = ends.first.operation;
  const recording::Id second = ends.second.operation;
  return {ends,
          first < second && streams.operations[first].stream != streams.operations[second].stream};
}

std::optional<Clash> use_of_freed_memory(const recording::Recording& recorded) {
  const auto fault =
      std::ranges::find(recorded.faults, Kind::use_after_free, &recording::Fault::kind);
  if (fault == recorded.faults.end() || fault->spot.access == recording::none) return std::nullopt;
  const recording::MemoryAccess& access = recorded.accesses[fault->spot.access];
  if (access.object == recording::none) return std::nullopt;
  const auto operation_that = [&](Operation::Kind kind) {
    return find_operation(recorded.streams, [&](const Operation& operation) {
      return operation.kind == kind &&
             operation.subject == recorded.objects[access.object].memory.base;
    });
  };
  const auto free = operation_that(Operation::Kind::free);
  const auto use = operation_of_launch(recorded.streams, recorded.launch);
  if (!free || !use) return std::nullopt;
  Clash clash = clash_between(recorded.streams, {{*use, access.access}, {*free}});
  if (const auto allocation = operation_that(Operation::Kind::allocation)) {
    clash.ends.allocated_at = recorded.streams.operations[*allocation].issued_at;
  }
  return clash;
}

}  // namespace

std::vector<Clash> clashes_of(const recording::Recording& recorded) {
  std::vector<Clash> clashes;
  const std::vector<recording::MissingEdge>& edges = recorded.streams.missing_edges;
  for (const recording::MissingEdge& edge : edges) {
    if (clashes.size() < most_clashes &&
        (edge.first.operation == edges.front().first.operation ||
         edge.second.operation == edges.front().second.operation)) {
      clashes.push_back(clash_between(recorded.streams, edge));
    }
  }
  std::ranges::sort(clashes, {}, [](const Clash& clash) {
    return std::pair(clash.ends.second.operation, clash.ends.first.operation);
  });
  if (!clashes.empty()) return clashes;
  if (const std::optional<Clash> freed = use_of_freed_memory(recorded)) clashes.push_back(*freed);
  return clashes;
}

std::optional<recording::Id> operation_of_launch(const recording::Streams& streams,
                                                 recording::Id launch) {
  return find_operation(streams, [&](const Operation& operation) {
    return operation.kind == Operation::Kind::launch && operation.subject == launch;
  });
}

StreamRows choose_rows(const recording::Streams& streams, const std::vector<std::size_t>& anchors,
                       bool stops_at_waits, std::size_t most_rows) {
  const std::vector<Operation>& operations = streams.operations;
  std::size_t begin = 0;
  std::size_t end = operations.size();
  if (stops_at_waits) {
    const auto [first, last] = std::ranges::minmax(anchors);
    for (std::size_t id = 0; id < end; ++id) {
      if (operations[id].kind != Operation::Kind::synchronisation) continue;
      if (id < first) begin = id;
      if (id > last) end = id + 1;
    }
  }

  // The nearest operations get their lanes first.
  std::set<std::uint32_t> lanes;
  for (const std::size_t id : anchors) lanes.insert(operations[id].stream);
  lanes.insert(recording::on_host);
  std::vector<std::size_t> near;
  for (std::size_t most = 1; most <= most_rows; ++most) {
    near = around(anchors, begin, end, most);
    for (const std::size_t id : near) {
      if (lanes.size() <= most_stream_lanes) lanes.insert(operations[id].stream);
    }
  }

  StreamRows chosen{.lanes = {lanes.begin(), lanes.end()}};
  std::rotate(chosen.lanes.begin(), chosen.lanes.end() - 1, chosen.lanes.end());
  std::set<std::uint32_t> others;
  for (std::size_t id = 0; id < operations.size(); ++id) {
    const Operation& operation = operations[id];
    chosen.left_out_after += operation.left_out_before;
    const bool has_a_lane = lanes.contains(operation.stream);
    if (!has_a_lane && id >= near.front() && id <= near.back()) others.insert(operation.stream);
    if (has_a_lane && std::ranges::binary_search(near, id)) {
      chosen.rows.push_back(
          {static_cast<recording::Id>(id), std::exchange(chosen.left_out_after, 0)});
    } else {
      ++chosen.left_out_after;
    }
  }
  chosen.streams_left_out = others.size();
  return chosen;
}

}  // namespace casebook::evidence::timeline
