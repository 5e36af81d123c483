#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "simulator/tracer/host_deeds.hpp"
#include "simulator/tracer/losses.hpp"
#include "simulator/tracer/statement.hpp"

namespace casebook::simulator::tracer {

/// Goes back from some values, statement by statement and the nearest first, and makes a History.
class Chronicle {
 public:
  Chronicle(Flow& flow, const std::vector<HostOverflow>& overflows)
      : host(flow, overflows), flow_(flow) {}

  void start_at(ValueId value, std::uint32_t distance = 0);
  /// A test that kept that line from running, or a write that came near.
  void start_at(ValueId value, facts::Deed::Bearing bearing, int line = 0);

  /// Without one, and unless `blames_nothing`, it looks for a plain mistake on its way.
  void blame(Blame blame);
  /// `path` leads from a start to the value that the turn made, which is its last.
  void blame(const std::vector<ValueId>& path, facts::Turn turn);
  /// Only so many statements back are followed.
  void limit_distance(std::uint32_t distance) { furthest_ = distance; }

  facts::History finish();

  HostDeeds host;
  bool blames_nothing = false;
  bool tells_of_launches = true;

 private:
  struct Reached {
    Statement statement;
    std::uint32_t distance = 0;
    bool repeats = false;
  };

  std::vector<Reached> walk();
  const facts::Turn* turn_in(const Statement& statement) const;
  bool is_beside_the_turn(const Reached& step) const;
  void find_mistake(const std::vector<Reached>& reached);

  Flow& flow_;
  std::vector<std::pair<ValueId, std::uint32_t>> starts_;
  std::map<ValueId, std::pair<facts::Deed::Bearing, int>> bearings_;
  Blame blame_;
  std::set<ValueId> path_;  ///< from a start to a turn
  std::map<ValueId, facts::Turn> turns_;
  std::uint32_t furthest_ = UINT32_MAX;
};

}  // namespace casebook::simulator::tracer
