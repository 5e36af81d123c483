#include "workshop/compile/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_source_bytes = 16 << 20;
constexpr std::chrono::seconds compile_timeout{900};

/// Both back ends get the same PTX, and the simulator needs it as plain text.
Arguments flags_for_cuda(const Arguments& architecture, const Arguments& own) {
  Arguments flags = {"-g", "-no-compress"};
  if (std::count(own.begin(), own.end(), "-G") == 0) flags.emplace_back("-lineinfo");
  if (!names_architecture(own)) append(flags, architecture);
  return flags;
}

/// A shipped file may only call CUB, which is slow to build and to run with -G.
bool has_own_device_code(const Source& source) {
  return source.name.ends_with(".cu") &&
         (!source.folder.empty() || contains(source.text, "__global__") ||
          contains(source.text, "__device__"));
}

}  // namespace

Source Source::of_user(const fs::path& file) {
  if (is_present(file) && !fs::is_regular_file(file)) {
    throw InputError(fmt::format("{} is not an ordinary file", file.string()));
  }

  std::string name = file.stem().string().substr(0, 100);
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char letter) { return letter != '-' && std::isalnum(letter) == 0; }, '_');
  if (name.starts_with('-')) name[0] = '_';
  return {name + ".cu", read_file(file, most_source_bytes),
          fs::weakly_canonical(fs::absolute(file).parent_path())};
}

Source Source::shipped(const fs::path& file) { return {file.filename().string(), read_file(file)}; }

// One level down, `#include "../x.h"` cannot find a stranger's file in /tmp.
Build::Build(Toolchain toolchain, BuildOptions options)
    : toolchain_(std::move(toolchain)),
      options_(std::move(options)),
      folder_(fs::canonical(temporary_.path()) / "build"),
      roots_{folder_ / "beside", folder_} {
  fs::create_directory(folder_);
  link_folder(toolchain_.gtest_headers, "gtest_headers");
  link_folder(toolchain_.gtest_libraries, "gtest_libraries");
}

void Build::add_headers(const fs::path& from, const fs::path& under) {
  for (const fs::path& header : headers_in(from)) {
    const fs::path name = under / header.filename();
    const std::string text = read_file(header);
    write_file(folder_ / name, text);
    headers_hash_ = sha256_hex(headers_hash_ + name.string() + '\0' + text);
  }
}

void Build::compile(const Source& source, const Arguments& own_flags) {
  Arguments flags = own_flags;
  if (options_.is_debug && has_own_device_code(source) && std::ranges::count(flags, "-G") == 0)
    flags.emplace_back("-G");
  if (contains(source.text, {"\0", 1})) {
    throw CompileError({{source.name, 1, "this is not a text file: save it as UTF-8"}});
  }
  const std::string object = fmt::format("{}.o", objects_.size());
  Arguments arguments = {source.name, "-I.", "-isystem", "gtest_headers"};
  if (std::none_of(flags.begin(), flags.end(),
                   [](auto& flag) { return contains(flag, "-std="); })) {
    arguments.emplace_back("-std=c++17");
  }
  const bool is_cuda = source.name.ends_with(".cu");
  const bool is_probed = is_cuda && !names_architecture(flags);
  ArchitectureProbe probe{toolchain_, folder_, source.name, arguments,
                          [this](const Arguments& words) { return try_nvcc(words); }};
  append(probe.arguments, flags);
  probe.arguments.emplace_back("-Ibeside");

  arguments.insert(arguments.begin(), "-c");
  append(arguments, is_cuda ? flags_for_cuda(options_.architecture_flags, flags)
                            : Arguments{"-O1", "-Xcompiler", "-g1"});
  append(arguments, flags);
  const std::string key = fmt::format("{}\n{}\n{}\n{}", toolchain_.identity, headers_hash_,
                                      fmt::join(arguments, "\n"), source.text);
  // Also for a cached object: the simulator's trace reads names from it.
  write_file(folder_ / source.name, source.text);
  const auto make = [&] {
    if (options_.progress) options_.progress("compiling " + source.name);
    append(arguments, {"-Ibeside", "-o", object});
    try {
      run_nvcc(arguments, source.name);
    } catch (const CompileError& failure) {
      std::vector<Diagnostic> errors = failure.errors();
      if (is_probed) probe.explain(errors);
      throw CompileError(std::move(errors));
    }
    return read_file(folder_ / object);
  };

  std::string dependencies = source.name;
  if (source.folder.empty()) {
    write_file(folder_ / object, cached(key, make, options_.stop));
  } else {
    link_folder(source.folder, "beside");
    roots_.push_back(source.folder);
    append(arguments, {"-MMD", "-MF", "dependencies"});
    make();
    if (is_present(folder_ / "dependencies")) dependencies = read_file(folder_ / "dependencies");
  }
  if (is_probed) std::ranges::move(probe.gaps(dependencies), std::back_inserter(gaps_));
  fs::remove(folder_ / "beside");  // Cached sources must not depend on it.
  objects_.push_back(object);
  for (const std::string& flag : flags) has_relocatable_code_ |= flag.ends_with("-rdc=true");
}

void Build::link(const std::string& program, const Arguments& flags) {
  Arguments arguments = objects_;
  append(arguments, {"-o", program, "-cudart", options_.for_simulator ? "shared" : "static"});
  append(arguments, has_relocatable_code_ ? options_.architecture_flags : Arguments{"-nodlink"});
  // A RUNPATH, unlike an RPATH, gives way to the simulator's LD_LIBRARY_PATH.
  append(arguments, {"-Xlinker", "--enable-new-dtags"});
  append(arguments, flags);
  run_nvcc(arguments, "");
}

void Build::link_test(const std::string& program, std::string_view linker_options) {
  write_file(folder_ / "linker_options", linker_options);
  link(program, {"-Lgtest_libraries", "-Xlinker", "-rpath,gtest_libraries", "-Xcompiler",
                 "@linker_options", "-lgtest", "-lpthread"});
}

std::vector<std::string> Build::left_out() const {
  std::vector<std::string> sentences(gaps_.size());
  std::ranges::transform(gaps_, sentences.begin(), &ArchitectureGap::sentence);
  return sentences;
}

ProcessResult Build::try_nvcc(const Arguments& arguments) const {
  Command command{.arguments = {toolchain_.nvcc},
                  .folder = folder_,
                  .environment = {{"TMPDIR", "."}, {"LC_ALL", "C"}, {"PWD", folder_}},
                  .timeout = compile_timeout};
  append(command.arguments, toolchain_.host_compiler_flags);
  append(command.arguments, arguments);
  return run_process(command, options_.stop);
}

void Build::run_nvcc(const Arguments& arguments, const std::string& own_file) const {
  const ProcessResult result = try_nvcc(arguments);
  if (result.succeeded()) return;

  require_free_space(folder_);
  for (const char* cause : {"No space left on device", "Disk quota exceeded"}) {
    if (!contains(result.output, cause)) continue;
    throw EnvironmentError(fmt::format("nvcc cannot write in {}: {}",
                                       temporary_.path().parent_path().string(), cause));
  }
  std::vector<Diagnostic> errors = read_diagnostics(result.output, own_file);
  if (errors.empty()) {
    errors.push_back({.message = fmt::format("nvcc {}: {}", result.describe_ending(),
                                             ellipsize(trim(result.output), 1000))});
  }
  throw CompileError(std::move(errors));
}

void Build::link_folder(const fs::path& target, const std::string& name) const {
  if (!target.empty()) fs::create_directory_symlink(target, folder_ / name);
}

}  // namespace casebook::workshop
