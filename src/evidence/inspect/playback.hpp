#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence/inspect/buffers.hpp"
#include "evidence/inspect/history.hpp"
#include "evidence/inspect/landmarks.hpp"
#include "evidence/inspect/types.hpp"
#include "evidence/pack/pack.hpp"
#include "evidence/walkthrough/syntax.hpp"

namespace casebook::evidence::inspect {

/// A file of the recording. It has no lines if the pack lacks it.
struct Listing {
  std::string name;
  std::vector<CodeLine> lines;
  std::vector<SourceLoop> loops;
};

/// A recording with its sources and the indexes that make any question about it quick. Building
/// one may be slow; after that nothing changes it, so threads may share it.
class Playback {
  std::shared_ptr<const Recording> owner_;

 public:
  Playback(std::shared_ptr<const Recording> recorded, const Pack& pack);
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;

  const Recording& recording;
  const std::vector<Listing> files;
  const Types types;
  const Buffers buffers;
  const History history;
  const Landmarks landmarks;

  /// There is none if no kernel ran.
  const recording::Launch& launch() const { return recording.launches.at(recording.launch); }
  std::uint32_t thread_count() const;
  Index3 index_of(Thread thread) const { return index_in(launch().shape.block, thread.number); }
  Thread thread_at(const recording::Spot& spot) const;

  std::span<const Id> visits_of_warp(unsigned warp) const;
  /// Those that it holds directly; with `none`, those outside any function.
  std::span<const Id> variables_of_scope(Id scope) const;
  std::span<const recording::Placement> placements_of_call(Id call) const;
  /// The number of assignments or accesses before a visit, which may be the one past the last.
  Id assignments_before(Id visit) const;
  Id accesses_before(Id visit) const;
  /// Whether it has a fault, or is one side of a race.
  bool is_faulty(Thread thread) const { return faulty_[thread.number]; }
  /// Where the recording has no fault: a thread of this block that some run of the pack reports.
  std::optional<Thread> reported_thread() const { return reported_; }

  /// "blur.cu:31"
  std::string text_of(Line line) const;
  /// Null if the pack lacks it.
  const CodeLine* code_of(Line line) const;

 private:
  std::vector<std::vector<Id>> visits_by_warp_;
  std::vector<std::vector<Id>> variables_by_scope_;
  std::vector<recording::Placement> placements_;  ///< by call
  std::vector<bool> faulty_;
  std::optional<Thread> reported_;
};

/// Of the first run that has a recording; null if none has.
std::shared_ptr<const Playback> playback_of(const Pack& pack);

}  // namespace casebook::evidence::inspect
