#include "viewer/state/inspector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::viewer {

using inspect::Debugger;

bool Inspector::takes(Action action) {
  using enum Action;
  return (action >= step_out && action <= zoom_grid) || action == previous_item ||
         action == next_item || action == backward || action == forward || action == scroll_page ||
         action == scroll_source;
}

const InspectView& Inspector::view() const {
  if (!view_) view_ = compose_inspect_view(debugger_.value(), choices_, with_answer_);
  return *view_;
}

void Inspector::tell_answers(bool wanted) {
  if (std::exchange(with_answer_, wanted) == wanted) return;
  if (debugger_) debugger_->tell_answers(wanted);
  view_.reset();
}

void Inspector::forget_recording() {
  view_.reset();
  debugger_.reset();
}

void Inspector::receive(const Recorded& recorded) {
  view_.reset();
  if (recorded.playback->recording.visits.empty()) return forget_recording();
  if (recorded.story || recorded.is_new_program) story_ = recorded.story;
  if (recorded.story) {
    show(Panel::values);
    panel_scroll = {.to_top = true};
  }
  if (debugger_ && !recorded.is_new_program) {
    if (recorded.story) return;
    debugger_->receive(recorded.playback, recorded.request);
  } else {
    debugger_ = Debugger(recorded.playback, recorded.request);
    debugger_->tell_answers(with_answer_);
    last_command_.clear();
  }
  if (!recorded.request.is_for_comparison) choices_.buffer = inspect::none;
  if (!recorded.request.block) choices_.blocks.reset();
  follow_focus();
}

std::optional<std::string> Inspector::command_for(const Request& request) const {
  const inspect::Playback& playback = debugger()->playback();
  const std::string way = request.number < 0 ? "reverse-" : "";
  switch (request.action) {
    case Action::debug:
      return request.text;
    case Action::next_item:
      return "next";
    case Action::previous_item:
      return "reverse-next";
    case Action::forward:
      return "step";
    case Action::backward:
      return "reverse-step";
    case Action::step_out:
      return way + "finish";
    case Action::run_to_line:
      return choices_.line ? way + "advance " + playback.text_of(*choices_.line) : way + "continue";
    case Action::step_thread: {
      const std::uint32_t count = playback.thread_count();
      const std::uint32_t number = debugger()->path().thread().number + count + request.number;
      return "cuda thread " + evidence::format_index(playback.index_of({number % count}));
    }
    default:
      return std::nullopt;
  }
}

Inspector::Outcome Inspector::handle(const Request& request) {
  if (!debugger_) return {};
  if (request.action == Action::debug_typed) return run_typed(*debugger_, request.text);
  const auto command = command_for(request);
  if (!command) return look(*debugger_, request);

  const std::size_t before = debugger_->step();
  const std::optional<inspect::Line> line = choices_.line;
  Outcome outcome = run(*debugger_, *command);
  if (request.action == Action::run_to_line) choices_.line = line;
  // What a command says is on the page anyway, unless it is why a move went nowhere.
  const bool is_move = request.action != Action::debug && request.action != Action::step_thread;
  const bool says_more = (is_move && debugger_->step() == before) ||
                         command->starts_with("origin") || command->starts_with("part");
  std::string_view reply = outcome.message;
  outcome.message = says_more ? std::string(take_line(reply)) : "";
  return outcome;
}

Inspector::Outcome Inspector::run(Debugger& debugger, const std::string& command) {
  evidence::prompt::Reply reply = prompt_.run(debugger, command);
  last_command_ = printable_line(command);
  follow_focus();
  return {std::move(reply.wanted), std::move(reply.text)};
}

Inspector::Outcome Inspector::run_typed(Debugger& debugger, const std::string& command) {
  if (trim(command).empty()) return {};
  const auto focus = [&] {
    return std::tuple(debugger.path().thread(), debugger.step(), debugger.frame_number());
  };
  const auto before = focus();
  print("(casebook) " + command);
  Outcome outcome;
  bool has_failed = false;
  try {
    outcome = run(debugger, command);
  } catch (const InputError& error) {
    outcome.message = error.what();
    has_failed = true;
  }
  print(std::exchange(outcome.message, {}));
  if (!has_failed && command.starts_with("across ") && !contains(command, "/x")) {
    choices_.across = trim(command.substr(command.find(' ')));
    show(Panel::threads);
  } else if (!has_failed && command.starts_with("compare")) {
    show(Panel::compare);
  } else if (focus() == before && !outcome.wanted) {
    show(Panel::console);
  }
  return outcome;
}

Inspector::Outcome Inspector::look(Debugger& debugger, const Request& request) {
  const auto number = static_cast<std::size_t>(request.number);
  switch (request.action) {
    case Action::scroll_page:
      panel_scroll.rows += request.number;
      return {};
    case Action::scroll_source:
    case Action::choose_line: {
      inspect::Line line = view().line;
      line.number = request.action == Action::choose_line
                        ? request.number
                        : line.number + (request.number < 0 ? -1 : 1);
      if (debugger.playback().code_of(line) == nullptr) return {};
      choices_.line = choices_.line == line ? std::nullopt : std::optional(line);
      source_scroll.to_selection = request.action == Action::scroll_source;
      break;
    }
    case Action::show_panel:
      show(static_cast<Panel>(number));
      break;
    case Action::next_panel:
      show(static_cast<Panel>((static_cast<std::size_t>(choices_.panel) + 1) % panel_names.size()));
      break;
    case Action::open_value:
      if (choices_.open_values.erase(request.text) == 0) choices_.open_values.insert(request.text);
      break;
    case Action::show_across:
      choices_.across = request.text;
      show(Panel::threads);
      break;
    case Action::show_table:
      choices_.as_table = request.number != 0;
      break;
    case Action::toggle_hex:
      choices_.in_hex = !choices_.in_hex;
      break;
    case Action::show_buffer:
      choices_.buffer = static_cast<inspect::Id>(number);
      choices_.first_cell.reset();
      show(Panel::memory);
      break;
    case Action::turn_cells:
      if (const auto* memory = std::get_if<MemoryPanel>(&view().panel);
          memory != nullptr && !memory->cells.empty()) {
        choices_.buffer = memory->shown;
        choices_.first_cell = std::clamp<std::int64_t>(
            memory->cells.front().index + request.number * MemoryPanel::most_cells, 0,
            std::max<std::int64_t>(memory->elements - 1, 0) / 8 * 8);
      }
      break;
    case Action::close_story:
      story_.reset();
      break;
    case Action::follow_cell:
      return follow_cell(debugger, number);
    case Action::go_to_spot:
      debugger.go_to(request.spot);
      follow_focus();
      break;
    case Action::swap_threads:
      debugger.swap_with_peer();
      choices_.buffer = inspect::none;
      follow_focus();
      break;
    case Action::zoom_grid:
      choices_.blocks = request.blocks.count > 0 ? std::optional(request.blocks) : std::nullopt;
      break;
    default:
      break;
  }
  view_.reset();
  return {};
}

Inspector::Outcome Inspector::follow_cell(Debugger& debugger, std::size_t position) {
  const auto* memory = std::get_if<MemoryPanel>(&view().panel);
  if (memory == nullptr || position >= memory->cells.size()) return {};
  const inspect::Playback& playback = debugger.playback();
  const inspect::Id buffer = memory->shown;
  const std::int64_t first = memory->cells.front().index;
  const std::uint32_t size = playback.types[playback.buffers[buffer].element].size;
  inspect::Origin origin = origin_of(debugger.path(), debugger.step(),
                                     {buffer, memory->cells[position].index * size}, size);
  if (origin.spot) {
    debugger.go_to(*origin.spot);
    follow_focus();
    choices_.buffer = buffer;
    choices_.first_cell = first;
  }
  return {std::move(origin.block), std::move(origin.text)};
}

void Inspector::show(Panel panel) {
  if (std::exchange(choices_.panel, panel) != panel) panel_scroll = {.to_top = true};
  panel_scroll.to_selection = panel == Panel::console;
  view_.reset();
}

void Inspector::follow_focus() {
  choices_.line.reset();
  choices_.first_cell.reset();
  source_scroll.to_selection = true;
  view_.reset();
}

void Inspector::print(std::string_view text) {
  constexpr std::ptrdiff_t most_lines = 300;
  for (const std::string_view line : split_lines(text)) console_.push_back(printable_line(line));
  console_.erase(console_.begin(), console_.end() - std::min(std::ssize(console_), most_lines));
}

std::string Inspector::text() const {
  if (!debugger_) return {};
  Debugger debugger = *debugger_;
  evidence::prompt::Prompt prompt;
  return evidence::prompt::announce(debugger) + prompt.run(debugger, "info locals").text;
}

}  // namespace casebook::viewer
