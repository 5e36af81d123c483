#pragma once

#include <filesystem>
#include <string>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// Copies the template to a new case in `cases_folder`, and its solution to `../solutions`. A name
/// with no number gets the next free one: "blur" may become "case21_blur". Throws InputError for a
/// bad or taken name, and EnvironmentError if it cannot write; it then leaves nothing behind.
Case create_case(const std::filesystem::path& template_folder,
                 const std::filesystem::path& cases_folder, const std::string& name);

}  // namespace casebook::workshop
