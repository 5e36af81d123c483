#include "viewer/state/appearance.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "viewer/widgets/palette.hpp"

namespace casebook::viewer {
namespace {

TEST(Appearance, ScaleFollowsTheDesktopTheWindowAndTheZoom) {
  EXPECT_EQ(layout_scale({}, {1280, 720}, 1), 1);
  EXPECT_EQ(layout_scale({}, {2560, 1440}, 2), 2);
  EXPECT_EQ(layout_scale({}, {3840, 2160}, 1), 2.375F);
  EXPECT_EQ(layout_scale({.zoom = 1.25F}, {1280, 720}, 1), 1.25F);
  EXPECT_GT(layout_scale({.presenting = true}, {1920, 1080}, 1), 1.6F);
}

TEST(Appearance, ZoomLeavesTheLayoutItsLeastRoom) {
  EXPECT_GE(1280 / layout_scale({.zoom = most_zoom}, {1280, 720}, 2), 800);
}

TEST(Appearance, NeitherPaneCanBeDraggedAway) {
  Appearance appearance;
  adjust(appearance, {Action::set_split, -50});
  EXPECT_EQ(appearance.split, 0.25F);
  adjust(appearance, {Action::move_split, 400});
  EXPECT_EQ(appearance.split, 0.7F);
}

TEST(Appearance, SettingsSurviveARoundTripAndDamage) {
  const Appearance back = from_settings(to_settings({Theme::light, 1.375F, 0.4F, true}));
  EXPECT_EQ(std::tuple(back.theme, back.zoom, back.split, back.presenting),
            std::tuple(Theme::light, 1.375F, 0.4F, false));
  EXPECT_EQ(to_settings(from_settings("zoom nan\nsplit 9\nfuture key\ntheme")), to_settings({}));
}

/// As WCAG 2 defines it.
double contrast(Color first, Color second) {
  const auto luminance = [](Color color) {
    const auto channel = [&](int shift) {
      const double value = ((color >> shift) & 0xff) / 255.0;
      return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * channel(0) + 0.7152 * channel(8) + 0.0722 * channel(16) + 0.05;
  };
  const double ratio = luminance(first) / luminance(second);
  return std::max(ratio, 1 / ratio);
}

TEST(Appearance, AllTextIsLegibleInBothThemes) {
  for (const Theme theme : {Theme::dark, Theme::light}) {
    const Palette& c = palette_of(theme);
    for (const Color ink : {c.text, c.muted, c.faint, c.accent, c.fault, c.origin, c.good}) {
      for (const Color paper : {c.bar, c.page, c.source, c.card}) {
        EXPECT_GE(contrast(ink, paper), 4.5) << std::hex << ink << " on " << paper;
      }
    }
    for (const Color ink : c.syntax) EXPECT_GE(contrast(ink, c.source), 4.5) << std::hex << ink;
  }
}

}  // namespace
}  // namespace casebook::viewer
