#include "evidence/inspect/pin.hpp"

#include <fmt/format.h>

#include <set>

#include "evidence/cpp_lexer.hpp"
#include "evidence/inspect/memory.hpp"
#include "evidence/inspect/variables.hpp"
#include "support/error.hpp"

namespace casebook::evidence::inspect {

Notes::Step pinned_step(const Debugger& debugger) {
  constexpr std::size_t most_values = 12;
  const Path& path = debugger.path();
  const std::size_t step = debugger.step();
  const CallFrame frame = debugger.frame();
  const CodeLine* const code = debugger.playback().code_of(frame.line);
  if (code == nullptr) throw InputError("This step is on no line of the pack's sources.");
  Notes::Step pinned{
      .file = debugger.playback().recording.files[frame.line.file].name,
      .line = frame.line.number,
      .pinned = fmt::format("{}, at step {} of {}", thread_name(path), step + 1, path.size())};
  const auto add = [&](const std::string& name, const std::string& value) {
    if (pinned.values.size() < most_values) pinned.values.push_back(name + " = " + value);
  };

  const std::string text = plain_text(*code);
  std::set<std::string_view> words;
  for (const Lexeme& lexeme : CppLexer().split(text)) words.insert(lexeme.text);
  for (const VariableRow& row : variable_rows(path, step, frame, {})) {
    if (!words.contains(row.label)) continue;
    if (row.coming.text.empty()) {
      add(row.label, row.value.text);
    } else if (row.value.look == ValueText::Look::absent) {
      add(row.label, row.coming.text);
    } else {
      add(row.label, fmt::format("{}, then {}", row.value.text, row.coming.text));
    }
  }
  // In a caller's frame, the accesses are of another line.
  if (debugger.frame_number() > 0) return pinned;
  for (const Touch& touch : touches_of(path, step)) add(touch.place, touch.value.text);
  return pinned;
}

}  // namespace casebook::evidence::inspect
