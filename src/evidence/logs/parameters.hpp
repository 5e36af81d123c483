#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/finding.hpp"

namespace casebook::evidence {

struct Parameter {
  std::string name;
  std::string value;

  bool operator==(const Parameter&) const = default;
};

/// The `name = value`, `name: value` and `a=1 b=2` lines that a program printed, in order.
std::vector<Parameter> read_parameters(std::string_view program_output);

/// From a parameter `launch` with two triples in it, or from `grid` and `block`.
std::optional<LaunchShape> printed_launch(const std::vector<Parameter>& parameters);

}  // namespace casebook::evidence
