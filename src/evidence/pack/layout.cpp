#include "evidence/pack/layout.hpp"

#include <algorithm>

namespace casebook::evidence {

std::optional<std::filesystem::path> pack_folder(const std::filesystem::path& target) {
  std::error_code error;
  if (target != "-" && std::filesystem::is_directory(target, error)) return target;
  if (target.filename() != manifest_file) return std::nullopt;
  return target.has_parent_path() ? target.parent_path() : ".";
}

bool stays_inside(const std::filesystem::path& relative) {
  return !relative.empty() && relative.is_relative() &&
         relative.native().find('\0') == std::string::npos &&
         std::find(relative.begin(), relative.end(), "..") == relative.end();
}

}  // namespace casebook::evidence
