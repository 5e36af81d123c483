#pragma once

#include <memory>
#include <stop_token>

#include "evidence/facts/question.hpp"
#include "workshop/run/execution.hpp"

namespace casebook::workshop {

/// Runs the program on the simulator until it answers the question, and again for each time that
/// the story leads into blocks that were not traced. Null if no answer comes.
std::shared_ptr<const evidence::Run> retrace(const Device& simulator, RunRequest request,
                                             evidence::facts::Question question,
                                             const std::stop_token& stop);

}  // namespace casebook::workshop
