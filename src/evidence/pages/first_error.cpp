#include <algorithm>

#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

void add_error_lists(Composer& out) {
  const std::vector<ErrorView>& errors = out.walkthrough.first_error.errors;
  std::vector<block::ErrorList::Row> own;
  std::vector<block::ErrorList::Row> follow_on;
  for (std::size_t item = 0; item < errors.size(); ++item) {
    const ErrorView& error = errors[item];
    (error.follow_on ? follow_on : own)
        .push_back({item, item == out.page.item.index, error.count, error.title, error.place.text});
  }
  out.section<block::ErrorList>("All errors", std::move(own), Tone::bad);
  out.section<block::ErrorList>("Follow-on errors (results of the first)", std::move(follow_on),
                                Tone::quiet);
}

}  // namespace

void add_record(Composer& out, const ErrorView& error, std::string summary) {
  out.add(block::Record{error.lines, std::move(summary)});
  if (!error.cards.empty()) out.add(block::Cards{error.cards});
}

void add_error_source(Composer& out, const ErrorView& error) {
  // An error leads to the user's own line, which need not be its first mark.
  const auto own = std::find_if(error.marks.begin(), error.marks.end(),
                                [&](const Mark& mark) { return mark.place == error.place; });
  out.source({error.marks, own != error.marks.end() ? std::size_t(own - error.marks.begin()) : 0});
}

void add_suggestions(Composer& out, const ErrorView& error) {
  out.section<block::Bullets>("What the numbers suggest (not proof)", error.suggestions,
                              Tone::caution);
}

std::vector<Block> error_pictures(const ErrorView& error) {
  std::vector<Block> pictures;
  if (error.address_picture) pictures.emplace_back(*error.address_picture);
  if (!error.grid_picture) return pictures;
  std::vector<CellMap> maps{error.grid_picture->blocks, error.grid_picture->threads};
  std::erase_if(maps, [](const CellMap& map) { return map.counts.size() <= 1; });
  if (!maps.empty()) pictures.emplace_back(block::CellMaps{std::move(maps)});
  return pictures;
}

void add_error_report(Composer& out) {
  const ErrorPage& found = out.walkthrough.first_error;
  const ErrorView& error = found.errors[out.page.item.index];
  add_record(out, error, found.summary);
  add_error_source(out, error);
  for (Block& picture : error_pictures(error)) out.add(std::move(picture));
  const bool brief = out.reader.presenting && out.page.page == Page::first_error;
  // An audience is to read the numbers itself. In a booklet, the Root Cause page has them.
  if (!brief && (out.reader.turns_pages || !out.walkthrough.cause)) add_suggestions(out, error);
  if (!brief || found.errors.size() > 1) add_error_lists(out);
  if (brief) return;
  for (const Stack& stack : error.stacks) out.add(stack);
}

void add_raw_log(Composer& out) {
  const std::vector<std::string>& lines = out.walkthrough.first_error.raw_log;
  if (!lines.empty() && !out.reader.presenting) out.add(block::RawLog{"Raw log", lines});
}

void compose_first_error(Composer& out) {
  if (out.walkthrough.choices.asks_for_a_tool) return compose_tool_question(out);
  const ErrorPage& found = out.walkthrough.first_error;
  const std::size_t selected = out.select(found.errors.size());
  if (found.errors.empty()) {
    // A clean log can lie beside a wrong result, so it is not painted as a success.
    out.title(Tone::caution, found.headline);
    add_run_picker(out);
    out.add(block::Record{.summary = found.summary});
  } else {
    const ErrorView& error = found.errors[selected];
    if (selected == 0) {
      out.title(Tone::bad, found.headline, error.place);
    } else {
      out.title(Tone::bad, error.headline, error.place,
                error.follow_on ? "Follow-on Error" : "Later Error");
    }
    add_run_picker(out);
    add_error_report(out);
    if (out.reader.presenting) return;
  }
  out.section<block::Notices>("About this run", found.notices);
  out.section<block::Listing>("Program output", found.program_output);
  add_raw_log(out);
}

}  // namespace casebook::evidence
