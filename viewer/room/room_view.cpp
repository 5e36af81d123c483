#include "viewer/room/room_view.hpp"

#include <string>

#include "viewer/room/room_screen.hpp"
#include "viewer/state/keys.hpp"

namespace casebook::viewer {

RoomView::RoomView(RoomBoard& board, std::optional<Size> size, Window::Visibility visibility)
    : board_(board), window_(size, visibility), is_shown_(visibility == Window::Visibility::shown) {
  window_.set_title("Class - Casebook");
}

void RoomView::handle(const WindowEvents& events) {
  for (const std::string& key : events.keys) {
    const std::optional<Request> request = request_for_key(key);
    if (!request) continue;
    ++inputs_;
    board_.handle(*request);
  }
}

void RoomView::lay_out() {
  // As in View: Dear ImGui scrolls late, and a click is known only after its frame.
  constexpr int frames_to_settle = 3;
  for (int quiet_frames = 0; quiet_frames < frames_to_settle;) {
    const int inputs_before = inputs_;
    lay_out_once();
    quiet_frames = inputs_ == inputs_before && !Window::input_pending() ? quiet_frames + 1 : 0;
  }
}

Transcript RoomView::transcript() const {
  return transcriber_ ? transcriber_->of_last_frame(inputs_) : Transcript{};
}

void RoomView::lay_out_once() {
  const Appearance& appearance = board_.appearance();
  if (is_shown_) window_.set_full_screen(appearance.presenting);
  const float scale =
      layout_scale(appearance, window_.size(), is_shown_ ? window_.desktop_scale() : 1);
  fonts_.set_scale(scale, window_.density());

  Focus no_focus;
  Ui ui{palette_of(appearance.theme), fonts_, scale, no_focus};
  if (transcriber_) ui.transcriber = &transcriber_.emplace();
  window_.lay_out([&] {
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) ||
        ImGui::IsMouseReleased(ImGuiMouseButton_Left)) {
      ++inputs_;
    }
    draw_room(ui, board_);
  });
  for (const Request& request : ui.requests) board_.handle(request);
}

}  // namespace casebook::viewer
