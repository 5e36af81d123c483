#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/checks/races/stamp.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator::races {

/// Reads of memory that nobody has written yet, set aside in case a write comes. A loop that moves
/// all its lanes by one stride takes one entry.
class ReadLog {
 public:
  struct Run {
    Horizon horizon;
    LaneMask lanes = 0;
    std::uint32_t size = 0;
    std::uint32_t shape = 0;
    std::uint64_t first = 0;  ///< lane 0's offset in the first read
    std::uint64_t stride = 0;
    std::uint64_t count = 0;

    bool is_contiguous() const { return shape == contiguous_shape; }
  };

  void add(const MemoryAccess& access, const Horizon& horizon);
  void clear();
  std::uint64_t bytes() const {
    return runs_.size() * sizeof(Run) + shapes_.size() * sizeof(Shape);
  }

  const std::vector<Run>& runs() const { return runs_; }
  Lanes<std::uint64_t> offsets(const Run& run, std::uint64_t repetition) const;

 private:
  /// Each lane's offset from lane 0's.
  struct alignas(32) Shape : Lanes<std::uint64_t> {};
  static constexpr std::uint32_t contiguous_shape = ~std::uint32_t{0};

  bool has_shape(const MemoryAccess& access, std::uint32_t shape) const;
  std::uint32_t shape_for(const MemoryAccess& access, const Run* previous);

  std::vector<Run> runs_;
  std::vector<Shape> shapes_;
  std::array<std::uint32_t, 64> last_run_by_site_{};  ///< only a guess: sites share entries
};

}  // namespace casebook::simulator::races
