#pragma once

#include <optional>

#include "cli/commands.hpp"

namespace casebook::cli {

/// A case, a program to build, or neither, for a program that the user built.
struct CaptureSubject {
  std::optional<workshop::Case> exercise;
  workshop::Recipe recipe;
};

/// What the words of `capture` name. Throws InputError for those that do not go together.
CaptureSubject subject_to_capture(const Context& context, const CaptureOptions& options);

}  // namespace casebook::cli
