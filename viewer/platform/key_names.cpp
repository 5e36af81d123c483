#include "viewer/platform/key_names.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <cctype>
#include <utility>

namespace casebook::viewer {
namespace {

constexpr std::array<std::pair<int, const char*>, 17> named_keys = {{
    {GLFW_KEY_LEFT, "Left"},
    {GLFW_KEY_RIGHT, "Right"},
    {GLFW_KEY_UP, "Up"},
    {GLFW_KEY_DOWN, "Down"},
    {GLFW_KEY_PAGE_UP, "PgUp"},
    {GLFW_KEY_PAGE_DOWN, "PgDn"},
    {GLFW_KEY_HOME, "Home"},
    {GLFW_KEY_END, "End"},
    {GLFW_KEY_BACKSPACE, "Backspace"},
    {GLFW_KEY_DELETE, "Delete"},
    {GLFW_KEY_TAB, "Tab"},
    {GLFW_KEY_ENTER, "Enter"},
    {GLFW_KEY_KP_ENTER, "Enter"},
    {GLFW_KEY_ESCAPE, "Esc"},
    {GLFW_KEY_F1, "F1"},
    {GLFW_KEY_F5, "F5"},
    {GLFW_KEY_F11, "F11"},
}};

}  // namespace

std::string name_of_key(int glfw_key, int scancode, int modifiers) {
  if ((modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return {};
  if ((modifiers & GLFW_MOD_CONTROL) != 0) {
    const char* typed = glfwGetKeyName(glfw_key, scancode);
    if (typed == nullptr) return {};
    return std::string("Ctrl+") +
           static_cast<char>(std::toupper(static_cast<unsigned char>(*typed)));
  }
  for (const auto& [key, name] : named_keys) {
    if (key == glfw_key)
      return std::string((modifiers & GLFW_MOD_SHIFT) != 0 ? "Shift+" : "") + name;
  }
  return {};
}

std::string name_of_character(unsigned int code_point) {
  if (code_point == ' ') return "Space";
  std::array<char, 5> bytes{};
  ImTextCharToUtf8(bytes.data(), code_point);
  return bytes.data();
}

}  // namespace casebook::viewer
