#include "workshop/class/hand_in.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/class/bundle.hpp"
#include "workshop/class/zip.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

bool is_earlier_hand_in(const std::filesystem::path& zip) {
  try {
    return !read_zip(zip, [](const auto& path) { return path == summary_file_name; }).empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

HandedIn hand_in(const Workspace& workspace, const Catalogue& catalogue,
                 const std::filesystem::path& zip, bool force) {
  if (!has_zip_extension(zip)) {
    throw InputError(fmt::format("{} needs a name that ends in .zip", zip.string()));
  }
  if (is_present(zip) && !force && !is_earlier_hand_in(zip)) {
    throw InputError(fmt::format(
        "{} is there already, and `hand-in` did not write it. Give -o another name, or add --force",
        zip.string()));
  }
  const Bundle bundle = bundle_of(workspace, catalogue);
  if (!bundle.left_out.empty()) throw InputError(bundle.left_out.front());
  if (bundle.cases.empty()) {
    throw InputError(fmt::format("there is nothing to hand in: no case is started in {}",
                                 workspace.folder().string()));
  }

  HandedIn handed;
  Files files = bundle.records;
  if (const std::filesystem::path progress = workspace.progress_file(); is_present(progress)) {
    files[progress.filename()] = read_file(progress);
  }
  for (const auto& [case_name, sources] : bundle.cases) {
    handed.cases.push_back(case_name);
    for (const auto& [name, text] : sources) files[fmt::format("{}/{}", case_name, name)] = text;
  }
  std::size_t bytes = 0;
  for (const auto& [name, text] : files) {
    handed.files.push_back(name);
    bytes += text.size();
  }
  if (bytes > most_unzipped_bytes) {
    throw InputError(fmt::format("your files together are larger than the limit of {} MiB",
                                 most_unzipped_bytes >> 20));
  }
  write_file(zip, zip_of(files));
  return handed;
}

}  // namespace casebook::workshop
