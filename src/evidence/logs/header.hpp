#pragma once

#include <optional>
#include <string_view>

#include "evidence/run.hpp"

namespace casebook::evidence {

/// What the first line of a sanitizer's record says. The views point into that line.
struct Header {
  Finding finding;  ///< without a site
  /// The line less its addresses, so that the records of a flood share it.
  std::string_view title;
  std::string_view location;  ///< of a race's first access
  Tool tool = Tool::unknown;  ///< the only tool that prints such a record, if there is one
  /// No program would print this by chance, so it counts even without the tool's marker.
  bool distinctive = true;
};

/// Nothing for a line of no known form.
std::optional<Header> parse_header(std::string_view line);

/// From `Program hit ...`.
std::optional<ApiError> parse_api_error(std::string_view title);

/// The kind that an invalid access's "is ..." gives, where that needs no further words.
std::optional<Kind> kind_of_verdict(std::string_view verdict);

}  // namespace casebook::evidence
