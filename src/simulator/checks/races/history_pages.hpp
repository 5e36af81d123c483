#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/checks/races/stamp.hpp"

namespace casebook::simulator::races {

/// Atomic writes do not conflict with each other, so they are kept as reads are: several at once.
/// Those of block scope are kept apart, since they conflict with the atomics of other blocks.
enum class Effect : std::uint8_t { read, write, atomic_write, block_atomic_write };

/// Two accesses stand for all that are not ordered with each other: the two furthest apart.
using StampPair = std::array<Stamp, 2>;

/// Eight lanes from a multiple of eight, which access an aligned stretch in their order.
inline constexpr unsigned octet_shift = 3;
inline constexpr unsigned octet_lanes = 1U << octet_shift;

/// The latest accesses to each cell of a page. Each list is empty until it is needed.
struct HistoryPage {
  static constexpr std::uint64_t size = 4096;

  enum class Form : std::uint8_t {
    blank,
    octets,  ///< a cell is what an octet accesses, and has the stamp of its first lane
    lanes,   ///< a cell is as large as the page's smallest access
  };

  Form form = Form::blank;
  unsigned cell_shift = 0;
  /// By Effect: the last restart of its history after which the page had one.
  std::array<Time, 4> entered_since{};
  std::vector<Stamp> writes;
  std::vector<StampPair> reads;
  std::vector<StampPair> atomic_writes;
  std::vector<StampPair> block_atomic_writes;

  template <Effect effect>
  auto& cells() {
    if constexpr (effect == Effect::write) {
      return writes;
    } else if constexpr (effect == Effect::read) {
      return reads;
    } else {
      return effect == Effect::atomic_write ? atomic_writes : block_atomic_writes;
    }
  }
  /// Gives it the form `lanes`, with cells of at most 2^shift bytes.
  void refine(unsigned shift);
};

/// The pages of one object, each made at its first use. A scatter asks for another with each lane.
class HistoryPages {
 public:
  HistoryPage& operator[](std::uint64_t number) {
    const std::uint64_t shelf = number / shelf_size;
    if (shelf < shelves_.size() && shelves_[shelf]) {
      if (const auto& page = (*shelves_[shelf])[number % shelf_size]) return *page;
    }
    return add(number);
  }

 private:
  static constexpr std::uint64_t shelf_size = 256;
  using Shelf = std::array<std::unique_ptr<HistoryPage>, shelf_size>;

  HistoryPage& add(std::uint64_t number);

  std::vector<std::unique_ptr<Shelf>> shelves_;
};

}  // namespace casebook::simulator::races
