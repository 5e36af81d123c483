#pragma once

#include <imgui.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/widgets/transcript.hpp"

namespace casebook::viewer {

/// Listens to the lowest drawing functions for one frame, so that widgets need not report to it.
class Transcriber {
 public:
  void add_text(const ImDrawList& list, const Rect& area, std::string_view text);
  /// An opaque fill.
  void add_cover(const ImDrawList& list, const Rect& area);
  /// With no name, it takes that of the text in it.
  void add_control(const ImDrawList& list, const Rect& area, std::string_view name, bool focused);
  /// `list` is the pane's own.
  void add_pane(const ImDrawList& list, const Rect& area, std::string_view name);

  /// Only the finished frame tells which draw list lies over which.
  Transcript transcript(const ImDrawData& frame) const;
  /// That of the frame just finished, with the pointer and the count of inputs so far.
  Transcript of_last_frame(int inputs) const;

 private:
  enum class Kind : std::uint8_t { text, cover, control, pane };
  struct Stroke {
    Kind kind;
    const ImDrawList* list;
    Rect area;
    Rect clip;
    std::string text;
    bool focused = false;
  };
  using Strokes = std::vector<Stroke>;

  void add(Kind kind, const ImDrawList& list, const Rect& area, std::string_view text = {});
  static bool is_seen(const Strokes& painted, const Stroke& stroke);
  static std::string text_within(const Strokes& painted, const Stroke& control);

  Strokes strokes_;
};

}  // namespace casebook::viewer
