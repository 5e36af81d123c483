#include "simulator/trace/statements.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "simulator/checks/places.hpp"

namespace casebook::simulator::trace {
namespace {

/// The frames from the shown one outwards: equal for one line within one call. Empty for line 0.
evidence::Frames line_of(const Value& value) {
  if (value.place.instruction == nullptr) return {};
  evidence::Frames frames = value.place.frames();
  if (frames.front().line == 0) return {};
  frames.erase(frames.begin(), std::find(frames.begin(), frames.end(), shown_frame(frames)));
  return frames;
}

bool underflows(const Value& value, bool is_signed) {
  return !is_signed && value.width() == 32 && value.is_small_negative() &&
         (value.operation == Operation::add || value.operation == Operation::subtract);
}

bool stands_alone(const Value& value) {
  return value.operation == Operation::select || value.operation == Operation::loaded ||
         value.operation == Operation::skipped;
}

/// Of the rounds of a loop, the last one is told.
void mark_rounds(const ValueGraph& graph, Statements& statements) {
  constexpr unsigned most_on_a_line = 3;
  std::map<std::pair<const Instruction*, Operation>, ValueId> latest;
  std::map<std::pair<std::string, int>, unsigned> on_line;
  for (auto entry = statements.by_result.rbegin(); entry != statements.by_result.rend(); ++entry) {
    auto& [id, statement] = *entry;
    const Value& value = graph[id];
    if (statement.operators == 0 && !stands_alone(value)) continue;
    const auto [later, is_new] = latest.try_emplace({value.place.instruction, value.operation}, id);
    if (!is_new) statements.by_result[later->second].repeats = true;
    // An unrolled loop has other instructions in each round.
    statement.is_last_round =
        is_new && ++on_line[{statement.where.file, statement.where.line}] <= most_on_a_line;
  }
}

/// Which values come from memory: the program's data, rather than its geometry.
std::vector<bool> data_dependent(const ValueGraph& graph, ValueId address) {
  std::vector<bool> depends(address + 1);
  for (ValueId id = 0; id <= address; ++id) {
    depends[id] = graph[id].operation == Operation::loaded;
    for (const ValueId input : graph[id].inputs) depends[id] = depends[id] || depends[input];
  }
  return depends;
}

}  // namespace

bool is_transparent(const Value& value) {
  return value.operation == Operation::extend || value.operation == Operation::narrow ||
         value.operation == Operation::rebase || value.operation == Operation::to_float;
}

Statements gather_statements(const ValueGraph& graph, ValueId address, const Blame& blame,
                             const evidence::Frame& access) {
  constexpr unsigned most_operators = 6;
  struct Draft {
    evidence::Frames line;
    std::set<std::pair<const Instruction*, Operation>> members;
  };
  Statements statements;
  std::map<ValueId, Draft> drafts;
  const std::vector<bool> is_signed = signedness_by_use(graph, address);
  std::vector<std::optional<ValueId>> used_in(address + 1);
  const std::vector<bool> feeds = graph.feeding(address);

  for (ValueId id = address + 1; id-- > 0;) {
    const Value& value = graph[id];
    if (!feeds[id] || (value.inputs.empty() && !stands_alone(value))) continue;
    const std::optional<ValueId> user = used_in[id];
    evidence::Frames line = line_of(value);
    const bool is_on_own_line = !line.empty();
    if (!is_on_own_line) line = user ? drafts[*user].line : evidence::Frames{access};

    const bool is_silent = is_transparent(value) && !blame.loss_at(id);
    const bool joins_user =
        user && (is_silent ||
                 (line == drafts[*user].line && !blame.loss_at(id) && !stands_alone(value) &&
                  !stands_alone(graph[*user]) && !underflows(value, is_signed[id]) &&
                  statements.by_result[*user].operators < most_operators &&
                  !drafts[*user].members.contains({value.place.instruction, value.operation})));
    const ValueId owner = joins_user ? *user : id;
    if (!joins_user) {
      statements.by_result[id] = {.where = line.front(),
                                  .distance = user ? statements.by_result[*user].distance + 1 : 0,
                                  .is_on_own_line = is_on_own_line,
                                  .underflows = underflows(value, is_signed[id])};
      drafts[id].line = std::move(line);
    }
    drafts[owner].members.emplace(value.place.instruction, value.operation);
    if (!is_transparent(value) && !stands_alone(value)) ++statements.by_result[owner].operators;
    for (const ValueId input : value.inputs) used_in[input] = owner;
  }
  mark_rounds(graph, statements);
  return statements;
}

std::vector<ValueId> choose_statements(const ValueGraph& graph, ValueId address, const Blame& blame,
                                       const Statements& statements) {
  constexpr std::size_t most_statements = 8;
  constexpr std::size_t most_losses = 3;
  std::optional<ValueId> origin;
  for (const auto& [id, damage] : blame.damaged) {
    if (damage.loss && !origin) origin = id;
  }
  const std::vector<bool> feeds_origin = graph.feeding(origin.value_or(address));
  const std::vector<bool> is_data = data_dependent(graph, address);

  std::vector<std::pair<int, ValueId>> ranked;
  std::vector<evidence::Frame> loss_lines;
  for (const auto& [id, statement] : statements.by_result) {
    const Value& value = graph[id];
    const bool matters =
        blame.damaged.contains(id) || (id < feeds_origin.size() && feeds_origin[id]);
    int rank = static_cast<int>(std::min(statement.distance, 50U));
    if (blame.loss_at(id) && loss_lines.size() < most_losses &&
        std::find(loss_lines.begin(), loss_lines.end(), statement.where) == loss_lines.end()) {
      loss_lines.push_back(statement.where);
      rank = -1000;
    } else if (id == address && statement.operators != 0) {
      rank = -1000;
    } else if (!statement.is_last_round || value.operation == Operation::skipped ||
               (statement.operators == 0 && !stands_alone(value)) || !matters) {
      continue;
    } else if (value.operation == Operation::loaded) {
      rank -= 200;
    } else {
      rank += (value.bits == 0 ? 100 : 0) - (is_data[id] || blame.damaged.contains(id) ? 50 : 0);
    }
    ranked.emplace_back(rank, id);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.resize(std::min(ranked.size(), most_statements));
  std::vector<ValueId> chosen;
  chosen.reserve(ranked.size());
  for (const auto& [rank, id] : ranked) chosen.push_back(id);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace casebook::simulator::trace
