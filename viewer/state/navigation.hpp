#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "evidence/pages/page.hpp"
#include "viewer/state/content.hpp"
#include "viewer/state/draft.hpp"
#include "viewer/state/request.hpp"
#include "viewer/state/typing.hpp"

namespace casebook::viewer {

using evidence::Page;

enum class Overlay : std::uint8_t { none, cases, help, lesson };

/// Keys post requests here, and the scrolling area carries them out and reports back.
struct Scroll {
  int rows = 0;
  int screens = 0;
  bool to_top = false;
  bool to_selection = false;
  bool more_above = false;
  bool more_below = false;
};

/// What the reader has changed in the form of the Runtime Context page.
struct FormEdits {
  std::map<std::size_t, std::string> values;  ///< by the parameter's place
  evidence::Tool tool = evidence::Tool::none;
  bool debug = false;
};

/// Where the reader is.
struct Navigation {
  Page page = Page::guide;
  std::size_t error = 0;
  std::size_t attempt_error = 0;
  std::optional<std::size_t> step;                   ///< none: the origin
  std::optional<evidence::Place> place;              ///< a frame that was clicked
  std::optional<std::size_t> source;                 ///< a file that was chosen
  std::set<std::pair<std::size_t, int>> open_folds;  ///< by source and first line
  bool all_folds_open = false;
  bool raw_log = false;
  std::size_t version = 0;  ///< on the Fix page; it counts on past the last, and wraps there
  bool hints_open = false;
  bool reveal_armed = false;  ///< the next `forward` at the gate reveals the answer

  bool simulator_hint = false;  ///< asked for, on Your Attempt
  bool shows_claim = false;     ///< the answer to the last claim about the cause
  /// While set, it takes the keys that type. Enter posts its request, and Esc or a turn of the page
  /// drops it.
  std::optional<Typing> typing;

  int picked_line = 0;  ///< of `source`, to write on
  std::optional<Draft> draft;

  FormEdits form;

  Overlay overlay = Overlay::none;
  std::size_t case_cursor = 0;
  std::string lesson;  ///< the name of the one in the overlay

  Scroll page_scroll{.to_top = true};
  Scroll source_scroll{.to_top = true, .to_selection = true};
  Scroll hint_scroll;
  Scroll overlay_scroll;
};

/// Of the numbered pages. "Your Attempt" exists once a case is started.
int page_count(const Content& content);

/// Whether the page would spoil an exercise, so that a gate stands in its place.
bool is_locked(Page page, const Content& content);

/// Whether a pack's notes can be edited now.
bool can_write(const Content& content, bool presenting);

inline Request write_request(evidence::NotesEdit::Kind kind) {
  return {Action::write, static_cast<int>(kind)};
}

/// Lays that lesson over the page, if there is one of that name.
void open_lesson(Navigation& navigation, const Content& content, const std::string& name);

void go_to(Navigation& navigation, Page page);

/// Carries out a request that moves the reader, and returns what is left for others to do: nothing,
/// the request itself, or another, as when Enter in the case list opens a case.
std::optional<Request> navigate(Navigation& navigation, const Content& content,
                                const Request& request, bool presenting);

}  // namespace casebook::viewer
