#include "viewer/screen/view.hpp"

#include <cstdio>

#include "viewer/screen/screen.hpp"
#include "viewer/state/keys.hpp"
#include "viewer/state/trial_form.hpp"

namespace casebook::viewer {

View::View(Controller& controller, std::optional<Size> size, Window::Visibility visibility)
    : controller_(controller), window_(size, visibility), visibility_(visibility) {
  if (fonts_.uses_built_in()) {
    std::fputs(
        "casebook: no TrueType font was found, so the viewer uses a plain built-in one. "
        "Install Inter and JetBrains Mono, or DejaVu.\n",
        stderr);
  }
}

void View::handle(const WindowEvents& events) {
  for (const std::string& key : events.keys) {
    std::optional<Request> request = request_for_key(key);
    const Navigation& navigation = controller_.navigation();
    if (navigation.typing && navigation.overlay == Overlay::none) {
      if (is_typing_key(key)) request = {Action::type_key, 0, key};
      if (key == "Ctrl+V") request = {Action::paste, 0, window_.clipboard_text()};
    }
    // Enter is for the button that Tab has reached, if there is one.
    if (navigation.draft && !navigation.typing && navigation.overlay == Overlay::none) {
      if (is_draft_key(key) && !(key == "Enter" && focus_.index)) {
        request = {Action::type_key, 0, key};
        focus_.index.reset();
      }
      if (key == "Ctrl+V") request = {Action::paste, 0, window_.clipboard_text()};
    }
    if (!request) continue;
    ++inputs_;
    handle(*request);
    // The next key acts on what this one put on the screen.
    if (&key != &events.keys.back()) lay_out();
  }
  if (events.dropped) handle(Request{Action::open_target, 0, events.dropped->string()});
}

void View::handle(const Request& request) {
  const Navigation& navigation = controller_.navigation();
  const auto scene = [&] {
    return std::tuple(navigation.page, navigation.overlay, navigation.raw_log,
                      navigation.typing && !typed_parameter(navigation),
                      navigation.draft.has_value());
  };
  // A parameter has the keyboard for just as long as it has the focus.
  const bool is_in_form = typed_parameter(navigation).has_value();
  if (is_in_form && request.action == Action::move_focus) {
    controller_.handle({Action::leave_parameter});
  }
  if (is_in_form && request.action == Action::dismiss) focus_.index.reset();
  const bool may_focus = navigation.overlay == Overlay::none;
  if (may_focus && request.action == Action::move_focus && focus_.count > 0) {
    const int from = focus_.index.value_or(request.number > 0 ? -1 : 0);
    focus_.index = (from + request.number + focus_.count) % focus_.count;
    focus_.moved = true;
  } else if (may_focus && request.action == Action::activate && !is_in_form &&
             (focus_.index || !navigation.typing)) {
    focus_.activated = true;
  } else if (request.action == Action::dismiss && focus_.index) {
    focus_.index.reset();
  } else {
    const auto before = scene();
    controller_.handle(request);
    if (scene() != before) focus_.index.reset();
  }
}

void View::lay_out() {
  // Dear ImGui scrolls a frame after it is asked to, and by what the frame before that held.
  constexpr int frames_to_settle = 3;
  for (int quiet_frames = 0; quiet_frames < frames_to_settle;) {
    // What a click asks for is known only after its frame, so the count then begins again.
    const int inputs_before = inputs_;
    lay_out_once();
    quiet_frames = inputs_ == inputs_before && !Window::input_pending() ? quiet_frames + 1 : 0;
  }
  window_.set_title(controller_.window_title());
  if (const auto text = controller_.take_copied_text()) window_.copy_to_clipboard(*text);
}

Transcript View::transcript() const {
  return transcriber_ ? transcriber_->of_last_frame(inputs_) : Transcript{};
}

void View::lay_out_once() {
  const Appearance& appearance = controller_.appearance();
  const bool shown = visibility_ == Window::Visibility::shown;
  if (shown) window_.set_full_screen(appearance.presenting);
  const float scale = layout_scale(appearance, window_.size(), shown ? window_.desktop_scale() : 1);
  fonts_.set_scale(scale, window_.density());

  // Lines wrap anew when these change, which would carry the marked one out of sight.
  const std::array geometry{scale, appearance.split, static_cast<float>(window_.size().height)};
  if (std::exchange(geometry_, geometry) != geometry) {
    controller_.navigation().source_scroll.to_selection = true;
    controller_.inspector().source_scroll.to_selection = true;
  }

  Ui ui{palette_of(appearance.theme), fonts_, scale, focus_};
  if (transcriber_) ui.transcriber = &transcriber_.emplace();
  window_.lay_out([&] {
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) ||
        ImGui::IsMouseReleased(ImGuiMouseButton_Left))
      ++inputs_;
    draw_screen(ui, {controller_.content(), controller_.page(), controller_.navigation(),
                     appearance, controller_.toast(), controller_.inspector()});
  });
  if (focus_.index && focus_.anchor && ui.anchor && *focus_.index >= *focus_.anchor) {
    *focus_.index += *ui.anchor - *focus_.anchor;
  }
  focus_ = {.index = focus_.index, .count = ui.controls, .anchor = ui.anchor};
  for (const Request& request : ui.requests) handle(request);
}

}  // namespace casebook::viewer
