#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// Which streams may have used which bytes of an allocation, so that work among thousands of
/// streams is compared only with those that came near it.
class StreamsByRange {
 public:
  /// From its first byte to its last, gaps included.
  void add(const Footprint& footprint);
  /// Adds those of the range to `found`, until that holds `most`.
  void collect(ByteRange range, std::set<StreamId>& found, std::size_t most) const;

 private:
  using Stretches = std::map<std::uint64_t, std::set<StreamId>>;

  Stretches::iterator split_at(std::uint64_t offset);

  Stretches stretches_{{0, {}}};  ///< each reaches to the next
};

}  // namespace casebook::simulator
