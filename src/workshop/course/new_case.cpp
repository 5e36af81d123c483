#include "workshop/course/new_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/course/catalogue.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

/// Kept free for later releases, so that an update never clashes with a trainer's cases.
constexpr int last_shipped_number = 100;

fs::path folder_for_new_cases(const Installation& installation) {
  return installation.more_cases.empty() ? installation.cases : installation.more_cases;
}

/// "blur" for "case21_blur".
std::string slug_of(const std::string& name) {
  return case_number(name) ? name.substr(name.find('_') + 1) : name;
}

std::string numbered_name(const Installation& installation, const std::string& name) {
  const std::string slug = slug_of(name);
  if (slug.empty() || slug.size() > 60 || std::islower(static_cast<unsigned char>(slug[0])) == 0 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != name.npos) {
    throw InputError(
        fmt::format("'{}' cannot name a case: use lower-case letters, digits and "
                    "underscores, as in box_blur",
                    name));
  }
  std::vector<fs::path> entries = entries_of(installation.cases);
  std::ranges::move(entries_of(installation.more_cases), std::back_inserter(entries));
  int last =
      folder_for_new_cases(installation) == installation.shipped_cases ? 0 : last_shipped_number;
  for (const fs::path& entry : entries) {
    const std::string taken = entry.filename().string();
    const std::optional<int> number = case_number(taken);
    if (number && (slug_of(taken) == slug || number == case_number(name))) {
      throw InputError(fmt::format("there is already {}", entry.string()));
    }
    last = std::max(last, number.value_or(0));
  }
  return case_number(name) ? name : fmt::format("case{:02}_{}", last + 1, name);
}

std::string filled_in(std::string text, const std::string& name) {
  std::string title = slug_of(name);
  std::replace(title.begin(), title.end(), '_', ' ');
  title[0] = static_cast<char>(std::toupper(title[0]));
  for (const auto& [token, value] :
       {std::pair<std::string, std::string>{"@NAME@", name}, {"@TITLE@", title}}) {
    for (std::size_t at = text.find(token); at != text.npos; at = text.find(token, at)) {
      text.replace(at, token.size(), value);
    }
  }
  return text;
}

void copy_template(const fs::path& from, const fs::path& to, const std::string& name) {
  for (const fs::path& entry : entries_of(from)) {
    if (!fs::is_directory(entry)) {
      write_file(to / entry.filename(), filled_in(read_file(entry), name));
    } else if (entry.filename() != "solution") {
      copy_template(entry, to / entry.filename(), name);
    }
  }
}

}  // namespace

Case create_case(const Installation& installation, const std::string& name) {
  const fs::path template_folder = installation.shipped_cases / "template";
  const fs::path cases_folder = folder_for_new_cases(installation);
  const std::string full_name = numbered_name(installation, name);
  const fs::path folder = cases_folder / full_name;
  const fs::path solution = solutions_beside(cases_folder) / full_name;
  if (is_present(solution)) throw InputError(fmt::format("there is already {}", solution.string()));
  try {
    copy_template(template_folder, folder, full_name);
    copy_template(template_folder / "solution", solution, full_name);
  } catch (const EnvironmentError& error) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    fs::remove_all(solution, ignored);
    throw EnvironmentError(fmt::format(
        "{}. To keep cases in a folder of your own, pass --more-cases DIR", error.what()));
  }
  return read_case(folder);
}

}  // namespace casebook::workshop
