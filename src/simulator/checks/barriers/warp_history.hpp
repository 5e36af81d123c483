#pragma once

#include <cstdint>
#include <vector>

#include "simulator/checks/barriers/code_path.hpp"

namespace casebook::simulator::barriers {

/// How often each lane of a warp has gone round each loop, since its block last met.
class LoopRounds {
 public:
  /// The lanes end a round in the running call.
  void count(const Warp& warp, const Loop& loop, LaneMask lanes);
  /// Of a loop in that call.
  Lanes<std::uint32_t> of(const Loop& loop, const Activation& call) const;
  bool empty() const { return counts_.empty(); }
  void clear() { counts_.clear(); }

 private:
  struct Count {
    const Loop* loop;
    std::uint32_t depth;
    Lanes<std::uint32_t> calls{};  ///< in which each lane counted, by serial
    Lanes<std::uint32_t> rounds{};
  };

  std::vector<Count> counts_;
};

/// Where each lane of a warp last wrote to memory that other threads can see.
class LastWrites {
 public:
  struct Write {
    LaneMask lanes = 0;  ///< none in an entry that waits to be used again
    CodePath path;
  };

  /// The lanes are of the running strand.
  void note(const Warp& warp, LaneMask lanes);
  const std::vector<Write>& all() const { return writes_; }
  void clear();

 private:
  std::vector<Write> writes_;
};

struct WarpHistory {
  LoopRounds rounds;
  LastWrites writes;
};

}  // namespace casebook::simulator::barriers
