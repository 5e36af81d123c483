#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "simulator/checks/undefined/shadow.hpp"

namespace casebook::simulator::undefined {

/// The shadow of a shared variable, which all lanes see, or of a part of a frame, which each lane
/// has for itself. Accesses are aligned. An origin is kept for every four bytes.
class ShadowMemory {
 public:
  enum class Owner : bool { block, lane };

  /// Only the bytes from `begin` to `end` start undefined.
  void reset(Owner owner, std::uint64_t begin, std::uint64_t end);
  bool is_defined() const { return undefined_halves_ == 0; }

  // For all 32 lanes at once, at `offsets` plus `shift`.
  bool any_undefined(const Lanes<std::uint64_t>& offsets, std::uint64_t shift, std::uint32_t size,
                     LaneMask lanes) const;
  void define(const Lanes<std::uint64_t>& offsets, std::uint64_t shift, std::uint32_t size,
              LaneMask lanes);

  // For up to 8 bytes.
  Shadow read(unsigned lane, std::uint64_t offset, std::uint32_t size) const;
  void write(unsigned lane, std::uint64_t offset, std::uint32_t size, const Shadow& shadow);

  /// Whether an undefined byte looks like a struct's padding: it follows a defined one, and only
  /// fills up to the alignment of a member of at most `reach` bytes.
  bool is_padding(unsigned lane, std::uint64_t offset, std::uint64_t reach) const;

 private:
  std::size_t place(unsigned lane, std::uint64_t unit) const {
    return owner_ == Owner::lane ? unit * warp_size + lane : unit;
  }

  Owner owner_ = Owner::block;
  std::vector<std::uint64_t> words_;    ///< the lanes' words for one offset lie side by side
  std::uint64_t undefined_halves_ = 0;  ///< of words, with any undefined bit
  std::vector<Origin> origins_;         ///< empty until an undefined value is stored
};

}  // namespace casebook::simulator::undefined
