#include "simulator/machine/fast_path/saved_bytes.hpp"

#include <algorithm>
#include <cstring>

namespace casebook::simulator::fast_path {

SavedBytes::SavedBytes(const Allocation& allocation, Sheets& sheets)
    : allocation_(allocation),
      copy_(sheets.lend(allocation.size)),
      is_saved_((allocation.size + piece_size - 1) / piece_size),
      pieces_left_(is_saved_.size()) {}

void SavedBytes::copy_piece(std::byte* to, const std::byte* from, std::uint64_t piece) const {
  const std::uint64_t offset = piece * piece_size;
  std::memcpy(to + offset, from + offset, std::min(piece_size, allocation_.size - offset));
}

inline void SavedBytes::save_pieces(std::uint64_t begin, std::uint64_t end) {
  for (std::uint64_t piece = begin / piece_size; piece * piece_size < end; ++piece) {
    if (is_saved_[piece]) continue;
    is_saved_[piece] = true;
    --pieces_left_;
    copy_piece(copy_, allocation_.bytes, piece);
  }
}

void SavedBytes::save(const Reach& reach) {
  if (pieces_left_ == 0) return;
  constexpr std::uint64_t most_pieces_at_once = 16;
  if (reach.end() - reach.begin() <= most_pieces_at_once * piece_size)
    return save_pieces(reach.begin(), reach.end());
  reach.visit([&](unsigned,
                  std::uint64_t offset) { save_pieces(offset, offset + octet_size * reach.size); },
              [&](unsigned, std::uint64_t offset) { save_pieces(offset, offset + reach.size); });
}

void SavedBytes::restore() const {
  for (std::uint64_t piece = 0; piece < is_saved_.size(); ++piece) {
    if (is_saved_[piece]) copy_piece(allocation_.bytes, copy_, piece);
  }
}

}  // namespace casebook::simulator::fast_path
