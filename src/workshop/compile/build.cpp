#include "workshop/compile/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "support/encoding.hpp"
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

/// The prerequisites in the rule for make that nvcc writes, one on each line.
std::vector<std::string> prerequisites_in(std::string_view rule) {
  std::vector<std::string> files;
  rule.remove_prefix(std::min(rule.find(':') + 1, rule.size()));
  for (std::string_view line : split_lines(rule)) {
    if (line.ends_with('\\')) line.remove_suffix(1);
    std::string file(trim(line));
    for (std::size_t at = 0; (at = file.find("\\ ", at)) != file.npos;) file.erase(at, 1);
    if (!file.empty()) files.push_back(std::move(file));
  }
  return files;
}

/// A shipped file may only call CUB, which is slow to build and to run with -G.
bool has_own_device_code(const Source& source) {
  const auto has_some = [](const evidence::SourceFile& file) {
    return contains(file.text, "__global__") || contains(file.text, "__device__");
  };
  return source.name.ends_with(".cu") &&
         (!source.folder.empty() || std::ranges::any_of(source.files(), has_some));
}

}  // namespace

std::string plain_name(std::string name) {
  name.resize(std::min<std::size_t>(name.size(), 100));
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char letter) { return letter != '-' && std::isalnum(letter) == 0; }, '_');
  if (name.starts_with('-')) name[0] = '_';
  if (name == Build::beside || name == "gtest_headers" || name == "gtest_libraries") name += '_';
  return name;
}

Source Source::of_user(const fs::path& file) {
  if (is_present(file) && !fs::is_regular_file(file)) {
    throw InputError(fmt::format("{} is not an ordinary file", file.string()));
  }

  return {plain_name(file.stem()) + ".cu", decode_text(read_file(file, most_source_bytes)),
          fs::weakly_canonical(fs::absolute(file).parent_path())};
}

Source Source::shipped(const fs::path& file) { return {file.filename().string(), read_file(file)}; }

std::vector<evidence::SourceFile> Source::files() const {
  std::vector<evidence::SourceFile> all = headers;
  all.insert(all.begin(), {name, text});
  return all;
}

std::vector<std::string> Source::file_names() const {
  std::vector<std::string> names(1 + headers.size(), name);
  std::ranges::transform(headers, names.begin() + 1, &evidence::SourceFile::name);
  return names;
}

// One level down, `#include "../x.h"` cannot find a stranger's file in /tmp.
Build::Build(Toolchain toolchain, BuildOptions options)
    : toolchain_(std::move(toolchain)),
      options_(std::move(options)),
      folder_(fs::canonical(temporary_.path()) / "build"),
      roots_{folder_ / beside, folder_} {
  fs::create_directory(folder_);
  link_folder(toolchain_.gtest_headers, "gtest_headers");
  link_folder(toolchain_.gtest_libraries, "gtest_libraries");
}

void Build::add_headers(const fs::path& from, const fs::path& under,
                        const std::vector<std::string>& left_out) {
  for (const fs::path& header : headers_in(from)) {
    if (std::ranges::count(left_out, header.filename().string()) != 0) continue;
    const fs::path name = under / header.filename();
    const std::string text = read_file(header);
    write_file(folder_ / name, text);
    headers_hash_ = sha256_hex(headers_hash_ + name.string() + '\0' + text);
  }
}

void Build::add_folder(const fs::path& from, const std::string& name, bool is_root) {
  link_folder(from, name);
  roots_.push_back(folder_ / name);
  if (is_root) roots_.push_back(from);
}

Arguments Build::flags_for(const Source& source, const Arguments& own) const {
  Arguments flags = own;
  if (options_.is_debug && has_own_device_code(source) && std::ranges::count(flags, "-G") == 0)
    flags.emplace_back("-G");
  if (!options_.simulator.empty() && std::ranges::count(flags, "-G") != 0) {
    append(flags, {"-Xcompiler", "-fsanitize=signed-integer-overflow", "-Xcompiler",
                   "-fsanitize=integer-divide-by-zero"});
  }
  const auto is_standard = [](const std::string& flag) { return contains(flag, "-std="); };
  if (source.name.ends_with(".c")) {
    std::erase_if(flags, is_standard);
  } else if (std::ranges::none_of(flags, is_standard)) {
    flags.insert(flags.begin(), "-std=c++17");
  }
  return flags;
}

Arguments Build::target_flags() const {
  const BuildTarget& target = options_.target;
  if (!has_relocatable_code_ || target.machine_code != 0) return target.flags();
  // Only machine code goes through nvlink, which alone finds a symbol that no file defines.
  return {fmt::format("-arch=sm_{}{}", target.architecture, target.variant)};
}

void Build::compile(const Source& source, const Arguments& own_flags) {
  const std::vector<evidence::SourceFile> files = source.files();
  for (const evidence::SourceFile& file : files) {
    if (!contains(file.text, {"\0", 1})) continue;
    throw CompileError({{file.name, 1, "this is not a text file: save it as UTF-8"}});
  }
  const Arguments flags = flags_for(source, own_flags);
  for (const std::string& flag : flags) has_relocatable_code_ |= flag.ends_with("-rdc=true");
  const std::string object = fmt::format("{}.o", objects_.size());
  const bool is_cuda = source.name.ends_with(".cu");
  const bool is_shipped = source.folder.empty();
  Arguments arguments = {source.name, "-I.", "-isystem", "gtest_headers"};
  append(arguments, flags);
  ArchitectureProbe probe{toolchain_, options_.target,
                          folder_,    source.name,
                          arguments,  [this](const Arguments& words) { return try_nvcc(words); }};
  probe.arguments.emplace_back("-Ibeside");
  probe.own_files = source.file_names();

  arguments.emplace_back("-c");
  if (is_cuda) {
    // Plain PTX is quicker both to write and for the simulator to load.
    append(arguments, {"-g", "-no-compress"});
    if (std::ranges::count(flags, "-G") == 0) arguments.emplace_back("-lineinfo");
    append(arguments, target_flags());
  } else {
    append(arguments, is_shipped ? Arguments{"-O1", "-Xcompiler", "-g1"} : Arguments{"-g"});
  }
  std::string key = fmt::format("{}\n{}\n{}\n{}", toolchain_.identity, headers_hash_,
                                fmt::join(arguments, "\n"), source.text);
  for (const evidence::SourceFile& header : source.headers) {
    key += fmt::format("\n{} {}", header.name, sha256_hex(header.text));
  }
  // Also for a cached object: the simulator's trace reads names from them.
  for (const evidence::SourceFile& file : files) write_file(folder_ / file.name, file.text);
  const auto make = [&] {
    if (options_.progress) options_.progress("compiling " + source.name);
    append(arguments, {"-Ibeside", "-o", object});
    try {
      run_nvcc(arguments, source);
    } catch (const CompileError& failure) {
      std::vector<Diagnostic> errors = failure.errors();
      if (is_cuda) probe.explain(errors);
      throw CompileError(std::move(errors));
    }
    return read_file(folder_ / object);
  };

  fs::remove(folder_ / beside);  // Cached sources must not depend on it.
  std::vector<std::string> files_read = source.file_names();
  if (is_shipped) {
    write_file(folder_ / object, cached(options_.shared_cache, key, make, options_.stop));
  } else {
    link_folder(source.folder, beside);
    roots_.push_back(source.folder);
    const fs::path rule = folder_ / (object + ".d");
    append(arguments, {"-MMD", "-MF", rule.filename()});
    make();
    if (is_present(rule)) files_read = prerequisites_in(read_file(rule));
    note_headers(files_read);
  }
  if (is_cuda) std::ranges::move(probe.gaps(files_read), std::back_inserter(gaps_));
  objects_.push_back(object);
  // No other object's key covers them, so they stay away until all is compiled.
  for (const evidence::SourceFile& header : source.headers) {
    fs::remove(folder_ / header.name);
    own_headers_.push_back(header);
  }
}

void Build::note_headers(const std::vector<std::string>& files_read) {
  for (const fs::path name : files_read) {
    if (name.string().starts_with("gtest_headers/")) continue;
    std::error_code error;
    fs::path file = fs::canonical((folder_ / name).parent_path(), error) / name.filename();
    const bool is_copy = file.string().starts_with((folder_ / "").string());
    if (!error && !is_copy && is_present(file)) headers_read_.push_back(std::move(file));
  }
}

void Build::link(const std::string& program, const Arguments& flags) {
  for (const evidence::SourceFile& header : own_headers_)
    write_file(folder_ / header.name, header.text);
  Arguments arguments = objects_;
  append(arguments, {"-o", program, "-cudart", options_.for_simulator ? "shared" : "static"});
  if (!options_.simulator.empty()) {
    // It has UBSan's handlers, so UBSan's own library, which takes over signals, stays out.
    link_folder(options_.simulator, "casebook_simulator");
    append(arguments, {"-Xlinker", "casebook_simulator/libcudart.so." +
                                       toolchain_.version.substr(0, toolchain_.version.find('.'))});
  }
  append(arguments, has_relocatable_code_ ? target_flags() : Arguments{"-nodlink"});
  // A RUNPATH, unlike an RPATH, gives way to the simulator's LD_LIBRARY_PATH.
  append(arguments, {"-Xlinker", "--enable-new-dtags"});
  append(arguments, flags);
  run_nvcc(arguments);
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

void Build::run_nvcc(const Arguments& arguments, const Source& source) const {
  const ProcessResult result = try_nvcc(arguments);
  if (result.succeeded()) return;

  require_free_space(folder_);
  for (const char* cause : {"No space left on device", "Disk quota exceeded"}) {
    if (!contains(result.output, cause)) continue;
    throw EnvironmentError(fmt::format("nvcc cannot write in {}: {}",
                                       temporary_.path().parent_path().string(), cause));
  }
  std::vector<Diagnostic> errors = read_diagnostics(result.output, source.file_names());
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
