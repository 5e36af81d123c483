#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "evidence/finding.hpp"
#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/lazy_pages.hpp"
#include "simulator/runtime/streams/timeline.hpp"

namespace casebook::simulator {

struct Function;
struct Instruction;

/// A launch, copy, memset, allocation, free, event or host function in a stream.
struct StreamWork {
  Turn turn;
  const char* call = nullptr;  ///< the API function
  const Function* kernel = nullptr;
  HostStack host_stack;
};

/// How memory was used. Atomic and volatile accesses are strong, and may overlap each other.
struct Use {
  static constexpr unsigned count = 4;

  bool writes = false;
  bool strong = false;

  unsigned index() const { return (writes ? 1U : 0U) + (strong ? 2U : 0U); }
  bool conflicts_with(Use other) const {
    return (writes || other.writes) && !(strong && other.strong);
  }
};

/// The bytes of one allocation that one instruction of a launch, or one copy, was first to use.
struct Footprint {
  /// The thread that made the first of the accesses.
  struct FirstThread {
    evidence::Index3 thread;
    evidence::Index3 block;
    evidence::LaunchShape launch;
    std::uint64_t offset;
    std::uint32_t size;
  };

  std::shared_ptr<const StreamWork> work;
  evidence::Access access = evidence::Access::read;
  Use use;
  std::vector<std::pair<const Function*, const Instruction*>> calls;  ///< innermost first
  std::vector<ByteRange> ranges;
  std::optional<FirstThread> first;
  /// Meant for the host while the kernel runs: volatile, of system scope, or after such a fence.
  bool is_signal = false;

  void add(ByteRange range);
};

/// Some footprints, arranged to find the one that holds a byte.
class FootprintIndex {
 public:
  struct Hit {
    const Footprint* footprint = nullptr;  ///< null for none
    std::uint64_t offset = 0;
  };

  FootprintIndex() = default;
  explicit FootprintIndex(const std::vector<const Footprint*>& footprints);

  bool is_empty() const { return pieces_.empty(); }
  Hit first_within(ByteRange range) const;

 private:
  struct Piece {
    ByteRange range;
    const Footprint* footprint;
  };

  std::vector<Piece> pieces_;  ///< sorted and disjoint
};

/// One bit for each byte of an allocation.
class ByteMarks {
 public:
  explicit ByteMarks(std::uint64_t bytes) : bits_(bytes / 8 + sizeof(std::uint64_t)) {}

  /// Returns whether any of the bytes was unmarked.
  bool mark(ByteRange range);

 private:
  LazyPages bits_;
};

}  // namespace casebook::simulator
