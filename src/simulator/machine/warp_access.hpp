#pragma once

#include <cstddef>
#include <cstdint>

#include "simulator/machine/region.hpp"

namespace casebook::simulator {

/// The only way from an instruction to memory. It splits the lanes into groups that each lie
/// within one object, nearly always a single group, and tells the observers of each.
///
///     for (WarpAccess access(...); access.next();) { ... access.bytes(lane) ... }
class WarpAccess {
 public:
  /// The access that the instruction's effects state, at the addresses in its first source.
  WarpAccess(const Warp& warp, const Instruction& instruction, LaneMask lanes)
      : warp_(warp),
        instruction_(instruction),
        space_(instruction.space),
        access_(instruction.effects.memory.value_or(evidence::Access::read)),
        size_(instruction.access_size()),
        remaining_(lanes),
        lacks_addresses_(true) {}
  /// One lane's read of a generic address, for a built-in function.
  WarpAccess(const Warp& warp, unsigned lane, std::uint64_t address, std::uint32_t size);

  /// An access that an instruction's own members do not describe.
  struct Part {
    ptx::StateSpace space;
    evidence::Access access;
    std::uint32_t size;
    bool happens_later = false;  ///< it is only checked, and observers are told only of a fault
  };
  WarpAccess(const Warp& warp, const Instruction& instruction, LaneMask lanes,
             const Lanes<std::uint64_t>& addresses, Part part);

  /// Moves to the next group. Ends the launch if a lane's address is bad.
  bool next() {
    if (remaining_ == 0) return false;
    lacks_addresses_ ? take_first_group() : take_group();
    return true;
  }

  LaneMask lanes() const { return group_; }
  bool is_contiguous() const { return contiguous_; }
  evidence::Space space() const { return region_.space; }
  /// Safe to read for any lane, also one outside the group.
  std::byte* bytes(unsigned lane) const { return region_.storage + offsets_[lane]; }
  std::byte* storage() const { return region_.storage; }
  const Lanes<std::uint64_t>& offsets() const { return offsets_; }
  /// A stray access that a GPU lets pass has spare bytes for its storage.
  MemoryAccess described() const;

 private:
  void take_first_group();
  bool take_whole_global(const std::uint64_t* bases);
  template <typename Base>
  bool take_whole_shared(const Base* bases);
  void find_addresses(Operand base);
  void take_group();
  bool take_all(std::uint64_t lead_address);
  void take_some();
  bool take_stray(std::uint64_t lead_address);
  bool permits(const Region& region, std::uint64_t address) const;
  [[noreturn]] void fault() const;

  const Warp& warp_;
  const Instruction& instruction_;
  ptx::StateSpace space_;
  evidence::Access access_;
  std::uint32_t size_;
  LaneMask remaining_;
  bool lacks_addresses_ = false;  ///< they are still in the instruction's first source
  LaneMask group_ = 0;
  bool contiguous_ = false;
  bool happens_later_ = false;
  Region region_;
  alignas(32) Lanes<std::uint64_t> addresses_;
  alignas(32) Lanes<std::uint64_t> offsets_;
};

}  // namespace casebook::simulator
