#pragma once

#include <cstdint>
#include <vector>

#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/fast_path/reach.hpp"
#include "simulator/machine/fast_path/sheets.hpp"

namespace casebook::simulator::fast_path {

/// What an allocation held where a launch has written, so that the launch can be taken back.
class SavedBytes {
 public:
  SavedBytes(const Allocation& allocation, Sheets& sheets);

  /// Before a write there.
  void save(const Reach& reach);
  void restore() const;

 private:
  static constexpr std::uint64_t piece_size = 16384;

  void save_pieces(std::uint64_t begin, std::uint64_t end);
  void copy_piece(std::byte* to, const std::byte* from, std::uint64_t piece) const;

  const Allocation& allocation_;
  std::byte* copy_;
  std::vector<bool> is_saved_;  ///< by piece
  std::uint64_t pieces_left_;
};

}  // namespace casebook::simulator::fast_path
