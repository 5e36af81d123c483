#include "workshop/compile/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "evidence/pack/layout.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const Recipe& recipe, const fs::path& path) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(recipe.folder / path));
  return whole.has_filename() ? whole : whole.parent_path();
}

/// A link to a file stays where it is, since the headers beside the link are the ones it reads.
fs::path resolved_file(const Recipe& recipe, const fs::path& file) {
  return resolved(recipe, file.parent_path() / ".") / file.filename();
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path folder_of_all(const std::vector<fs::path>& files) {
  fs::path folder = files.at(0).parent_path();
  for (const fs::path& file : files) {
    while (!lies_in(file.parent_path(), folder)) folder = folder.parent_path();
  }
  return folder;
}

std::vector<fs::path> source_files_of(const Recipe& recipe) {
  std::vector<fs::path> files;
  for (const fs::path& source : recipe.sources) {
    fs::path file = resolved_file(recipe, source);
    if (std::ranges::count(files, file) != 0) {
      throw InputError(fmt::format("{} is named twice", source.string()));
    }
    files.push_back(std::move(file));
  }
  return files;
}

/// Headers that came with the system or the toolkit are not the user's, and no pack holds them.
bool is_installed(const fs::path& folder, const Toolchain& toolchain) {
  const fs::path prefix = fs::weakly_canonical(toolchain.nvcc).parent_path().parent_path();
  const std::vector<fs::path> places = {"/usr/include", "/usr/local/include", "/usr/lib",
                                        prefix / "include", prefix / "targets"};
  return folder.string().starts_with("/usr/local/cuda") ||
         std::ranges::any_of(places, [&](const fs::path& place) { return lies_in(folder, place); });
}

/// Whether nvcc, and the shell that it calls, pass it on as it is.
bool is_plain_flag(std::string_view flag) {
  return std::ranges::all_of(flag, [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           contains("_-+=./", {&letter, 1});
  });
}

/// Turns a recipe into flags, with each of the user's folders behind a link in the build's.
class RecipeFlags {
 public:
  RecipeFlags(const Recipe& recipe, const Toolchain& toolchain, Build& build, fs::path root)
      : build_(build), root_(std::move(root)), for_host_(recipe.host_flags) {
    for (const fs::path& given : recipe.include_folders) {
      const fs::path folder = resolved(recipe, given);
      require_folder("-I", given, folder);
      for_host_.push_back("-I" +
                          (is_installed(folder, toolchain) ? folder : reach(folder)).string());
    }
    for (const fs::path& given : recipe.forced_includes) {
      const fs::path file = resolved_file(recipe, given);
      // One that is not there is looked for like any header.
      const bool is_here = fs::is_regular_file(file);
      append(flags_, {"-include", "forced." + std::to_string(flags_.size())});
      write_file(
          build.folder() / flags_.back(),
          fmt::format("#include \"{}\"\n",
                      (is_here ? reach(file.parent_path()) / file.filename() : given).string()));
    }
    for (const std::string& definition : recipe.definitions) {
      (is_plain_flag(definition) ? flags_ : for_host_).push_back("-D" + definition);
    }
    for (const std::string& flag : recipe.flags) {
      if (!flag.starts_with("-L")) {
        flags_.push_back(flag);
        continue;
      }
      const fs::path folder = resolved(recipe, flag.substr(2));
      require_folder("-L", flag.substr(2), folder);
      const std::string link = (build.folder() / link_to(folder)).string();
      flags_.push_back("-L" + fs::path(link).filename().string());
      for_host_.push_back("-Wl,-rpath," + link);
    }
    if (recipe.is_relocatable) flags_.emplace_back("-rdc=true");
  }

  /// `file` finds the headers beside it first, although a copy of it is compiled.
  Arguments to_compile(const fs::path& file) {
    Arguments for_host = {"-iquote", reach(file.parent_path())};
    append(for_host, for_host_);
    return with_host_options(for_host);
  }
  Arguments to_link() { return with_host_options(for_host_); }

 private:
  static void require_folder(const char* flag, const fs::path& given, const fs::path& folder) {
    if (fs::is_directory(folder)) return;
    throw InputError(fmt::format("{} {}: there is no such folder", flag, given.string()));
  }

  fs::path reach(const fs::path& folder) {
    if (folder == root_) return Build::beside;
    return lies_in(folder, root_) ? Build::beside / folder.lexically_relative(root_)
                                  : link_to(folder);
  }

  fs::path link_to(const fs::path& folder) {
    const std::string name = fmt::format("folder.{}", links_++);
    build_.add_folder(folder, name, !lies_in(root_, folder));
    return name;
  }

  /// In a file that the host compiler reads itself, so no shell sees them.
  Arguments with_host_options(const Arguments& options) {
    std::string text;
    for (const std::string& option : options) {
      for (const char letter : option) text += {'\\', letter};
      text += '\n';
    }
    write_file(build_.folder() / "host.options", text);
    Arguments flags = flags_;
    append(flags, {"-Xcompiler", "@host.options"});
    return flags;
  }

  Build& build_;
  fs::path root_;
  Arguments flags_;
  Arguments for_host_;
  int links_ = 0;
};

/// Names every file from the one folder that holds them all, so that each #include still works.
void gather_files(const Recipe& recipe, const Toolchain& toolchain,
                  const std::vector<Source>& sources, BuiltProgram& program) {
  const std::vector<fs::path> originals = source_files_of(recipe);
  std::vector<fs::path> all = originals;
  std::set<fs::path> headers;
  for (const fs::path& header : program.build->headers_read()) {
    if (!is_installed(header, toolchain) && headers.insert(header).second) all.push_back(header);
  }
  const fs::path top = folder_of_all(all);

  Recipe& portable = program.portable_recipe = recipe;
  portable.folder.clear();
  portable.is_all_cuda = false;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const fs::path copy = originals[i].parent_path() / fs::path(sources[i].name).filename();
    portable.sources[i] = copy.lexically_relative(top);
    program.files.push_back({portable.sources[i], sources[i].text});
    headers.erase(copy);
  }
  for (const fs::path& header : headers) {
    program.files.push_back(
        {header.lexically_relative(top), read_file(header, evidence::max_text_bytes)});
  }
  portable.include_folders.clear();
  for (const fs::path& given : recipe.include_folders) {
    const fs::path folder = resolved(recipe, given);
    if (is_installed(folder, toolchain)) {
      portable.include_folders.push_back(folder);
    } else if (std::ranges::any_of(all, [&](auto& file) { return lies_in(file, folder); })) {
      portable.include_folders.push_back(folder.lexically_relative(top));
    }
  }
  for (fs::path& given : portable.forced_includes) {
    const fs::path file = resolved_file(recipe, given);
    if (headers.contains(file)) given = file.lexically_relative(top);
  }
}

}  // namespace

std::vector<Source> sources_of(const Recipe& recipe) {
  if (recipe.sources.empty()) throw InputError("the program has no source file");
  const std::vector<fs::path> files = source_files_of(recipe);
  const fs::path root = folder_of_all(files);
  const auto is_cuda = [](const fs::path& file) {
    return lower_case(file.extension().string()) == ".cu";
  };
  // A lone .cpp file would have nothing to check, unless it is CUDA too.
  const bool is_all_cuda = recipe.is_all_cuda || std::ranges::none_of(files, is_cuda);
  std::vector<Source> sources;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Source source = Source::of_user(recipe.folder / recipe.sources[i]);
    fs::path stem;
    for (const fs::path& part : files[i].parent_path().lexically_relative(root)) {
      if (part != ".") stem /= plain_name(part);
    }
    stem /= fs::path(source.name).stem();
    const char* extension = is_all_cuda || is_cuda(files[i]) ? ".cu"
                            : files[i].extension() == ".c"   ? ".c"
                                                             : ".cpp";
    while (!taken.insert(stem.string() + extension).second) stem += '_';
    sources.push_back({stem.string() + extension, std::move(source.text), root});
  }
  return sources;
}

void BuiltProgram::put_sources_in(evidence::Pack& pack) const {
  pack.sources = files;
  pack.recipe = portable_recipe;
}

BuiltProgram build_program(const Recipe& recipe, const Toolchain& toolchain, BuildOptions options) {
  const std::vector<Source> sources = sources_of(recipe);
  const std::vector<fs::path> files = source_files_of(recipe);
  BuiltProgram program{.build = std::make_unique<Build>(toolchain, std::move(options)),
                       .source_folder = sources[0].folder};
  Build& build = *program.build;
  RecipeFlags flags(recipe, toolchain, build, program.source_folder);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    build.compile(sources[i], flags.to_compile(files[i]));
  }
  const std::string name = fs::path(sources[0].name).stem().string() + ".out";
  build.link(name, flags.to_link());
  program.executable = build.folder() / name;
  gather_files(recipe, toolchain, sources, program);
  return program;
}

}  // namespace casebook::workshop
