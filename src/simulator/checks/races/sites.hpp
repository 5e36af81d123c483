#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "simulator/checks/places.hpp"
#include "simulator/checks/races/peek.hpp"
#include "simulator/checks/races/read_use.hpp"
#include "simulator/checks/races/stamp.hpp"

namespace casebook::simulator::races {

/// An instruction, with the calls that led to it.
struct CodeSite {
  std::vector<CodePlace> calls;  ///< innermost first
  evidence::Access access = evidence::Access::read;
  bool is_in_library = false;  ///< known for a `volatile` access only
  mutable std::optional<ReadUse> known_use;
  mutable std::optional<Sequel> known_sequel;
  mutable std::optional<bool> known_to_be_of_groups;

  const Instruction& instruction() const { return *calls.front().second; }
  bool has_block_scope() const { return instruction().scope == Scope::block; }
  bool is_copys_write() const {
    return access == evidence::Access::write && instruction().opcode == Opcode::async_copy;
  }
  ReadUse use() const { return known_use ? *known_use : known_use.emplace(use_of_read(calls)); }
  Sequel sequel() const {
    return known_sequel ? *known_sequel : known_sequel.emplace(sequel_of(calls));
  }
  evidence::Frames frames() const;
  bool is_of_cooperative_groups() const;
};

/// Numbers the places that a launch's accesses come from, so that a stamp can name one.
class Sites {
 public:
  SiteId identify(const Strand& strand) {
    const std::uint64_t key = call_path_key(*strand.at, *strand.activation);
    const Recent& recent = recent_[slot_of(key)];
    return recent.key == key ? recent.id : look_up(key, strand);
  }
  /// A `cp.async` has this site beside that of its read.
  SiteId identify_copys_write(const Strand& strand) {
    const std::uint64_t key = ~call_path_key(*strand.at, *strand.activation);
    const Recent& recent = recent_[slot_of(key)];
    if (recent.key == key) return recent.id;
    const SiteId id = look_up(key, strand);
    if (id != unknown) sites_[id].access = evidence::Access::write;
    return id;
  }
  const CodeSite& operator[](SiteId id) const { return sites_[id]; }
  /// Makes room if the numbers are running out. No stamp may be in use.
  void recycle();

  /// Given once the numbers have run out. It stands for no place.
  static constexpr SiteId unknown = 0;

 private:
  struct Recent {
    std::uint64_t key = 0;
    SiteId id = unknown;
  };
  static constexpr std::size_t recent_count = 4096;

  static std::size_t slot_of(std::uint64_t key) { return key / sizeof(Instruction) % recent_count; }
  SiteId look_up(std::uint64_t key, const Strand& strand);

  std::array<Recent, recent_count> recent_{};
  std::unordered_map<std::uint64_t, SiteId> ids_;
  std::vector<CodeSite> sites_{1};
};

}  // namespace casebook::simulator::races
