#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "evidence/walkthrough/subject.hpp"
#include "workshop/course/catalogue.hpp"
#include "workshop/learner/workspace.hpp"

namespace casebook::workshop {

/// What a TARGET on the command line names.
struct Target {
  const Case* exercise = nullptr;  ///< points into the catalogue; null for a plain pack or log
  std::filesystem::path path;      ///< of the pack or the log; `-` is standard input
  bool is_transcript = false;      ///< a pack that comes with the lessons
};

/// A case, a transcript, a pack or a log. A pack or a file that exists wins over a case of that
/// name. Reads no evidence, so it is quick. Throws InputError if it is none of these.
Target resolve_target(const std::string& target, const Catalogue& catalogue);

struct SubjectOptions {
  bool review = false;  ///< show spoilers even of an unsolved case
  std::optional<std::filesystem::path> source_root;
  /// The run to show in place of the primary one, by its tool or its place in the pack.
  std::optional<evidence::Tool> tool;
  std::optional<std::size_t> run;
  /// A program that reads the JSON or the log gets the primary run, and any that it asks for.
  bool is_for_pages = true;
};

/// Reads the evidence, and for a case adds its fix, the learner's version and their progress.
evidence::Subject load_subject(const Target& target, const Workspace& workspace,
                               const SubjectOptions& options = {});

/// The same around any pack of the case, such as a check's attempt.
evidence::Subject case_subject(const Case& exercise, evidence::Pack pack,
                               const Workspace& workspace, bool review = false);

}  // namespace casebook::workshop
