#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "simulator/machine/fast_path/active_threads.hpp"

namespace casebook::simulator::fast_path {

/// Eight threads from a multiple of eight. With four bytes each they fill a vector of the host.
inline constexpr unsigned octet_size = 8;

/// How far each thread's value is from one of theirs. A thread that takes no part has 0.
struct Spread {
  /// No offset is so large, so that the sum of two fits too.
  static constexpr std::int64_t limit = 1 << 30;

  /// Works out the members below from the offsets.
  void measure(ActiveThreads active);

  std::vector<std::int32_t> offsets;
  std::int32_t lowest = 0;
  std::int32_t highest = 0;
  std::uint32_t any_bits = 0;  ///< those that some offset has
  /// From each thread to the next, if that is the same within all octets that take part whole.
  std::int32_t octet_stride = 0;
};

/// A multiple of a spread. Null stands for one of zeros.
struct Term {
  const Spread* spread = nullptr;
  std::int64_t factor = 0;

  bool is_zero() const { return spread == nullptr || factor == 0; }
  bool operator==(const Term&) const = default;
};

/// The spreads of one launch's values, which are mostly the same in every block.
class Spreads {
 public:
  explicit Spreads(ActiveThreads whole_block) : whole_block_(whole_block) {}

  // Each gives none if an offset is too large, or if there are too many spreads already.
  std::optional<const Spread*> sum(Term left, Term right);
  std::optional<const Spread*> keep(std::span<const std::int64_t> offsets);

 private:
  using Key = std::tuple<const Spread*, std::int64_t, const Spread*, std::int64_t>;

  ActiveThreads whole_block_;
  std::deque<Spread> kept_;
  std::map<Key, std::optional<const Spread*>> sums_;
};

}  // namespace casebook::simulator::fast_path
