#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/facts/history.hpp"

namespace casebook::evidence::facts {

/// What a traced run is asked. It ends as soon as it has the answer.
struct Question {
  std::optional<evidence::Kind> finding;  ///< the first of this kind

  /// Or the last value that a thread got on this line. The first thread to run it is the default.
  std::string file;  ///< its name, or its end
  int line = 0;
  std::optional<Index3> block;
  std::optional<Index3> thread;

  /// Or that thread's variable, or some bytes, at the end of this visit of the run's recording.
  std::optional<std::uint32_t> visit;
  std::string variable;
  std::uint64_t address = 0;
  std::uint32_t size = 0;  ///< 0 for a variable

  /// Or the first element that a test finds wrong.
  bool wrong_output = false;
  /// Or the first integer that is divided by zero, in a kernel or on the host.
  bool division_by_zero = false;

  std::vector<WantedBlock> blocks;
};

/// As JSON.
std::string to_text(const Question& question);
/// Throws InputError.
Question question_from(std::string_view text);

}  // namespace casebook::evidence::facts
