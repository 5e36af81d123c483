#pragma once

#include <functional>

#include "viewer/platform/image.hpp"

namespace casebook::viewer {

/// Draws into a buffer of its own, since drivers leave a hidden window's pixels undefined.
/// Throws EnvironmentError if the driver cannot make one of that size.
Image draw_offscreen(Size size, const std::function<void()>& draw);

}  // namespace casebook::viewer
