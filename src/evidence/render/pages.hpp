#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {

/// A line of source with its marks, or a fold with the lines that it hides.
struct SourceRow {
  std::span<const SourceLine> lines;
  const FoldView* fold = nullptr;
  std::optional<MarkKind> mark;  ///< the weightiest on the line
  std::string mark_labels;       ///< "2, 3"
};

enum class Tone : std::uint8_t { normal, quiet, warning };

/// A medium for the pages. `write_pages` decides what they hold, and a writer how each part looks.
class PageWriter {
 public:
  virtual ~PageWriter() = default;

  virtual void begin_page(int number, std::string_view aside) = 0;
  virtual void end_page() {}
  virtual void headline(std::string_view text) = 0;
  virtual void heading(std::string_view text) = 0;
  virtual void paragraph(std::string_view text, Tone tone) = 0;
  virtual void bullets(std::span<const std::string> items) = 0;
  virtual void cards(std::span<const Card> cards) = 0;
  virtual void listing(std::span<const std::string> lines) = 0;
  /// For what is a click away; a medium with no clicks may leave it out.
  virtual void collapsed_listing(std::string_view title, std::span<const std::string> lines) = 0;
  virtual void source(const SourceView& view, std::span<const SourceRow> rows) = 0;
  virtual void stack(const Stack& stack) = 0;
  virtual void step(const StepView& step) = 0;
  virtual void address_picture(const AddressPicture& picture) = 0;
  virtual void cell_map(const CellMap& map) = 0;
  virtual void diff(const Diff& diff) = 0;
  virtual void patch(std::span<const DiffLine> lines) = 0;

  /// The lines to show on either side of a mark.
  virtual int context_lines() const { return 3; }
};

/// One page, counted from 1, or all that the walkthrough has.
void write_pages(const Walkthrough& walkthrough, PageWriter& writer,
                 std::optional<int> page = std::nullopt);

int page_count(const Walkthrough& walkthrough);

/// The changed rows and their neighbours, one above the other. An `absent` line parts the hunks.
std::vector<DiffLine> unified(const Diff& diff);

}  // namespace casebook::evidence
