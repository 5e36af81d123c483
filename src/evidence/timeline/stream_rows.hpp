#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/recording/recording.hpp"

// Which operations the stream timeline shows, before it has words or a layout.
namespace casebook::evidence::timeline {

/// Two operations that use one allocation, and go wrong together.
struct Clash {
  recording::MissingEdge ends;
  /// Else they were issued in the wrong order: the free before the use.
  bool lacks_an_edge = true;
};

/// The first missing edge and those that share an end with it; else the free of the memory that the
/// recorded launch faults on.
std::vector<Clash> clashes_of(const recording::Recording& recorded);

std::optional<recording::Id> operation_of_launch(const recording::Streams& streams,
                                                 recording::Id launch);

struct StreamRow {
  recording::Id operation = recording::none;
  std::uint64_t left_out_before = 0;
};

struct StreamRows {
  std::vector<std::uint32_t> lanes;  ///< the host, then streams in rising order
  std::vector<StreamRow> rows;
  std::uint64_t left_out_after = 0;
  std::size_t streams_left_out = 0;  ///< of those that have work between the rows
};

/// The anchors and their neighbours, up to `most_rows`. With `stops_at_waits`, those end where the
/// host last waited before the first anchor, and where it next waits after the last.
StreamRows choose_rows(const recording::Streams& streams, const std::vector<std::size_t>& anchors,
                       bool stops_at_waits, std::size_t most_rows);

}  // namespace casebook::evidence::timeline
