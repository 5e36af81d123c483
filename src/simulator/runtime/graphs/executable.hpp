#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "simulator/runtime/graphs/graph.hpp"

namespace casebook::simulator {

/// A graph as it was when it was instantiated, with its children's nodes in line.
struct Executable {
  struct Step {
    std::shared_ptr<const Task> task;
    std::vector<std::size_t> after;  ///< earlier steps
    /// The steps of a lane follow each other anyway, so a stream can stand for it.
    std::size_t lane = 0;
    bool is_enabled = true;
  };

  /// The shape of one graph, which an update must keep.
  struct Outline {
    struct Node {
      std::size_t step = 0;                   ///< for a child graph, the one that ends it
      std::vector<std::size_t> dependencies;  ///< other nodes of the outline
      std::shared_ptr<const Outline> child;
    };

    std::vector<Node> nodes;
    std::vector<std::size_t> exits;  ///< in the order of their making
  };

  std::vector<Step> steps;
  Outline outline;
  std::map<cudaGraphNode_t, Outline::Node> by_node;
  unsigned long long flags = 0;
  std::size_t lane_count = 1;
  std::vector<StreamId> side_streams;  ///< for each lane but the first, which is the launch's own
  VectorClock last_launch;
};

/// Throws ApiFailure.
Executable instantiate(GraphStore& store, cudaGraph_t graph);

/// Gives the steps of the outline the work of the graph's nodes. If the result is a failure, it has
/// changed nothing.
cudaGraphExecUpdateResultInfo update(Executable& executable, const Executable::Outline& outline,
                                     GraphStore& store, cudaGraph_t graph);

/// Whether a step's work may be replaced with other work of its type.
bool may_replace(const NodeWork& old, const NodeWork& fresh);

}  // namespace casebook::simulator
