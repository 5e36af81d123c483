#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "simulator/checks/races/stamp.hpp"

namespace casebook::simulator::races {

/// What threads have made known to each other through fences and counted barriers.
///
/// Vector clocks would cost time in the number of blocks at each atomic. Here a set of known
/// accesses is a node, a union is one more node, and only a suspected race pays for a search.
class ReleaseGraph {
 public:
  using Knowledge = std::uint32_t;
  static constexpr Knowledge nothing = 0;

  bool is_empty() const { return nodes_.size() == 1; }
  void clear() { *this = {}; }

  /// All that `lanes` have done before the horizon's stamp, and all that lies in their past.
  Knowledge add(const Horizon& horizon, LaneMask lanes, Knowledge inherited);
  /// Only the accesses with exactly this time, whoever made them.
  Knowledge add_moment(Time moment);
  Knowledge join(Knowledge one, Knowledge other);
  /// A search that grows too long answers yes: a race may be missed, but none is invented.
  bool includes(Knowledge knowledge, Stamp access);

 private:
  struct Node {
    Horizon horizon;
    LaneMask lanes = 0;  ///< none for a union
    Time newest = 0;     ///< all that it knows is older
    Knowledge left = nothing;
    Knowledge right = nothing;
    std::uint32_t visit = 0;
    bool is_moment = false;

    bool covers(Stamp access) const;
  };

  bool search(Knowledge knowledge, Stamp access);

  std::vector<Node> nodes_{1};
  std::vector<Knowledge> frontier_;
  std::uint32_t visit_ = 0;
  /// The last two searches that said yes. The next lane usually asks the same about the same warp.
  std::array<std::pair<Knowledge, Stamp>, 2> last_found_{};
};

}  // namespace casebook::simulator::races
