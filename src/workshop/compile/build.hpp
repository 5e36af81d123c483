#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "evidence/pack/pack.hpp"
#include "support/files.hpp"
#include "workshop/compile/architectures.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/compile/diagnostics.hpp"
#include "workshop/compile/target.hpp"
#include "workshop/compile/toolchain.hpp"

namespace casebook::workshop {

/// The code did not compile or link. `what` is the first error.
class CompileError : public std::runtime_error {
 public:
  explicit CompileError(std::vector<Diagnostic> errors)
      : std::runtime_error(describe(errors.at(0))), errors_(std::move(errors)) {}

  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  std::vector<Diagnostic> errors_;
};

/// The name with nothing left in it that nvcc, its shell or a Build would take for something else.
std::string plain_name(std::string name);

/// A file to compile, as it was when it was read.
struct Source {
  std::string name;
  std::string text;
  /// Where its own headers are. A source that has such a folder is never cached.
  std::filesystem::path folder;
  /// Headers that are edited along with it, and that no other source of its Build can include.
  std::vector<evidence::SourceFile> headers;

  /// Itself, and then those headers.
  std::vector<evidence::SourceFile> files() const;
  std::vector<std::string> file_names() const;

  /// A user's file, under a name that ends in .cu and that nvcc can take. Throws InputError.
  static Source of_user(const std::filesystem::path& file);
  /// One of Casebook's files, which includes only the headers that a Build was given.
  static Source shipped(const std::filesystem::path& file);
};

struct BuildOptions {
  BuildTarget target;
  bool for_simulator = true;
  bool is_debug = false;  ///< adds -G, for a file that has device code of its own
  /// The simulator's folder. With it, such a build tells the simulator of the host's overflows.
  std::filesystem::path simulator;
  std::stop_token stop;
  std::function<void(const std::string&)> progress;
  SharedCache shared_cache;
};

/// Compiles and links one program in a private folder. nvcc hands its arguments to a shell, so it
/// sees only plain names in that folder, and never a user's path.
/// Its steps throw CompileError, Cancelled, and EnvironmentError if the disk is full.
class Build {
 public:
  /// The link in `folder()` to a source's own folder.
  static constexpr const char* beside = "beside";

  Build(Toolchain toolchain, BuildOptions options);

  /// Lets sources include the headers of `from` as `under/NAME`, but for those that are left out.
  void add_headers(const std::filesystem::path& from, const std::filesystem::path& under = {},
                   const std::vector<std::string>& left_out = {});
  /// Links a user's folder into `folder()`. If `is_root`, its files are named from there.
  void add_folder(const std::filesystem::path& from, const std::string& name, bool is_root);
  /// `flags` are nvcc's, and name no architecture.
  void compile(const Source& source, const Arguments& flags = {});
  void link(const std::string& program, const Arguments& flags = {});
  /// Links with GoogleTest, and these options of the host compiler's. Run the result in `folder()`.
  void link_test(const std::string& program, std::string_view linker_options);

  const std::filesystem::path& folder() const { return folder_; }
  const BuildTarget& target() const { return options_.target; }
  /// Where the headers are that the user's sources read, bar the system's.
  const std::vector<std::filesystem::path>& headers_read() const { return headers_read_; }
  /// The folders that may lead the names in the program's debug information.
  const std::vector<std::filesystem::path>& roots() const { return roots_; }
  /// Code that is meant for a newer architecture, and so cannot run.
  const std::vector<ArchitectureGap>& gaps() const { return gaps_; }
  /// The sentences of those.
  std::vector<std::string> left_out() const;

 private:
  Arguments flags_for(const Source& source, const Arguments& own) const;
  Arguments target_flags() const;
  void note_headers(const std::vector<std::string>& files_read);
  ProcessResult try_nvcc(const Arguments& arguments) const;
  void run_nvcc(const Arguments& arguments, const Source& source = {}) const;
  void link_folder(const std::filesystem::path& target, const std::string& name) const;

  Toolchain toolchain_;
  BuildOptions options_;
  TemporaryFolder temporary_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> roots_;
  std::string headers_hash_;
  std::vector<evidence::SourceFile> own_headers_;  ///< of its sources
  Arguments objects_;
  std::vector<std::filesystem::path> headers_read_;
  std::vector<ArchitectureGap> gaps_;
  bool has_relocatable_code_ = false;
};

}  // namespace casebook::workshop
