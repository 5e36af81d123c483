#include "simulator/tracer/told.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "evidence/names.hpp"
#include "evidence/simulator_log.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {

bool Told::passes_through(int line) const {
  return std::ranges::any_of(steps(), [&](const auto& step) { return step.where.line == line; });
}

std::string Told::origin() const {
  for (const evidence::TraceStep& step : steps()) {
    if (step.mark) return fmt::format("{}@{}", evidence::name_of(*step.mark), step.where.line);
  }
  return "none";
}

Told told_by(const std::filesystem::path& program, const std::string& scenario,
             std::map<std::string, std::string> environment) {
  environment[evidence::simulator_log::trace_variable] = "1";
  const SimulatedRun run = simulate(program, scenario, environment);
  if (run.log.findings.empty()) throw std::runtime_error(scenario + " has no finding" + run.errors);
  Told told{run.log.findings[0], run.log.findings[0].site->title + '\n'};
  for (const evidence::TraceStep& step : told.steps())
    told.text += fmt::format("{}: {}\n", step.where.line, step.text);
  return told;
}

std::filesystem::path MarkedProgram::path() const {
  return binary_dir() / "tests/simulator/tracer/programs" / (name + build);
}

int MarkedProgram::line(const std::string& comment) const {
  const int found = line_holding(source_dir() / "tests/simulator/tracer/programs" / (name + ".cu"),
                                 "// " + comment + '\n');
  if (found == 0) throw std::logic_error("no line is marked " + comment);
  return found;
}

std::string MarkedProgram::origin(const std::string& kind, const std::string& comment) const {
  return fmt::format("{}@{}", kind, line(comment));
}

Told MarkedProgram::ask(const std::string& scenario,
                        const evidence::facts::Question& question) const {
  return told_by(path(), scenario,
                 {{evidence::simulator_log::question_variable, to_text(question)}});
}

}  // namespace casebook::testing
