#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/shared/context.hpp"

// The commands of a class that shares a folder. Each returns the exit code.
namespace casebook::cli {

struct JoinOptions {
  std::filesystem::path folder;  ///< empty: only say which class this is in
  std::optional<std::string> name;
  bool leave = false;
};

struct HandInOptions {
  std::filesystem::path output;
  bool force = false;
};

struct ClassOptions {
  std::filesystem::path folder;
  std::string case_name;  ///< just that one, and no learner
  bool watch = false;
  bool review = false;
  bool view = false;
};

int run_join(const Context& context, const JoinOptions& options);
int run_hand_in(const Context& context, const HandInOptions& options);
int run_class(const Context& context, const ClassOptions& options);

}  // namespace casebook::cli
