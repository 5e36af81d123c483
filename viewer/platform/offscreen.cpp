#include "viewer/platform/offscreen.hpp"

#include <GL/gl.h>
#include <GL/glext.h>
#include <GLFW/glfw3.h>

#include "support/error.hpp"

namespace casebook::viewer {
namespace {

template <typename Pointer>
Pointer gl_function(const char* name) {
  return reinterpret_cast<Pointer>(glfwGetProcAddress(name));
}

}  // namespace

Image draw_offscreen(Size size, const std::function<void()>& draw) {
  GLuint framebuffer = 0;
  GLuint colours = 0;
  gl_function<PFNGLGENFRAMEBUFFERSPROC>("glGenFramebuffers")(1, &framebuffer);
  gl_function<PFNGLBINDFRAMEBUFFERPROC>("glBindFramebuffer")(GL_FRAMEBUFFER, framebuffer);
  gl_function<PFNGLGENRENDERBUFFERSPROC>("glGenRenderbuffers")(1, &colours);
  gl_function<PFNGLBINDRENDERBUFFERPROC>("glBindRenderbuffer")(GL_RENDERBUFFER, colours);
  gl_function<PFNGLRENDERBUFFERSTORAGEPROC>("glRenderbufferStorage")(GL_RENDERBUFFER, GL_RGBA8,
                                                                     size.width, size.height);
  gl_function<PFNGLFRAMEBUFFERRENDERBUFFERPROC>("glFramebufferRenderbuffer")(
      GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours);
  if (gl_function<PFNGLCHECKFRAMEBUFFERSTATUSPROC>("glCheckFramebufferStatus")(GL_FRAMEBUFFER) !=
      GL_FRAMEBUFFER_COMPLETE) {
    throw EnvironmentError("the graphics driver cannot draw an image of that size");
  }

  draw();
  Image image{size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)};
  gl_function<decltype(&glPixelStorei)>("glPixelStorei")(GL_PACK_ALIGNMENT, 1);
  gl_function<decltype(&glReadPixels)>("glReadPixels")(0, 0, size.width, size.height, GL_RGB,
                                                       GL_UNSIGNED_BYTE, image.rgb.data());

  gl_function<PFNGLDELETEFRAMEBUFFERSPROC>("glDeleteFramebuffers")(1, &framebuffer);
  gl_function<PFNGLDELETERENDERBUFFERSPROC>("glDeleteRenderbuffers")(1, &colours);
  return image;
}

}  // namespace casebook::viewer
