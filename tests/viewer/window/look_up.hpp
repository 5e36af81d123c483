#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "viewer/widgets/transcript.hpp"

// Finds things in a transcript by their words.
namespace casebook::viewer {

/// The pieces that spell the phrase where it first appears, or none. White space does not count, so
/// it may wrap anywhere. An empty `pane` is the whole window.
std::vector<Transcript::Text> find_phrase(const Transcript& frame, std::string_view phrase,
                                          std::string_view pane = {});

/// The controls with just that name, or if there are none, those whose names contain it.
std::vector<Transcript::Control> find_controls(const Transcript& frame, std::string_view name);

/// For the message of a failed test.
std::string describe(const Transcript& frame);

}  // namespace casebook::viewer
