#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "evidence/walkthrough/source_view.hpp"
#include "evidence/walkthrough/subject.hpp"

namespace casebook::evidence {

/// A fold for each run of at least `shortest` hidden lines.
std::vector<FoldView> fold_rows(const SourceView& view, const std::vector<bool>& hidden,
                                int shortest);

/// Takes out of `hidden` the signature above each of those lines, and what defines its names.
void show_what_is_needed(const SourceView& view, std::span<const int> lines,
                         std::vector<bool>& hidden);

/// Lays out a pack's sources with its notes, and finds the lines that frames name in them.
class SourcePane {
 public:
  /// The file of `main_frame`, which may be null, comes first.
  SourcePane(const Subject& subject, const Frame* main_frame);

  Place place(const Frame& frame) const;
  /// Of a line that someone names, as they would name it.
  Place noted_place(const std::string& file, int line) const;

  /// Folds what is far from the marks and the notes, or what the notes say.
  std::vector<SourceView> views(std::span<const Mark> marks) const;

  /// A sentence for each note that is about no line of the pack.
  std::vector<std::string> stray_notes() const;

 private:
  bool is_about(std::string_view noted_file, const SourceFile& source) const;
  const Notes::LineMap* line_map(std::string_view file, int line) const;
  SourceView view(std::size_t index) const;

  const Subject& subject_;
  std::vector<const SourceFile*> files_;
  std::vector<std::vector<CodeLine>> code_;
};

}  // namespace casebook::evidence
