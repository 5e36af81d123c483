#pragma once

#include <span>
#include <vector>

#include "evidence/pages/blocks.hpp"
#include "viewer/state/navigation.hpp"
#include "viewer/widgets/controls.hpp"

// For the files of this folder: the looks of the larger blocks.
namespace casebook::viewer {

Color color_of(evidence::Tone tone, const Palette& colors);

std::vector<Button> buttons_for(std::span<const evidence::Offer> offers);

/// Side by side in one strip, or in as many as the column needs.
void choice_strips(Column& column, std::span<const evidence::Offer> offers);
void trial_form(Column& column, const evidence::block::Form& form, const Navigation& navigation);

/// Draws a lock, and narrows the column to what is left of the page.
void gate_lock(Column& column);

void step_list(Column& column, const evidence::block::Steps& steps, bool scroll_to_current,
               const evidence::Manuscript* editable);
void explanation(Column& column, const evidence::block::Explanation& text);

/// One version at a time, on either side of `split`.
void comparison(Column& column, const evidence::block::Comparison& versions,
                const Navigation& navigation, float split);
void tempting_fixes(Column& column, const evidence::block::TemptingFixes& tempting, float split);

/// Of a page that spans both panes.
inline constexpr float wide_page_margin = 24;

}  // namespace casebook::viewer
