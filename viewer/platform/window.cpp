#include "viewer/platform/window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "support/error.hpp"
#include "viewer/platform/imgui_compat.hpp"
#include "viewer/platform/key_names.hpp"
#include "viewer/platform/offscreen.hpp"

namespace casebook::viewer {
namespace {

constexpr Size preferred_size{1440, 860};
constexpr Size smallest_size{640, 400};
constexpr const char* terminal_advice = " `casebook show` prints the same evidence in a terminal.";

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

Size size_for_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return preferred_size;
  Size area;
  float scale = 1;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.width, &area.height);
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  const auto fit = [&](int preferred, int available) {
    const auto scaled = static_cast<int>(static_cast<float>(preferred) * std::max(scale, 1.0F));
    return available > 0 ? std::min(scaled, available) : scaled;
  };
  return {fit(preferred_size.width, area.width), fit(preferred_size.height, area.height)};
}

/// The monitor under the window's centre: a trainer drags the window to the projector first.
GLFWmonitor* monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (x >= left && x < left + mode->width && y >= top && y < top + mode->height) return monitor;
  }
  return glfwGetPrimaryMonitor();
}

}  // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM_X11
  // GLFW 3.4 tries Wayland first, which prints an error of its own on a machine without it.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif

  if (glfwInit() == GLFW_FALSE) {
    throw EnvironmentError("there is no display to open a window on (" + last_glfw_error() + ")." +
                           terminal_advice + " For a screenshot, run under `xvfb-run`.");
  }
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(std::optional<Size> size, Visibility visibility) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, visibility == Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
  // A trainer types in a terminal on the laptop while the projector shows this window.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "casebook");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "casebook");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "casebook");
#endif
  const Size chosen = size ? *size : size_for_screen();
  handle_ = glfwCreateWindow(chosen.width, chosen.height, "Casebook", nullptr, nullptr);
  if (handle_ == nullptr) {
    throw EnvironmentError("the viewer needs OpenGL 3.0, which this display lacks (" +
                           last_glfw_error() + "). Install a graphics driver, or Mesa's software " +
                           "one (libgl1-mesa-dri)." + terminal_advice);
  }
  glfwSetWindowSizeLimits(handle_, smallest_size.width, smallest_size.height, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  listen();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(handle_, true);  // passes events on to the callbacks set above
  if (!ImGui_ImplOpenGL3_Init("#version 130") || !ImGui_ImplOpenGL3_CreateDeviceObjects()) {
    throw EnvironmentError(std::string("cannot start drawing with OpenGL.") + terminal_advice);
  }
  ImGui::GetIO().Fonts->Clear();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Window::listen() {
  glfwSetWindowUserPointer(handle_, &events_);
  static constexpr auto events_of = [](GLFWwindow* window) -> WindowEvents& {
    return *static_cast<WindowEvents*>(glfwGetWindowUserPointer(window));
  };
  glfwSetKeyCallback(handle_, [](GLFWwindow* window, int key, int scancode, int action, int mods) {
    if (action != GLFW_RELEASE) events_of(window).keys.push_back(name_of_key(key, scancode, mods));
  });
  glfwSetCharCallback(handle_, [](GLFWwindow* window, unsigned int code_point) {
    events_of(window).keys.push_back(name_of_character(code_point));
  });
  glfwSetDropCallback(handle_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) events_of(window).dropped = paths[0];
  });
}

WindowEvents Window::wait(std::optional<double> seconds) {
  // Changing the window, as for full screen, can itself deliver events.
  if (!events_.keys.empty() || (seconds && *seconds <= 0)) {
    glfwPollEvents();
  } else if (seconds) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwWaitEvents();
  }
  return std::exchange(events_, {});
}

void Window::wake() { glfwPostEmptyEvent(); }

bool Window::close_requested() const { return glfwWindowShouldClose(handle_) != GLFW_FALSE; }

void Window::lay_out(const std::function<void()>& ui) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  ui();
  ImGui::Render();
}

bool Window::input_pending() { return compat::has_queued_input(); }

void Window::present() {
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(handle_);
}

Image Window::capture() {
  Size pixels;
  glfwGetFramebufferSize(handle_, &pixels.width, &pixels.height);
  return draw_offscreen(pixels, [] { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); });
}

Size Window::size() const {
  Size size;
  glfwGetWindowSize(handle_, &size.width, &size.height);
  return size;
}

float Window::desktop_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return std::max(1.0F, scale / density());
}

float Window::density() const {
  int pixels = 0;
  glfwGetFramebufferSize(handle_, &pixels, nullptr);
  const int units = size().width;
  return units > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1.0F;
}

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(handle_, title.c_str());
}

void Window::set_full_screen(bool wanted) {
  if (wanted == before_full_screen_.has_value()) return;
  if (before_full_screen_) {
    const auto [x, y, old_size] = *before_full_screen_;
    before_full_screen_.reset();
    glfwSetWindowMonitor(handle_, nullptr, x, y, old_size.width, old_size.height, GLFW_DONT_CARE);
    return;
  }
  Placement now{.size = size()};
  glfwGetWindowPos(handle_, &now.x, &now.y);
  GLFWmonitor* monitor = monitor_at(now.x + now.size.width / 2, now.y + now.size.height / 2);
  if (monitor == nullptr) return;
  before_full_screen_ = now;
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

std::string Window::clipboard_text() const {
  const char* const text = glfwGetClipboardString(handle_);
  return text != nullptr ? text : "";
}

void Window::copy_to_clipboard(const std::string& text) {
  glfwSetClipboardString(handle_, text.c_str());
}

}  // namespace casebook::viewer
