#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/pages/blocks.hpp"

namespace casebook::evidence {

/// A line of source with its marks, or a fold with the lines that it hides.
struct SourceRow {
  std::span<const SourceLine> lines;
  const FoldView* fold = nullptr;
  std::optional<MarkKind> mark;  ///< the weightiest on the line
  std::string mark_labels;       ///< "2, 3"
};

/// A medium that runs from top to bottom, with nothing to select or press. `write_page` breaks each
/// block into these shapes, and a writer gives them their look.
class PageWriter {
 public:
  virtual ~PageWriter() = default;

  virtual void title(int number, std::string_view name, std::string_view aside) = 0;
  virtual void headline(std::string_view text) = 0;
  virtual void heading(std::string_view text) = 0;
  virtual void paragraph(std::string_view text, Tone tone) = 0;
  /// What markdown::read_notes makes of someone's own words.
  virtual void prose(std::span<const markdown::Block> parts) = 0;
  virtual void warning(std::string_view text) = 0;
  virtual void bullets(std::span<const std::string> items) = 0;
  virtual void cards(std::span<const Card> cards) = 0;
  virtual void listing(std::span<const std::string> lines) = 0;
  /// A medium that cannot collapse it may leave it out.
  virtual void raw_log(const block::RawLog& log) = 0;
  virtual void source(const block::Source& marked, const SourceView& view,
                      std::span<const SourceRow> rows) = 0;
  virtual void stack(const Stack& stack) = 0;
  virtual void step(const StepView& step) = 0;
  virtual void address_picture(const AddressPicture& picture) = 0;
  virtual void timeline(const TimelinePicture& picture) = 0;
  virtual void cell_map(const CellMap& map) = 0;
  virtual void diff(const Diff& diff) = 0;
  virtual void patch(std::span<const DiffLine> lines) = 0;

  virtual void step_beside(const StepView& told, const block::Source& marked,
                           const SourceView& view, std::span<const SourceRow> rows) {
    step(told);
    source(marked, view, rows);
  }
  virtual void missing_source(std::string_view reason) { paragraph(reason, Tone::quiet); }
  virtual void ruling(std::string_view reason, Tone tone) { paragraph(reason, tone); }
  virtual void problem(const Problem& problem);
  /// Whether an excerpt also has the signature above a mark, and what defines the names on its
  /// line.
  virtual bool shows_definitions() const { return true; }
  /// The lines to show on either side of a mark.
  virtual int context_lines() const { return 3; }
  /// Whether a long diff is cut short, as in a file that is sent to someone.
  virtual bool cuts_long_diffs() const { return false; }
};

/// The paragraphs, lists and code of a step or of a note on a line.
std::vector<markdown::Block> short_prose(std::string_view text);

/// `sources` are those that the page's marks point into.
void write_page(const ComposedPage& page, std::span<const SourceView> sources, PageWriter& writer);

}  // namespace casebook::evidence
