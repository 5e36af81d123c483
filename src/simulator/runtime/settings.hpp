#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "evidence/facts/question.hpp"
#include "evidence/finding.hpp"
#include "evidence/recording/request.hpp"
#include "evidence/run.hpp"
#include "evidence/tool_sight.hpp"

namespace casebook::simulator {

/// The switches of evidence/simulator_log.hpp.
struct Settings {
  std::string log_path;  ///< empty for stderr
  bool appends = false;
  std::string progress_path;
  bool trace = false;  ///< findings carry their facts
  bool follows_values = false;
  bool watches_floats = false;
  std::optional<evidence::facts::Question> question;
  evidence::Schedule schedule = evidence::Schedule::lockstep;
  std::string kernel;
  std::optional<evidence::Index3> block;
  std::optional<std::uint64_t> budget;
  std::optional<std::uint64_t> fast_path_threads;
  std::uint64_t print_limit = 100;  ///< 0 for none
  std::optional<evidence::recording::Request> record;
  evidence::Tool tool = evidence::Tool::simulator;
  evidence::MemcheckOptions memcheck;
  std::optional<std::uint64_t> sample_budget;
  std::optional<evidence::Index3> sample_block;

  bool plays_a_gpu() const { return tool != evidence::Tool::simulator; }

  /// Throws InputError, which names the variable.
  static Settings from_environment();
};

}  // namespace casebook::simulator
