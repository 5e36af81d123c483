#pragma once

#include <string>

#include "workshop/course/case.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::workshop {

/// Copies the template to a new case among the user's own, or else the shipped ones, and its
/// solution to `../solutions`. A name with no number gets the next free one: "blur" may become
/// "case36_blur", or in a folder of one's own "case101_blur". Throws InputError for a bad or taken
/// name, and EnvironmentError if it cannot write; it then leaves nothing behind.
Case create_case(const Installation& installation, const std::string& name);

}  // namespace casebook::workshop
