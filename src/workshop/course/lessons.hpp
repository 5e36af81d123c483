#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/markdown.hpp"
#include "workshop/course/catalogue.hpp"

namespace casebook::workshop {

/// The lesson that belongs to no module.
inline constexpr const char* cheat_sheet_name = "cheat-sheet";

/// All of its text is printable.
struct Lesson {
  std::string name;   ///< its module's, or the cheat sheet's
  std::string title;  ///< likewise
  std::string text;   ///< in Markdown, without what is only for the slides

  /// Without an opening heading that only repeats the title.
  std::vector<markdown::Block> blocks() const;
};

/// None if there is no such module, or it has no lesson. Throws InputError.
std::optional<Lesson> read_lesson(const Catalogue& catalogue, const std::string& name);

/// Along the path, with the cheat sheet last. Throws InputError.
std::vector<Lesson> read_lessons(const Catalogue& catalogue);

/// A pack of a session with the real tools.
struct Transcript {
  std::string name;
  std::string title;  ///< printable; empty if its notes give none
  std::filesystem::path folder;
};

/// By name.
std::vector<Transcript> transcripts_of(const Catalogue& catalogue);

}  // namespace casebook::workshop
