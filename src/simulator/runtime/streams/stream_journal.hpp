#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "evidence/recording/streams.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// Notes the streams' operations for a recording. Until start(), each call returns at once.
class StreamJournal {
 public:
  using Kind = evidence::recording::Operation::Kind;
  /// Counts the operations in the order of their issue.
  using Serial = std::uint64_t;

  /// The last time that an event was recorded.
  struct EventRecord {
    std::uint64_t number = 0;  ///< 0 for never
    Serial serial = 0;
  };

  explicit StreamJournal(Timeline& timeline) : timeline_(timeline) {}

  void start() { is_on_ = true; }
  /// What surrounds that launch, counted from 0, is kept however long the run goes on.
  void keep_launch(std::uint64_t number) { kept_launch_ = number; }
  Serial next_serial() const { return issued_; }

  // Each follows the change to the timeline that it tells of.
  void note_work(const std::shared_ptr<const StreamWork>& work, Kind kind,
                 std::uint64_t address = 0);
  EventRecord note_event_record(const char* call, StreamId stream);
  void note_event_wait(const char* call, StreamId stream, EventRecord event,
                       const VectorClock& mark);
  void note_host_wait(const char* call, const VectorClock& mark);
  /// An allocation or a free that is in no stream. It takes the place of its call's own wait.
  void note_on_host(const char* call, Kind kind, const Allocation& allocation);

  /// `work` has no turn if it is cudaFree, and `access` is empty if it allocates or frees.
  struct End {
    const StreamWork& work;
    std::optional<evidence::Access> access;
  };
  void note_missing_edge(const Allocation& allocation, End first, End second);
  /// The host made its access when `before` was the next serial.
  void note_missing_edge(const Allocation& allocation, End first, evidence::Access access,
                         const HostStack& stack, Serial before);

  using LineOf = std::function<evidence::recording::Line(const HostStack&)>;
  evidence::recording::Streams streams(const LineOf& line_of) const;

 private:
  struct Entry {
    Serial serial = 0;  ///< a host access has that of the operation after it
    Kind kind = Kind::launch;
    std::uint32_t stream = evidence::recording::on_host;
    const char* call = nullptr;
    const Function* kernel = nullptr;
    std::uint64_t subject = 0;
    HostStack stack;
    std::vector<Serial> waits_for;
    /// While the checks hold the work, they may yet report it.
    std::weak_ptr<const StreamWork> work;
  };

  struct Edge {
    Serial first = 0;
    Serial second = 0;
    std::optional<evidence::Access> first_access;
    std::optional<evidence::Access> second_access;
    HostStack allocated;
    std::optional<Entry> host_access;  ///< it is the second end
  };

  /// A stream's operations that the host has not waited for.
  struct Lane {
    std::deque<std::pair<Serial, VectorClock>> pending;  ///< each with all that it follows
    VectorClock drawn;                                   ///< what its edges so far account for
  };

  void add(Entry entry);
  void add_in_stream(Entry entry, const VectorClock& end);
  std::optional<Serial> serial_of(const StreamWork& work, const Allocation& allocation) const;
  void add_edge(Edge edge);
  /// The operations whose surroundings are kept.
  std::vector<Serial> landmarks() const;
  void sweep();

  Timeline& timeline_;
  bool is_on_ = false;
  Serial issued_ = 0;
  std::uint64_t launches_ = 0;
  std::uint64_t event_records_ = 0;
  std::optional<std::uint64_t> kept_launch_;
  std::vector<Entry> entries_;
  std::size_t next_sweep_ = 0;
  std::map<StreamId, Lane> lanes_;
  std::vector<Edge> edges_;
};

}  // namespace casebook::simulator
