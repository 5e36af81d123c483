#include "evidence/file_name.hpp"

#include <algorithm>

namespace casebook::evidence {
namespace {

std::string_view take_last_name(std::string_view& path) {
  while (!path.empty()) {
    const std::string_view name = base_name(path);
    path.remove_suffix(name.size() < path.size() ? name.size() + 1 : name.size());
    if (!name.empty() && name != ".") return name;
  }
  return {};
}

}  // namespace

std::string_view base_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string slashed_path(std::string_view path) {
  std::string slashed = "/" + std::string(path);
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  return slashed.starts_with("/./") ? slashed.substr(2) : slashed;
}

std::size_t shared_path_end(std::string_view left, std::string_view right) {
  for (std::size_t count = 0;; ++count) {
    const std::string_view name = take_last_name(left);
    if (name.empty() || name != take_last_name(right)) return count;
  }
}

}  // namespace casebook::evidence
