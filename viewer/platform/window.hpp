#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/platform/image.hpp"

struct GLFWwindow;

namespace casebook::viewer {

struct WindowEvents {
  std::vector<std::string> keys;  ///< named as in the key table
  std::optional<std::filesystem::path> dropped;
};

/// The one window, with its OpenGL and Dear ImGui contexts. The mouse goes straight to Dear ImGui.
class Window {
 public:
  enum class Visibility : bool { hidden, shown };

  /// Without a size, it takes one that suits the screen.
  /// Throws EnvironmentError if there is no display or no OpenGL.
  Window(std::optional<Size> size, Visibility visibility);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Sleeps until there is input, a `wake`, or the time is up.
  WindowEvents wait(std::optional<double> seconds);
  /// Any thread may call it while a window exists.
  static void wake();
  bool close_requested() const;

  /// Runs the UI for one frame without drawing it.
  void lay_out(const std::function<void()>& ui);
  /// Whether more frames are needed to use up the mouse's input.
  static bool input_pending();
  /// Draws the last frame that was laid out, on the screen or into an image.
  void present();
  Image capture();

  Size size() const;
  /// The desktop's scaling, where it leaves that to the program (X11).
  float desktop_scale() const;
  /// Pixels to one unit of `size`, where the desktop does the scaling (Wayland).
  float density() const;

  void set_title(const std::string& title);
  void set_full_screen(bool wanted);
  void copy_to_clipboard(const std::string& text);
  std::string clipboard_text() const;

 private:
  /// Keeps GLFW initialised, also while the constructor throws.
  struct Library {
    Library();
    ~Library();
  };
  struct Placement {
    int x = 0;
    int y = 0;
    Size size;
  };

  void listen();

  Library library_;
  GLFWwindow* handle_ = nullptr;  ///< GLFW destroys it with `library_`
  WindowEvents events_;
  std::string title_;
  std::optional<Placement> before_full_screen_;
};

}  // namespace casebook::viewer
