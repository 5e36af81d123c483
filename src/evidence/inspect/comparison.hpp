#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "evidence/inspect/debugger.hpp"
#include "evidence/inspect/value_text.hpp"

namespace casebook::evidence::inspect {

struct Comparison {
  struct Row {
    std::string name;
    ValueText own;
    ValueText other;

    bool differs() const { return own != other; }
  };

  std::string other;    ///< "thread (1,0,0) of block (0,0,0)"
  std::string health;   ///< "has no fault"
  std::string parting;  ///< a sentence
  /// The last step before their paths part, on whose line it is decided.
  std::optional<std::size_t> parting_step;
  std::string caveat;  ///< where the other's values are from, if it does not take this step
  std::vector<Row> rows;
};

/// The last step that both take before their paths first part; none if they never do.
std::optional<std::size_t> parting_step(const Path& own, const Path& other);

/// Of the variables in the debugger's frame.
Comparison compare(const Debugger& debugger, const Path& other);

}  // namespace casebook::evidence::inspect
