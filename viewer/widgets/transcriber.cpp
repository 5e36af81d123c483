#include "viewer/widgets/transcriber.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "support/text.hpp"

namespace casebook::viewer {

void Transcriber::add(Kind kind, const ImDrawList& list, const Rect& area, std::string_view text) {
  const ImVec2 min = list.GetClipRectMin();
  const ImVec2 max = list.GetClipRectMax();
  strokes_.push_back({kind, &list, area, {min.x, min.y, max.x, max.y}, std::string(text)});
}

void Transcriber::add_text(const ImDrawList& list, const Rect& area, std::string_view text) {
  add(Kind::text, list, area, text);
}

void Transcriber::add_cover(const ImDrawList& list, const Rect& area) {
  add(Kind::cover, list, area);
}

void Transcriber::add_control(const ImDrawList& list, const Rect& area, std::string_view name,
                              bool focused) {
  add(Kind::control, list, area, name);
  strokes_.back().focused = focused;
}

void Transcriber::add_pane(const ImDrawList& list, const Rect& area, std::string_view name) {
  add(Kind::pane, list, area, name);
}

/// Judged by its centre. Text that runs out sideways counts, since that is a fault to be told.
bool Transcriber::is_seen(const Strokes& painted, const Stroke& stroke) {
  const bool is_text = stroke.kind == Kind::text;
  const Rect area = is_text ? stroke.area : stroke.area.cut_to(stroke.clip);
  const ImVec2 centre = area.centre();
  if (area.height() <= 0 || centre.y < stroke.clip.top || centre.y >= stroke.clip.bottom) {
    return false;
  }
  return std::none_of(&stroke + 1, painted.data() + painted.size(), [&](const Stroke& later) {
    // A control's own face is painted after it.
    return later.kind == Kind::cover && (is_text || later.list != stroke.list) &&
           later.area.cut_to(later.clip).holds(centre);
  });
}

std::string Transcriber::text_within(const Strokes& painted, const Stroke& control) {
  std::string name;
  Rect last;
  for (const Stroke& stroke : painted) {
    if (stroke.kind != Kind::text || stroke.list != control.list ||
        !control.area.holds(stroke.area.centre())) {
      continue;
    }
    const bool goes_on = stroke.area.top == last.top && std::abs(stroke.area.left - last.right) < 1;
    if (!goes_on && !name.ends_with(' ')) name += ' ';
    name += stroke.text;
    last = stroke.area;
  }
  return std::string(trim(name));
}

Transcript Transcriber::of_last_frame(int inputs) const {
  Transcript result = transcript(*ImGui::GetDrawData());
  result.pointer_x = ImGui::GetMousePos().x;
  result.pointer_y = ImGui::GetMousePos().y;
  result.inputs = inputs;
  return result;
}

Transcript Transcriber::transcript(const ImDrawData& frame) const {
  Strokes painted;  // from the back to the front
  for (int i = 0; i < frame.CmdListsCount; ++i) {
    std::copy_if(strokes_.begin(), strokes_.end(), std::back_inserter(painted),
                 [&](const Stroke& stroke) { return stroke.list == frame.CmdLists[i]; });
  }

  Transcript result;
  const Stroke* pane = nullptr;
  for (const Stroke& stroke : painted) {
    const Rect& area = stroke.area;
    if (stroke.kind == Kind::pane) {
      pane = &stroke;
      result.panes.push_back({stroke.text, area});
    } else if (stroke.kind == Kind::text && is_seen(painted, stroke)) {
      result.texts.push_back(
          {stroke.text, pane != nullptr && pane->list == stroke.list ? pane->text : "", area,
           std::max({0.0F, stroke.clip.left - area.left, area.right - stroke.clip.right})});
    } else if (stroke.kind == Kind::control && is_seen(painted, stroke)) {
      result.controls.push_back({stroke.text.empty() ? text_within(painted, stroke) : stroke.text,
                                 area.cut_to(stroke.clip), stroke.focused});
    }
  }
  return result;
}

}  // namespace casebook::viewer
