#include "evidence/story/statements.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string_view>

namespace casebook::evidence::story {
namespace {

/// A stack from its shown frame outwards: equal for one line within one call.
using CallLine = std::span<const Line>;
/// One for each part that an instruction is lifted to.
using Maker = std::pair<std::uint32_t, Operation>;

Maker maker_of(const Value& value) { return {value.instruction, value.operation}; }

/// One for each stack.
std::vector<CallLine> call_lines(const ValueSlice& slice, const Scene& scene) {
  std::vector<CallLine> lines;
  for (std::uint32_t stack = 0; stack < slice.stacks.size(); ++stack) {
    const Frames frames = slice.frames_of(stack);
    const auto shown = std::find(frames.begin(), frames.end(), scene.shown(frames));
    lines.push_back(CallLine(slice.stacks[stack]).subspan(shown - frames.begin()));
  }
  return lines;
}

bool underflows(const Value& value) {
  return value.number.type == ValueType::unsigned_integer && value.number.width == 32 &&
         value.number.is_small_negative() &&
         (value.operation == Operation::add || value.operation == Operation::subtract);
}

bool stands_alone(const Value& value) {
  return value.operation == Operation::select || value.operation == Operation::loaded ||
         value.operation == Operation::skipped;
}

/// Of the rounds of a loop, the last one is told.
void mark_rounds(const ValueSlice& slice, Statements& statements) {
  constexpr unsigned most_on_a_line = 3;
  std::map<Maker, ValueId> latest;
  std::map<std::pair<std::string_view, int>, unsigned> on_line;
  for (auto entry = statements.by_result.rbegin(); entry != statements.by_result.rend(); ++entry) {
    auto& [id, statement] = *entry;
    const Value& value = slice.values[id];
    if (statement.operators == 0 && !stands_alone(value)) continue;
    const auto [later, is_new] = latest.try_emplace(maker_of(value), id);
    if (!is_new) statements.by_result[later->second].repeats = true;
    // An unrolled loop has other instructions in each round.
    statement.is_last_round =
        is_new && ++on_line[{slice.scopes[statement.where.scope].file, statement.where.number}] <=
                      most_on_a_line;
  }
}

/// A value that several statements use is written out in each, so an expression could double in
/// length with each value. One that grows too long is shown by its result instead.
void cut_long_expressions(const ValueSlice& slice, const std::vector<ValueId>& owners,
                          Statements& statements) {
  constexpr std::size_t most_terms = 128;
  std::vector<std::size_t> terms(slice.values.size(), 1);
  for (ValueId id = 0; id < slice.values.size(); ++id) {
    const Value& value = slice.values[id];
    if (is_transparent(value)) {
      terms[id] = terms[value.inputs[0]];
    } else if (statements.is_inner(id) && !value.inputs.empty()) {
      for (const ValueId input : value.inputs) terms[id] += terms[input];
      if (terms[id] <= most_terms) continue;
      terms[id] = 1;
      statements.by_result[id] = {.where = statements.by_result.at(owners[id]).where,
                                  .is_on_own_line = false,
                                  .is_last_round = false};
    }
  }
}

/// Which values come from memory: the program's data, rather than its geometry.
std::vector<bool> data_dependent(const ValueSlice& slice) {
  std::vector<bool> depends(slice.values.size());
  for (ValueId id = 0; id < slice.values.size(); ++id) {
    depends[id] = slice.values[id].operation == Operation::loaded;
    for (const ValueId input : slice.values[id].inputs) depends[id] = depends[id] || depends[input];
  }
  return depends;
}

/// Which values feed the earliest loss, or the result if nothing was lost.
std::vector<bool> feeding_origin(const ValueSlice& slice) {
  const auto origin = std::find_if(slice.values.begin(), slice.values.end() - 1,
                                   [](const Value& value) { return value.loss().has_value(); });
  std::vector<bool> feeds(slice.values.size(), origin == slice.values.end() - 1);
  feeds[origin - slice.values.begin()] = true;
  for (std::size_t id = feeds.size(); id-- > 0;) {
    if (!feeds[id]) continue;
    for (const ValueId input : slice.values[id].inputs) feeds[input] = true;
  }
  return feeds;
}

}  // namespace

bool is_transparent(const Value& value) {
  return value.operation == Operation::extend || value.operation == Operation::narrow ||
         value.operation == Operation::rebase || value.operation == Operation::to_float;
}

Statements gather_statements(const ValueSlice& slice, const Scene& scene) {
  constexpr unsigned most_operators = 6;
  struct Draft {
    CallLine line;
    std::set<Maker> members;
  };
  Statements statements;
  std::map<ValueId, Draft> drafts;
  const std::vector<CallLine> lines = call_lines(slice, scene);
  std::vector<std::optional<ValueId>> used_in(slice.values.size());
  std::vector<ValueId> owners(slice.values.size());

  for (ValueId id = slice.result() + 1; id-- > 0;) {
    const Value& value = slice.values[id];
    if (value.inputs.empty() && !stands_alone(value)) continue;
    const std::optional<ValueId> user = used_in[id];
    const bool is_on_own_line = value.stack && slice.stacks[*value.stack].front().number != 0;
    const CallLine borrowed = user ? drafts[*user].line : lines[slice.user].first(1);
    const CallLine line = value.stack && is_on_own_line ? lines[*value.stack] : borrowed;

    const bool is_silent = is_transparent(value) && !value.loss();
    const bool joins_user =
        user && (is_silent ||
                 (std::equal(line.begin(), line.end(), borrowed.begin(), borrowed.end()) &&
                  !value.loss() && !stands_alone(value) && !stands_alone(slice.values[*user]) &&
                  !underflows(value) && statements.by_result[*user].operators < most_operators &&
                  !drafts[*user].members.contains(maker_of(value))));
    const ValueId owner = owners[id] = joins_user ? *user : id;
    if (!joins_user) {
      statements.by_result[id] = {.where = line.front(),
                                  .distance = user ? statements.by_result[*user].distance + 1 : 0,
                                  .is_on_own_line = is_on_own_line,
                                  .underflows = underflows(value)};
      drafts[id].line = line;
    }
    drafts[owner].members.insert(maker_of(value));
    if (!is_transparent(value) && !stands_alone(value)) ++statements.by_result[owner].operators;
    for (const ValueId input : value.inputs) used_in[input] = owner;
  }
  mark_rounds(slice, statements);
  cut_long_expressions(slice, owners, statements);
  return statements;
}

std::vector<ValueId> choose_statements(const ValueSlice& slice, const Statements& statements) {
  constexpr std::size_t most_statements = 8;
  constexpr std::size_t most_losses = 3;
  const std::vector<bool> feeds_origin = feeding_origin(slice);
  const std::vector<bool> is_data = data_dependent(slice);

  std::vector<std::pair<int, ValueId>> ranked;
  std::vector<Line> loss_lines;
  for (const auto& [id, statement] : statements.by_result) {
    const Value& value = slice.values[id];
    const bool matters = value.damage || feeds_origin[id];
    int rank = static_cast<int>(std::min(statement.distance, 50U));
    if (value.loss() && loss_lines.size() < most_losses &&
        std::find(loss_lines.begin(), loss_lines.end(), statement.where) == loss_lines.end()) {
      loss_lines.push_back(statement.where);
      rank = -1000;
    } else if (id == slice.result() && statement.operators != 0) {
      rank = -1000;
    } else if (!statement.is_last_round || value.operation == Operation::skipped ||
               (statement.operators == 0 && !stands_alone(value)) || !matters) {
      continue;
    } else if (value.operation == Operation::loaded) {
      rank -= 200;
    } else {
      rank += (value.number.bits == 0 ? 100 : 0) - (is_data[id] || value.damage ? 50 : 0);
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

}  // namespace casebook::evidence::story
