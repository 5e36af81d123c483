#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// A whole number that `name=value` changes.
struct ReproParameter {
  std::string name;
  std::string reported;   ///< empty if the source computes it
  std::string simulated;  ///< what a run on the simulator takes in its place, or the same

  bool operator==(const ReproParameter&) const = default;
};

/// Those that the source hands to `harness::run_repro`, so that they are known without nvcc.
std::vector<ReproParameter> parameters_in(std::string_view repro_source);

/// The same for a case, with the values of its `case.toml`.
std::vector<ReproParameter> repro_parameters(const Case& exercise);

/// Throws InputError for a word that the repro is sure to refuse. It judges the ranges itself.
void check_repro_arguments(const Case& exercise, const std::vector<std::string>& words);

/// The case's arguments on that back end, with `changes` in place of those of the same name.
std::vector<std::string> repro_arguments(const Case& exercise, evidence::Backend backend,
                                         const std::vector<std::string>& changes);

}  // namespace casebook::workshop
