#include "simulator/runtime/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "evidence/facts/question.hpp"
#include "evidence/names.hpp"
#include "evidence/simulator_log.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

std::string_view variable_text(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? text : "";
}

[[noreturn]] void reject_variable(const char* variable, std::string_view expected) {
  throw InputError(fmt::format("{} must be {}, not '{}'", variable, expected,
                               printable_line(variable_text(variable))));
}

template <typename Number>
bool parse_whole(std::string_view text, Number& number) {
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc{} && result.ptr == end;
}

std::optional<std::uint64_t> number_variable(const char* variable) {
  const std::string_view text = variable_text(variable);
  if (text.empty()) return std::nullopt;
  std::uint64_t number = 0;
  if (!parse_whole(text, number)) reject_variable(variable, "a whole number");
  return number;
}

std::optional<evidence::Index3> index_variable(const char* variable) {
  std::string_view text = variable_text(variable);
  if (text.empty()) return std::nullopt;
  evidence::Index3 index{};
  for (std::uint32_t& component : index) {
    const std::size_t comma = text.find(',');
    if (!parse_whole(trim(text.substr(0, comma)), component)) break;
    if (comma == std::string_view::npos) return index;
    text.remove_prefix(comma + 1);
  }
  reject_variable(variable, "X,Y,Z");
}

evidence::Schedule schedule_in(const char* variable) {
  const std::string_view text = variable_text(variable);
  if (text.empty()) return evidence::Schedule::lockstep;
  const auto schedule = evidence::from_name<evidence::Schedule>(text);
  if (!schedule) reject_variable(variable, "lockstep or hostile");
  return *schedule;
}

std::optional<evidence::recording::Request> recording_request() {
  namespace names = evidence::recording;
  names::Request request{.file = std::string(variable_text(names::file_variable)),
                         .kernel = std::string(variable_text(names::kernel_variable))};
  if (request.file.empty()) return std::nullopt;
  const auto small_number = [](const char* variable) -> std::optional<std::uint32_t> {
    const std::optional<std::uint64_t> number = number_variable(variable);
    if (!number) return std::nullopt;
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(*number, INT32_MAX));
  };
  request.launch = small_number(names::launch_variable);
  request.block = index_variable(names::block_variable);
  request.window = small_number(names::window_variable).value_or(0);
  request.may_skip = small_number(names::skip_variable).value_or(0) != 0;
  if (const std::string_view then = variable_text(names::then_variable); !then.empty()) {
    const auto found = std::ranges::find(names::then_names, then);
    if (found == names::then_names.end())
      reject_variable(names::then_variable, "stop, list or search");
    request.then = static_cast<names::Request::Then>(found - names::then_names.begin());
  }
  return request;
}

std::optional<evidence::facts::Question> question_in(const char* variable) {
  if (variable_text(variable).empty()) return std::nullopt;
  try {
    return evidence::facts::question_from(variable_text(variable));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", variable, error.what()));
  }
}

evidence::Tool tool_in(const char* variable) {
  const std::string_view text = variable_text(variable);
  if (text.empty()) return evidence::Tool::simulator;
  const auto tool = evidence::from_name<evidence::Tool>(text);
  if (!tool || tool == evidence::Tool::unknown) {
    reject_variable(variable, "none, memcheck, racecheck, initcheck or synccheck");
  }
  return *tool;
}

}  // namespace

Settings Settings::from_environment() {
  namespace names = evidence::simulator_log;
  Settings settings;
  settings.log_path = variable_text(names::log_variable);
  settings.appends = number_variable(names::append_variable).value_or(0) != 0;
  settings.progress_path = variable_text(names::progress_variable);
  settings.question = question_in(names::question_variable);
  settings.watches_floats = number_variable(names::floats_variable).value_or(0) != 0;
  settings.follows_values = settings.question || settings.watches_floats ||
                            number_variable(names::trace_variable).value_or(0) != 0;
  settings.trace =
      settings.follows_values || number_variable(names::facts_variable).value_or(0) != 0;
  settings.schedule = schedule_in(names::schedule_variable);
  settings.kernel = trim(variable_text(names::kernel_variable));
  settings.block = index_variable(names::block_variable);
  settings.budget = number_variable(names::budget_variable);
  if (settings.budget == 0U) reject_variable(names::budget_variable, "at least 1");
  settings.fast_path_threads = number_variable(names::fast_path_variable);
  settings.print_limit =
      number_variable(names::print_limit_variable).value_or(settings.print_limit);
  settings.record = recording_request();
  settings.tool = tool_in(names::tool_variable);
  const std::string_view flags = variable_text(names::tool_flags_variable);
  // The simulator looks for leaks unless it is told not to, and memcheck only if it is told to.
  const bool no_leaks = contains(flags, "--leak-check no") || contains(flags, "--leak-check=no");
  const bool is_itself = settings.tool == evidence::Tool::simulator;
  settings.memcheck = {.leaks = !no_leaks && (is_itself || contains(flags, "--leak-check")),
                       .stream_order = contains(flags, "--track-stream-ordered-races")};
  settings.sample_budget = number_variable(names::sample_variable);
  settings.sample_block = index_variable(names::sample_block_variable);
  return settings;
}

}  // namespace casebook::simulator
