#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "evidence/inspect/comparison.hpp"
#include "evidence/inspect/memory.hpp"
#include "evidence/inspect/spread.hpp"
#include "evidence/inspect/variables.hpp"
#include "evidence/timeline/picture.hpp"
#include "viewer/state/request.hpp"

// What the Inspect page shows. It is composed after each move, so that a frame only draws.
namespace casebook::viewer {

namespace inspect = evidence::inspect;

enum class Panel : std::uint8_t { values, threads, memory, compare, timelines, launch, console };
inline constexpr std::array<std::string_view, 7> panel_names{
    "Values", "Threads", "Memory", "Compare", "Timelines", "Launch", "Console"};

/// What the reader has chosen to look at, beside the debugger's focus.
struct InspectChoices {
  Panel panel = Panel::values;
  std::optional<inspect::Line> line;
  std::set<std::string> open_values;
  std::string across;  ///< an expression
  bool as_table = false;
  bool in_hex = false;
  inspect::Id buffer = inspect::none;      ///< none: the one that the step touches
  std::optional<std::int64_t> first_cell;  ///< none: around what it touches
  std::optional<BlockRange> blocks;        ///< the part of a large grid that is drawn
};

struct ValuesPanel {
  struct Call {
    std::string function;
    std::string place;
  };

  std::vector<inspect::Touch> touches;
  std::vector<inspect::VariableRow> variables;
  std::vector<Call> calls;
};

struct ThreadsPanel {
  std::vector<std::string> choices;
  std::string expression;
  inspect::Spread spread;
};

struct MemoryPanel {
  static constexpr std::int64_t most_cells = 96;

  std::vector<inspect::Id> buffers;
  inspect::Id shown = inspect::none;
  std::int64_t elements = 0;
  std::vector<inspect::MemoryCell> cells;
};

struct ComparePanel {
  std::optional<inspect::Comparison> comparison;
  inspect::Spread spread;  ///< of the other thread's block
};

struct TimelinesPanel {
  std::optional<evidence::TimelinePicture> warps;
  std::optional<evidence::TimelinePicture> streams;
};

struct LaunchPanel {
  inspect::Spread spread;
};

struct ConsolePanel {};

struct InspectView {
  inspect::Line line;  ///< the chosen one, else the frame's
  std::size_t times_at_line = 0;
  std::optional<inspect::LoopRounds> rounds;
  bool is_in_loop = false;  ///< else `rounds` are of one that was chosen, elsewhere
  std::vector<inspect::CallFrame> stack;
  std::vector<inspect::LineValues> line_values;
  /// The depth of calls at evenly spaced steps, for the scrubber.
  std::vector<std::uint8_t> depths;
  std::optional<std::size_t> parting_step;
  std::string fault;
  std::string ending;  ///< at the last step
  std::variant<ValuesPanel, ThreadsPanel, MemoryPanel, ComparePanel, TimelinesPanel, LaunchPanel,
               ConsolePanel>
      panel;
};

/// `with_answer` lets a timeline say what is wrong.
InspectView compose_inspect_view(const inspect::Debugger& debugger, const InspectChoices& choices,
                                 bool with_answer);

}  // namespace casebook::viewer
