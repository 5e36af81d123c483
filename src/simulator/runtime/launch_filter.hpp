#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "simulator/machine/launch.hpp"
#include "simulator/runtime/settings.hpp"

namespace casebook::simulator {

/// Whether `wanted` names the demangled kernel: with or without its scopes, template arguments and
/// parameters, as C++ or Compute Sanitizer spells them.
bool names_kernel(std::string_view wanted, std::string_view kernel);

/// Cuts the launches of the chosen kernel down to the chosen block. Other launches run whole.
class LaunchFilter {
 public:
  explicit LaunchFilter(const Settings& settings)
      : kernel_(settings.kernel), block_(settings.block) {}

  /// If it cuts the launch down, returns a sentence that says so.
  std::optional<std::string> apply(Launch& launch);
  /// What was asked for and never ran, if anything.
  std::optional<std::string> unmet_request() const;

 private:
  std::string kernel_;
  std::optional<Index3> block_;
  std::optional<Index3> seen_grid_;
  bool saw_block_ = false;
};

}  // namespace casebook::simulator
