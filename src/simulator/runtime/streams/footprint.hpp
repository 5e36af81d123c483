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

/// How memory was used.
struct Use {
  enum class Strength : std::uint8_t {
    plain,          ///< also an atomic of a block's scope, which no other launch is in
    only_volatile,  ///< a volatile write, or such a read that takes data
    atomic,         ///< also a volatile read of a flag
  };
  static constexpr unsigned count = 6;

  bool writes = false;
  Strength strength = Strength::plain;

  static Use at(unsigned index) { return {index % 2 != 0, static_cast<Strength>(index / 2)}; }
  unsigned index() const { return (writes ? 1U : 0U) + 2 * static_cast<unsigned>(strength); }
  bool is_strong() const { return strength != Strength::plain; }
  bool conflicts_with(Use other) const {
    if (!is_strong() || !other.is_strong()) return writes || other.writes;
    return strength == Strength::only_volatile && other.strength == strength &&
           writes != other.writes;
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
  /// May be meant for the host while the kernel runs: volatile, of system scope, or one word that
  /// is written after such a fence.
  bool is_signal = false;
  bool may_release = false;  ///< a strong write, in a launch with a fence or a release

  // Counted along `ranges`, which are in the order of their use.
  std::uint64_t bytes = 0;
  std::uint64_t fenced_bytes = 0;   ///< written before a fence of system scope
  std::uint64_t flagged_bytes = 0;  ///< and that fence before a strong write

  void add(ByteRange range);
  bool is_one_word() const;
  /// With only the ranges that come after so many bytes.
  Footprint without_first(std::uint64_t count) const;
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
