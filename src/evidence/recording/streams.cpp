#include "evidence/recording/streams.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"

namespace casebook::evidence::recording {

void validate(const Streams& streams, std::size_t file_count) {
  const auto names_a_file = [&](Line line) { return line.file == none || line.file < file_count; };
  const std::vector<Operation>& operations = streams.operations;
  for (Id id = 0; id < operations.size(); ++id) {
    const Operation& operation = operations[id];
    if (operation.kind > Operation::Kind::host_access) {
      throw InputError(fmt::format("stream operation {} is of an unknown kind", id));
    }
    if (!names_a_file(operation.issued_at)) {
      throw InputError(fmt::format("stream operation {} is in a file that is not listed", id));
    }
    if (std::ranges::any_of(operation.waits_for, [&](Id other) { return other >= id; })) {
      throw InputError(fmt::format("stream operation {} waits for one that is not earlier", id));
    }
  }
  for (const MissingEdge& edge : streams.missing_edges) {
    if (std::max(edge.first.operation, edge.second.operation) >= operations.size() ||
        edge.first.operation == edge.second.operation) {
      throw InputError("a missing edge does not join two stream operations");
    }
    if (!names_a_file(edge.allocated_at)) {
      throw InputError("a missing edge's allocation is in a file that is not listed");
    }
  }
}

}  // namespace casebook::evidence::recording
