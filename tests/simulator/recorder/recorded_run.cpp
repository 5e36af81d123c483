#include "recorded_run.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::testing {

RecordedRun record(const std::string& scenario,
                   const std::map<std::string, std::string>& settings) {
  return record_program(RECORDED_PROGRAM, scenario, settings);
}

int marked(const std::string& mark) {
  static const std::string source = read_file(RECORDED_SOURCE);
  int number = 0;
  for (const std::string_view line : split_lines(source)) {
    ++number;
    if (line.ends_with("//: " + mark)) return number;
  }
  throw std::logic_error("no line is marked " + mark);
}

const rec::Variable& variable_named(const rec::Recording& recording, std::string_view name) {
  const auto found = std::ranges::find(recording.variables, name, &rec::Variable::name);
  if (found == recording.variables.end())
    throw std::logic_error("no variable is named " + std::string(name));
  return *found;
}

}  // namespace casebook::testing
