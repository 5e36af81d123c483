#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/checks/undefined/call_shadow.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator::undefined {

/// The reads and shuffles that have given an undefined value. Each makes at most one finding, when
/// such a value is first used.
class Sites {
 public:
  explicit Sites(Findings findings) : findings_(findings), sites_(1) {}

  // Each gives an Origin::site, or 0 if that site has had its finding or is a library kernel's.
  std::uint32_t of_read(const MemoryAccess& access, const ObjectShadow& object);
  std::uint32_t of_shuffle(const Strand& strand);

  void use(const Warp& warp, const Strand& strand, unsigned lane, const Origin& origin,
           facts::UseKind kind);
  /// Reports the uses in that block, or in all. They wait for this because a read that comes too
  /// early also finds nothing written, and the later write then shows that the fault is a race.
  void report(const Block* block = nullptr);

 private:
  struct Site {
    evidence::Frames frames;
    std::optional<facts::MemoryObject> object;  ///< empty for a shuffle
    evidence::Frames writer;
    evidence::Access access = evidence::Access::read;
    std::uint32_t size = 0;
    /// With no line of the user's. In their kernel that takes -G, whose inlined code names no
    /// caller.
    bool is_in_library = false;
    bool is_settled = false;
  };
  struct Waiting {
    const Block* block;
    evidence::Finding finding;
    evidence::Site site;
    facts::Event event;
  };

  template <typename Describe>
  std::uint32_t find(std::uint64_t key, const Strand& strand, Describe describe);

  Findings findings_;
  std::vector<Site> sites_;
  std::unordered_map<std::uint64_t, std::uint32_t> by_key_;
  std::set<std::string> used_places_;
  std::vector<Waiting> waiting_;
};

}  // namespace casebook::simulator::undefined
