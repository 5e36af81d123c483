#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/recording/recording.hpp"

namespace casebook::evidence {

/// Builds a recording of k.cu by hand, with only what the timelines read.
struct Sketch {
  using Id = recording::Id;
  using Work = recording::Operation::Kind;
  static constexpr recording::LaneMask whole_warp = ~recording::LaneMask{0};

  explicit Sketch(std::uint32_t threads = 32) {
    recorded.files = {{"/src/k.cu", true}};
    recorded.launches = {{"k", {{1, 1, 1}, {threads, 1, 1}}}};
    recorded.launch = 0;
    recorded.objects = {{{.kind = facts::MemoryObject::Kind::shared_variable,
                          .base = 64,
                          .size = 128,
                          .name = "tile"}}};
  }

  Id visit(unsigned warp, int line, recording::LaneMask lanes = whole_warp) {
    recorded.visits.push_back({.warp = static_cast<std::uint8_t>(warp),
                               .lanes = lanes,
                               .line = {0, line},
                               .first_access = static_cast<Id>(recorded.accesses.size())});
    return static_cast<Id>(recorded.visits.size() - 1);
  }

  /// Each warp comes to its line; 0 stands for one that does not come.
  recording::Meeting& barrier(const std::vector<int>& lines) {
    recording::Meeting meeting;
    for (unsigned warp = 0; warp < lines.size(); ++warp) {
      if (lines[warp] != 0) meeting.arrivals.push_back(visit(warp, lines[warp]));
    }
    return recorded.meetings.emplace_back(meeting);
  }

  void warp_meeting(recording::Meeting::Kind kind, unsigned warp, int line,
                    recording::LaneMask lanes = whole_warp) {
    recorded.meetings.push_back({kind, {visit(warp, line, lanes)}});
  }

  /// Each lane uses its own word of the tile.
  recording::Spot access(Access access, unsigned warp, std::uint8_t lane, int line) {
    const Id made = visit(warp, line);
    recorded.accesses.push_back(
        {access, 0, whole_warp, 4, false, static_cast<Id>(recorded.offsets.size())});
    for (int offset = 0; offset < 128; offset += 4) recorded.offsets.push_back(offset);
    return {made, lane, static_cast<Id>(recorded.accesses.size() - 1)};
  }

  void race(recording::Spot earlier, recording::Spot later) {
    recorded.faults.push_back({Kind::race, "Race", later, earlier});
  }

  /// Its line is ten more than its Id.
  Id issue(Work kind, std::uint32_t stream, std::string name, std::uint64_t subject = 0,
           std::vector<Id> waits_for = {}) {
    const auto id = static_cast<Id>(recorded.streams.operations.size());
    recorded.streams.operations.push_back({kind,
                                           stream,
                                           std::move(name),
                                           {0, static_cast<int>(id) + 10},
                                           subject,
                                           std::move(waits_for)});
    return id;
  }

  recording::Recording recorded;
};

/// Of four warps, the second reads what the first has just written, between two barriers.
inline Sketch racing_warps() {
  Sketch sketch(128);
  sketch.barrier({5, 5, 5, 5});
  const recording::Spot write = sketch.access(Access::write, 0, 2, 7);
  sketch.race(write, sketch.access(Access::read, 1, 2, 6));
  sketch.barrier({9, 9, 9, 9});
  return sketch;
}

/// Stream 1 waits for stream 2, which should first have waited for stream 1.
inline Sketch racing_streams() {
  using Work = Sketch::Work;
  Sketch sketch;
  sketch.recorded.launches.resize(3, sketch.recorded.launches.front());
  sketch.issue(Work::allocation, recording::on_host, "cudaMalloc", 4096);
  sketch.issue(Work::synchronisation, recording::on_host, "cudaDeviceSynchronize");
  const auto fill = sketch.issue(Work::launch, 1, "fill", 0);
  const auto scale = sketch.issue(Work::launch, 2, "scale", 1);
  const auto record = sketch.issue(Work::event_record, 2, "cudaEventRecord", 1);
  sketch.issue(Work::event_wait, 1, "cudaStreamWaitEvent", 1, {record});
  const auto sum = sketch.issue(Work::launch, 1, "sum", 2);
  sketch.issue(Work::synchronisation, recording::on_host, "cudaDeviceSynchronize", 0,
               {sum, record});
  sketch.issue(Work::free, recording::on_host, "cudaFree", 4096);
  sketch.recorded.streams.missing_edges = {{{fill, Access::write}, {scale, Access::read}, {0, 10}}};
  return sketch;
}

}  // namespace casebook::evidence
