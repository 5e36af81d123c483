#include "evidence/inspect/variables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/inspect/memory.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

class RowLister {
 public:
  RowLister(const Path& path, std::size_t step, const std::set<std::string>& open)
      : before_(Moment::before(path, step)), after_(Moment::after(path, step)), open_(open) {}

  void add(Id variable, Id call) {
    const std::string name = printable_line(before_.playback().recording.variables[variable].name);
    const Value now = before_.referent(before_.value_of(variable, call));
    const Value next = after_.referent(after_.value_of(variable, call));
    add({name, name}, now, next.type == now.type ? next : now);
  }

  std::vector<VariableRow> rows;

 private:
  void add(VariableRow row, const Value& now, const Value& next) {
    constexpr std::uint64_t most_parts = 256;
    const Types& types = before_.types();
    const std::uint64_t parts = types.part_count(now.type);
    row.is_in_memory = now.home == Value::Home::memory;
    row.type = types[now.type].name;
    row.value = text_of(before_, now);
    // Such a number is often a mask of lanes.
    if (types[now.type].kind == Type::Kind::unsigned_integer && types[now.type].size == 4) {
      const Reading reading = before_.read(now);
      if (reading.is_known() && reading.bits > 9) row.hex = fmt::format("{:#010x}", reading.bits);
    }
    // Other threads change memory meanwhile, which is not this step's doing.
    if (next.home != Value::Home::memory) row.coming = text_of(after_, next);
    if (row.coming == row.value) row.coming = {};
    row.has_parts = parts > 0;
    row.is_open = row.has_parts && open_.contains(row.expression);
    rows.push_back(row);
    if (!row.is_open) return;

    for (std::uint64_t index = 0; index < std::min(parts, most_parts); ++index) {
      const Part part = types.part(now.type, index);
      add({.label = part.suffix.substr(part.suffix.starts_with('.') ? 1 : 0),
           .expression = row.expression + part.suffix,
           .depth = row.depth + 1},
          now[part], next[part]);
    }
    if (parts <= most_parts) return;
    rows.push_back({.label = "...",
                    .value = {fmt::format("{} more", parts - most_parts), ValueText::Look::absent},
                    .depth = row.depth + 1});
  }

  Moment before_;
  Moment after_;
  const std::set<std::string>& open_;
};

}  // namespace

std::vector<Change> changes_of(const Path& path, std::size_t step, std::size_t most) {
  const Playback& playback = path.playback();
  const Moment after = Moment::after(path, step);
  std::vector<Change> changes;
  std::set<std::string> named;
  std::vector<Id> assignments = path.assignments(step);
  std::sort(assignments.begin(), assignments.end(), [&](Id left, Id right) {
    const auto& all = playback.recording.assignments;
    return std::pair(all[left].variable, all[left].offset) <
           std::pair(all[right].variable, all[right].offset);
  });
  for (const Id id : assignments) {
    const recording::Assignment& made = playback.recording.assignments[id];
    const recording::Variable& variable = playback.recording.variables[made.variable];
    const Value whole{variable.type, Value::Home::variable, 0, made.variable, made.call};
    const bool has_room = playback.types.for_each_scalar(
        {printable_line(variable.name), variable.type}, made.offset, made.size,
        [&](const Part& part) {
          if (named.insert(part.suffix).second) {
            const ValueText value = text_of(after, after.referent(whole[part]));
            if (value.look != ValueText::Look::absent) changes.push_back({part.suffix, value});
          }
          return changes.size() < most;
        });
    if (!has_room) break;
  }
  return changes;
}

std::vector<LineValues> line_values(const Path& path, std::size_t step) {
  constexpr std::size_t most_in_a_line = 12;
  const Playback& playback = path.playback();
  const std::vector<CallFrame> stack = Moment::before(path, step).stack();
  std::vector<std::vector<bool>> is_done(playback.files.size());
  for (std::size_t file = 0; file < is_done.size(); ++file) {
    is_done[file].resize(playback.files[file].lines.size() + 1);
  }

  std::vector<LineValues> found;
  for (std::size_t at = step + 1; at-- > 0;) {
    const Line line = path.line(at);
    if (playback.code_of(line) == nullptr || is_done[line.file][line.number]) continue;
    std::vector<Change> changes = changes_of(path, at, most_in_a_line);
    for (Touch& touch : touches_of(path, at)) {
      const bool is_made = touch.value.look == ValueText::Look::plain;
      if (touch.access == Access::read || !is_made || changes.size() >= most_in_a_line) continue;
      changes.push_back({std::move(touch.place), std::move(touch.value)});
    }
    // The rest of a line after a call, or the test that ends a loop, leaves its values standing.
    const bool goes_on = !path.begins_line(at) || (at > 0 && path.line(at - 1) == line);
    is_done[line.file][line.number] = !changes.empty() || !goes_on;
    const auto& calls = playback.recording.calls;
    const auto frame = std::find_if(stack.begin(), stack.end(), [&](const CallFrame& running) {
      return calls[running.call].function == calls[path.call(at)].function;
    });
    const bool is_of_earlier_call = frame != stack.end() && frame->call != path.call(at);
    if (changes.empty() || is_of_earlier_call) continue;
    using enum LineValues::Age;
    const bool is_current = frame != stack.end() && line.number <= frame->line.number;
    found.push_back({line, at == step ? coming : is_current ? current : past, std::move(changes)});
  }
  return found;
}

std::vector<VariableRow> variable_rows(const Path& path, std::size_t step, const CallFrame& frame,
                                       const std::set<std::string>& open) {
  RowLister lister(path, step, open);
  for (const Id variable : Moment::before(path, step).variables(frame)) {
    lister.add(variable, frame.call);
  }
  return std::move(lister.rows);
}

std::string function_of(const Playback& playback, const CallFrame& frame) {
  return printable_line(playback.recording.calls[frame.call].function);
}

}  // namespace casebook::evidence::inspect
