#pragma once

#include <string>

#include "evidence/facts/history.hpp"

namespace casebook::evidence::story {

/// One or two sentences. They name no thread, and hold whatever fields the deed lacks.
std::string sentence_of(const facts::Deed& deed);

}  // namespace casebook::evidence::story
