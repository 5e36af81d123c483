#include "evidence/file_name.hpp"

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

std::size_t shared_path_end(std::string_view left, std::string_view right) {
  for (std::size_t count = 0;; ++count) {
    const std::string_view name = take_last_name(left);
    if (name.empty() || name != take_last_name(right)) return count;
  }
}

}  // namespace casebook::evidence
