#pragma once

#include <map>
#include <string>
#include <string_view>

#include "simulator/running/recorded_steps.hpp"

namespace casebook::testing {

/// Of recorded.cu.
RecordedRun record(const std::string& scenario,
                   const std::map<std::string, std::string>& settings = {});

/// The line of recorded.cu that ends with `//: ` and the mark.
int marked(const std::string& mark);

/// Throws if there is none.
const rec::Variable& variable_named(const rec::Recording& recording, std::string_view name);

}  // namespace casebook::testing
