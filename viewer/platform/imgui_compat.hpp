#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#if __has_include(<backends/imgui_impl_glfw.h>)
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#endif

// All that differs between Dear ImGui 1.86 and 1.92. Keys need nothing: they come from GLFW.
namespace casebook::viewer::compat {

/// From 1.92 on, glyphs are drawn on demand at any size. Before, each size is baked into an atlas.
inline constexpr bool fonts_scale_freely = IMGUI_VERSION_NUM >= 19200;

/// 1.86 sets each baseline a pixel lower.
inline constexpr float baseline_drop = IMGUI_VERSION_NUM < 19000 ? 1 : 0;

/// Replaces the texture of the fonts after they were loaded anew.
inline void upload_fonts() {
#if IMGUI_VERSION_NUM < 19200
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

/// From 1.87 on, a quick press and release are handed out over several frames.
inline bool has_queued_input() {
#if IMGUI_VERSION_NUM >= 18700
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
  return false;
#endif
}

}  // namespace casebook::viewer::compat
