#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/pages/trial.hpp"
#include "viewer/state/navigation.hpp"

// The form of the Runtime Context page.
namespace casebook::viewer {

/// The open case's parameters as the reader has edited them, with their tool.
evidence::TrialPlan trial_plan(const Navigation& navigation, const Content& content);

/// Each as `name=value`; none while they are as the case has them.
std::vector<std::string> edited_arguments(const Navigation& navigation, const Content& content);

/// Whether the page and the source are those of the reader's own run.
bool shows_trial(const Navigation& navigation, const Content& content);

/// The parameter that has the keyboard.
std::optional<std::size_t> typed_parameter(const Navigation& navigation);

/// Carries out the requests that change the form, and returns what is left for others to do. Any
/// request but a key of the field's own takes what was typed in it.
std::optional<Request> fill_in_form(Navigation& navigation, const Request& request);

}  // namespace casebook::viewer
