#include "viewer/state/trial_form.hpp"

#include <utility>

#include "support/text.hpp"

namespace casebook::viewer {
namespace {

/// A field opens empty, over its old value, which stays if nothing is typed.
void take_typed_parameter(Navigation& navigation) {
  const std::optional<std::size_t> index = typed_parameter(navigation);
  if (!index || !navigation.typing) return;
  const std::string value(trim(navigation.typing->on_enter.text));
  if (!value.empty()) navigation.form.values[*index] = value;
  navigation.typing.reset();
}

}  // namespace

evidence::TrialPlan trial_plan(const Navigation& navigation, const Content& content) {
  evidence::TrialPlan plan{.tool = navigation.form.tool, .debug = navigation.form.debug};
  if (const Exercise* exercise = content.exercise()) plan.settings = exercise->parameters;
  for (const auto& [index, value] : navigation.form.values) {
    if (index < plan.settings.size()) plan.settings[index].value = value;
  }
  return plan;
}

std::vector<std::string> edited_arguments(const Navigation& navigation, const Content& content) {
  const std::vector<evidence::Setting> settings = trial_plan(navigation, content).settings;
  std::vector<std::string> arguments;
  bool is_edited = false;
  for (std::size_t index = 0; index < settings.size(); ++index) {
    const evidence::Setting& setting = settings[index];
    is_edited |= setting.value != content.exercise()->parameters[index].value;
    if (!setting.value.empty()) arguments.push_back(setting.name + "=" + setting.value);
  }
  if (!is_edited) arguments.clear();
  return arguments;
}

bool shows_trial(const Navigation& navigation, const Content& content) {
  return navigation.page == Page::context && content.trial;
}

std::optional<std::size_t> typed_parameter(const Navigation& navigation) {
  if (!navigation.typing || navigation.typing->on_enter.action != Action::run_trial) {
    return std::nullopt;
  }
  return navigation.typing->on_enter.number;
}

std::optional<Request> fill_in_form(Navigation& navigation, const Request& request) {
  using enum Action;
  constexpr std::size_t longest_number = 20;
  if (request.action == type_key || request.action == paste || request.action == dismiss) {
    return request;
  }
  const bool was_typing = typed_parameter(navigation).has_value();
  take_typed_parameter(navigation);
  switch (request.action) {
    case edit_parameter:
      navigation.typing = Typing::of({run_trial, request.number}, longest_number);
      return std::nullopt;
    case leave_parameter:
      return std::nullopt;
    case pick_tool:
      navigation.form.tool = static_cast<evidence::Tool>(request.number);
      return std::nullopt;
    case toggle_debug:
      navigation.form.debug = !navigation.form.debug;
      return std::nullopt;
    case forget_trial:
      navigation.form = {};
      return request;
    case activate:
      return was_typing ? Request{run_trial} : request;
    default:
      return request;
  }
}

}  // namespace casebook::viewer
