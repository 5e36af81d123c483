#pragma once

#include <string>
#include <vector>

#include "evidence/pages/attempt.hpp"
#include "workshop/course/case.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// A check in words, for the terminal and the viewer alike. It tells what a GPU would have shown,
/// and holds the rest in `in_full`. `shown_name` stands for the checked file, if it is given.
evidence::Attempt describe_attempt(const Case& exercise, const CheckResult& result,
                                   const std::string& shown_name = "");

/// With no run there is no evidence to tell, but the files are still shown, with the case's header.
evidence::Walkthrough sources_alone(const Case& exercise, std::vector<evidence::SourceFile> files);

}  // namespace casebook::workshop
