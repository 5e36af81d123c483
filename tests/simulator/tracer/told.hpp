#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "evidence/facts/question.hpp"
#include "simulator/running/simulated_run.hpp"

namespace casebook::testing {

/// The story of a run's first finding, or its answer to a question.
struct Told {
  evidence::Finding finding;
  std::string text;  ///< its title, and then a line for each step, as in "12: x = 3."

  const evidence::Trace& steps() const { return finding.site->trace; }
  bool passes_through(int line) const;
  /// "wrap@8", or "none"
  std::string origin() const;
};

/// Throws if the run tells nothing.
Told told_by(const std::filesystem::path& program, const std::string& scenario,
             std::map<std::string, std::string> environment = {});

/// A program of this folder, whose lines are known by their comments.
struct MarkedProgram {
  std::string name;
  std::string build = ".debug";

  std::filesystem::path path() const;
  /// Throws if no line has that comment.
  int line(const std::string& comment) const;
  std::string origin(const std::string& kind, const std::string& comment) const;
  Told ask(const std::string& scenario, const evidence::facts::Question& question) const;
};

}  // namespace casebook::testing
