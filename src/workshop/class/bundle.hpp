#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/learner/workspace.hpp"

// What leaves a workspace, for a class's folder or in a zip. It is laid out as the workspace is.
namespace casebook::workshop {

inline constexpr const char* summary_file_name = "learner.json";
inline constexpr std::size_t most_shared_file_bytes = 1 << 20;

/// Bytes by their file's name.
using Files = std::map<std::string, std::string>;

struct Bundle {
  Files records;                       ///< the summary and the journal
  std::map<std::string, Files> cases;  ///< broken.cu and the headers beside it, by their folder
  std::vector<std::string> left_out;   ///< why, for each of those that cannot go along
};

/// Whether a file of a case's folder goes along, by its name.
bool is_learners_source(const std::filesystem::path& file);

/// The case in hand by its name, which need not be one of the catalogue's.
std::string case_in_hand(const Workspace& workspace, const Catalogue& catalogue);

/// Throws InputError if the progress cannot be read.
Bundle bundle_of(const Workspace& workspace, const Catalogue& catalogue);

/// The part of a learner's progress that a class sees. Its text is printable.
struct Summary {
  struct OfCase {
    bool is_started = false;
    bool is_solved = false;
    int hints = 0;
  };

  std::string current;
  std::map<std::string, OfCase> cases;
};

/// Throws InputError.
Summary parse_summary(std::string_view text);

}  // namespace casebook::workshop
