#include "tests/viewer/window/at_the_window.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <set>
#include <sstream>

#include "support/text.hpp"
#include "tests/viewer/window/look_up.hpp"
#include "viewer/app/transcript_file.hpp"

namespace casebook::viewer {

void AtTheWindow::open(workshop::Arguments arguments) {
  std::filesystem::remove(path("frame.json"));
  workshop::append(arguments,
                   {"--size", fmt::format("{}x{}", whole_screen.width(), whole_screen.height()),
                    "--transcript", path("frame.json")});
  viewer_.emplace(viewer_command(arguments));
  ASSERT_TRUE(await("a page", [&](const Transcript& seen) {
    if (seen.panes.empty()) return false;
    window_ = trim(xdotool({"search", "--onlyvisible", "--name", " - Casebook$"}));
    return !window_.empty();
  }));
  xdotool({"windowfocus", "--sync", window_});
  move_pointer({1, whole_screen.bottom - 2});  // where nothing has a tooltip
}

workshop::ProcessResult AtTheWindow::quit() {
  xdotool({"key", "ctrl+q"});
  if (!viewer_ || !eventually([&] { return viewer_->has_ended(); })) {
    return {.ending = workshop::ProcessResult::Ending::timed_out};
  }
  workshop::ProcessResult result = viewer_->wait();
  viewer_.reset();
  return result;
}

int AtTheWindow::process_id() const { return std::stoi(xdotool({"getwindowpid", window_})); }

Transcript AtTheWindow::frame() const {
  return std::filesystem::exists(path("frame.json")) ? read_transcript(path("frame.json"))
                                                     : Transcript{};
}

AtTheWindow::Answer AtTheWindow::await(const std::string& what,
                                       const std::function<bool(const Transcript&)>& condition) {
  if (!viewer_) return ::testing::AssertionFailure() << "no viewer is running";
  bool met = false;
  eventually([&] {
    met = condition(frame());
    return met || viewer_->has_ended();
  });
  if (met) return ::testing::AssertionSuccess();
  Answer failure = ::testing::AssertionFailure() << "waited in vain for " << what << '.';
  if (viewer_->has_ended()) {
    const workshop::ProcessResult result = viewer_->wait();
    viewer_.reset();
    failure << " The viewer " << result.describe_ending() << ": " << result.output;
  }
  return failure << describe(frame());
}

void AtTheWindow::send(const workshop::Arguments& input, int count) {
  const int wanted = frame().inputs + count;
  xdotool(input);
  EXPECT_TRUE(await(fmt::format("`{}` to arrive", fmt::join(input, " ")),
                    [&](const Transcript& seen) { return seen.inputs >= wanted; }));
}

void AtTheWindow::press(const std::string& keys) {
  workshop::Arguments input{"key"};
  std::istringstream names(keys);
  for (std::string name; names >> name;) input.push_back(name);
  send(input, static_cast<int>(input.size()) - 1);
}

void AtTheWindow::move_pointer(ImVec2 point) {
  const float x = std::floor(point.x);
  const float y = std::floor(point.y);
  xdotool({"mousemove", fmt::to_string(x), fmt::to_string(y)});
  EXPECT_TRUE(await("the pointer", [&](const Transcript& seen) {
    return seen.pointer_x == x && seen.pointer_y == y;
  }));
}

std::optional<Rect> AtTheWindow::area_of(std::string_view control) {
  std::optional<Rect> area;
  EXPECT_TRUE(
      await(fmt::format("just one control named \"{}\"", control), [&](const Transcript& seen) {
        const auto found = find_controls(seen, control);
        if (found.size() == 1) area = found[0].area;
        return area.has_value();
      }));
  return area;
}

void AtTheWindow::point_at(std::string_view name) {
  if (const auto area = area_of(name)) move_pointer(area->centre());
}

void AtTheWindow::click(std::string_view name) {
  const auto area = area_of(name);
  if (!area) return;
  move_pointer(area->centre());
  send({"click", "1"}, 2);
}

void AtTheWindow::tap(std::string_view name) {
  point_at(name);
  const int viewer = process_id();
  const int before = frame().inputs;
  kill(viewer, SIGSTOP);
  xdotool({"click", "1"});
  kill(viewer, SIGCONT);
  EXPECT_TRUE(await("the tap", [&](const Transcript& seen) { return seen.inputs >= before + 2; }));
}

void AtTheWindow::drag(std::string_view name, float pixels_right) {
  const auto area = area_of(name);
  if (!area) return;
  const ImVec2 end{area->centre().x + pixels_right, area->centre().y};
  move_pointer(area->centre());
  send({"mousedown", "1"}, 1);
  move_pointer(end);
  EXPECT_TRUE(await(fmt::format("\"{}\" to follow the pointer", name), [&](const Transcript& seen) {
    const auto found = find_controls(seen, name);
    return found.size() == 1 && found[0].area.grown(1, 1).holds(end);
  }));
  send({"mouseup", "1"}, 1);
}

void AtTheWindow::tab_to(std::string_view name) {
  constexpr int most_controls = 200;
  for (int presses = 0; presses < most_controls && !HasFailure(); ++presses) {
    const auto found = find_controls(frame(), name);
    if (std::any_of(found.begin(), found.end(), [](const auto& each) { return each.focused; })) {
      return;
    }
    press("Tab");
  }
  ADD_FAILURE() << "Tab did not reach \"" << name << "\"." << describe(frame());
}

std::string AtTheWindow::copy_page() {
  press("ctrl+c");
  return clipboard();
}

bool AtTheWindow::has_ink(const Transcript::Text& piece) const {
  // Faint text under an overlay's shade still has this much, out of 255.
  constexpr std::uint32_t least_contrast = 32;
  std::set<std::uint32_t> greens;
  for (const std::uint32_t pixel : pixels(piece.area)) greens.insert((pixel >> 8) & 0xff);
  return !greens.empty() && *greens.rbegin() - *greens.begin() >= least_contrast;
}

AtTheWindow::Answer AtTheWindow::shows(std::string_view phrase, std::string_view pane) {
  return await(
      fmt::format("\"{}\" to be drawn whole and legibly", phrase), [&](const Transcript& seen) {
        const auto pieces = find_phrase(seen, phrase, pane);
        return !pieces.empty() && std::all_of(pieces.begin(), pieces.end(), [&](const auto& piece) {
          return piece.cut <= 1 && has_ink(piece);
        });
      });
}

AtTheWindow::Answer AtTheWindow::hides(std::string_view phrase, std::string_view pane) {
  return await(fmt::format("\"{}\" to go", phrase),
               [&](const Transcript& seen) { return find_phrase(seen, phrase, pane).empty(); });
}

AtTheWindow::Answer AtTheWindow::title_shows(const std::string& part) {
  return await(fmt::format("\"{}\" in the title", part),
               [&](const Transcript&) { return contains(title(), part); });
}

AtTheWindow::Answer AtTheWindow::is_coloured(const Rect& area, std::uint32_t color) {
  return await(fmt::format("the colour {:06x}", color), [&](const Transcript&) {
    const auto all = pixels(area);
    return 2 * std::count(all.begin(), all.end(), color) > std::ssize(all);
  });
}

Rect AtTheWindow::pane(std::string_view name) {
  const Transcript seen = frame();
  for (const Transcript::Pane& each : seen.panes) {
    if (each.name == name) return each.area;
  }
  ADD_FAILURE() << "no pane is named \"" << name << "\"." << describe(seen);
  return {};
}

}  // namespace casebook::viewer
