#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "evidence/pack/pack.hpp"
#include "workshop/compile/build.hpp"
#include "workshop/compile/nvcc_flags.hpp"

namespace casebook::workshop {

/// A recipe's sources, in its order. Each is named by its path from the folder that holds them all,
/// which is how logs and errors call it. Throws InputError.
std::vector<Source> sources_of(const Recipe& recipe);

/// A user's program, ready to run for as long as this lives.
struct BuiltProgram {
  std::unique_ptr<Build> build;
  std::filesystem::path executable;
  /// The sources, and then each header of the user's that they read.
  std::vector<evidence::SourceFile> files;
  /// Builds the same program from those files, wherever they are put.
  Recipe portable_recipe;
  std::filesystem::path source_folder;  ///< that holds all the sources

  /// Gives the pack those files and that recipe.
  void put_sources_in(evidence::Pack& pack) const;
};

/// Throws as a Build does, and InputError.
BuiltProgram build_program(const Recipe& recipe, const Toolchain& toolchain, BuildOptions options);

}  // namespace casebook::workshop
