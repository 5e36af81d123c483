#include "simulator/checks/races/release_graph.hpp"

#include <algorithm>

namespace casebook::simulator::races {

bool ReleaseGraph::Node::covers(Stamp access) const {
  if (lanes == 0) return is_moment && access.time() + 1 == newest;
  // Its own lane is the same thread, whose later accesses the search has already ruled out.
  const unsigned lane = has_lane(lanes, access.lane()) ? access.lane() : first_lane(lanes);
  return horizon.follows(access, lane);
}

ReleaseGraph::Knowledge ReleaseGraph::add(const Horizon& horizon, LaneMask lanes,
                                          Knowledge inherited) {
  nodes_.push_back({horizon, lanes, horizon.stamp.time(), inherited});
  return static_cast<Knowledge>(nodes_.size() - 1);
}

ReleaseGraph::Knowledge ReleaseGraph::add_moment(Time moment) {
  nodes_.push_back({.newest = moment + 1, .is_moment = true});
  return static_cast<Knowledge>(nodes_.size() - 1);
}

ReleaseGraph::Knowledge ReleaseGraph::join(Knowledge one, Knowledge other) {
  const Knowledge older = std::min(one, other);
  const Knowledge newer = std::max(one, other);
  const Node& node = nodes_[newer];
  if (older == nothing || older == newer || node.left == older || node.right == older) return newer;
  const Time newest = std::max(nodes_[older].newest, node.newest);
  nodes_.push_back({.newest = newest, .left = newer, .right = older});
  return static_cast<Knowledge>(nodes_.size() - 1);
}

bool ReleaseGraph::includes(Knowledge knowledge, Stamp access) {
  if (knowledge == nothing) return false;
  const std::pair question(knowledge, access.with_lane(0));
  if (question == last_found_[0] || question == last_found_[1]) return true;
  if (!search(knowledge, access)) return false;
  last_found_ = {question, last_found_[0]};
  return true;
}

bool ReleaseGraph::search(Knowledge knowledge, Stamp access) {
  constexpr std::size_t longest_search = 1024;
  ++visit_;
  frontier_.assign(1, knowledge);
  for (std::size_t next = 0; next < frontier_.size(); ++next) {
    Node& node = nodes_[frontier_[next]];
    if (node.newest <= access.time() || node.visit == visit_) continue;
    if (node.covers(access) || next > longest_search) return true;
    node.visit = visit_;
    frontier_.push_back(node.left);
    frontier_.push_back(node.right);
  }
  return false;
}

}  // namespace casebook::simulator::races
