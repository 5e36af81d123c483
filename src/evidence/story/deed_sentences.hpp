#pragma once

#include <string>
#include <string_view>

#include "evidence/facts/history.hpp"

namespace casebook::evidence::story {

/// Of a line that was only read, so that no value is known.
inline constexpr std::string_view quotation_lead = "The source has ";

/// One or two sentences. They name no thread, and hold whatever fields the deed lacks.
std::string sentence_of(const facts::Deed& deed);

/// Whether its sentence is empty, as that of an address with no name to give is.
bool says_nothing(const facts::Deed& deed);

}  // namespace casebook::evidence::story
