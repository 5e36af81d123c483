#include "workshop/course/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/patch.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

Source with_headers_from(const std::filesystem::path& folder, const Case& exercise, Source kernel) {
  for (const std::string& name : exercise.build.editable) {
    const std::filesystem::path header =
        (is_present(folder / name) ? folder : exercise.folder) / name;
    kernel.headers.push_back({name, Source::of_user(header).text});
  }
  return kernel;
}

}  // namespace

Source shipped_kernel(const Case& exercise) {
  return with_headers_from(exercise.folder, exercise, Source::shipped(exercise.broken_file()));
}

Source fixed_kernel(const Case& exercise) {
  const std::filesystem::path file = exercise.fixed_file();
  return with_headers_from(file.parent_path(), exercise, Source::shipped(file));
}

Source users_kernel(const Case& exercise, const std::filesystem::path& file) {
  if (std::ranges::count(exercise.build.editable, file.filename().string()) != 0) {
    throw InputError(fmt::format("{} is a header: name the {} beside it, which brings it along",
                                 file.string(), broken_file_name));
  }
  return with_headers_from(file.parent_path(), exercise, Source::of_user(file));
}

std::vector<std::filesystem::path> users_files(const Case& exercise,
                                               const std::filesystem::path& file) {
  std::vector<std::filesystem::path> files{file};
  files.reserve(1 + exercise.build.editable.size());
  for (const std::string& name : exercise.build.editable)
    files.push_back(file.parent_path() / name);
  return files;
}

Source patched_kernel(const Case& exercise, std::string_view patch) {
  Source kernel = shipped_kernel(exercise);
  const std::vector<FilePatch> changes = read_file_patches(patch);
  // With just one file to change, a patch may call it anything.
  if (kernel.headers.empty() || changes.empty()) {
    kernel.text = apply_patch(read_patch(patch), kernel.text, kernel.name);
    return kernel;
  }
  for (const FilePatch& change : changes) {
    const auto header = std::ranges::find(kernel.headers, change.file, &evidence::SourceFile::name);
    if (header == kernel.headers.end() && change.file != kernel.name) {
      throw InputError(fmt::format("it changes '{}', which is neither {} nor in build.editable",
                                   change.file, kernel.name));
    }
    std::string& text = header != kernel.headers.end() ? header->text : kernel.text;
    text = apply_patch(change.patch, text, change.file);
  }
  return kernel;
}

}  // namespace casebook::workshop
