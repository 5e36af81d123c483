#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "evidence/pages/attempt.hpp"
#include "workshop/course/catalogue.hpp"
#include "workshop/learner/progress.hpp"

namespace casebook::workshop {

/// Whether the learner named the cause of a case.
enum class Diagnosed : std::uint8_t { not_tried, wrong, right_later, right_at_once };

std::string_view name_of(Diagnosed outcome);
Diagnosed diagnosed(const CaseProgress& progress);

std::size_t count_solved(const Module& module, const Progress& progress);

evidence::ModuleRecord record_of(const Module& module, const Catalogue& catalogue,
                                 const Progress& progress);

/// That of the case's module, if the case was the last of it to be solved, between the two.
std::optional<evidence::ModuleRecord> module_completed_by(const Case& exercise,
                                                          const Catalogue& catalogue,
                                                          const Progress& before,
                                                          const Progress& after);

}  // namespace casebook::workshop
