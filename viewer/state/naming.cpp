#include "viewer/state/naming.hpp"

#include <algorithm>

#include "evidence/walkthrough/code_spans.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/state/trial_form.hpp"

namespace casebook::viewer {
namespace {

/// The line of code that is `count` of them away, or the last one in that direction.
int code_line_from(const evidence::SourceView& file, int line, int count) {
  const int direction = count < 0 ? -1 : 1;
  for (int next = line + direction;
       count != 0 && next >= 1 && next <= static_cast<int>(file.lines.size()); next += direction) {
    if (!has_code(file.lines[next - 1].code)) continue;
    line = next;
    count -= direction;
  }
  return line;
}

void point_at(Navigation& navigation, const evidence::SourceView& kernel, std::size_t file,
              int line) {
  if (claim_in_progress(navigation) == nullptr) {
    navigation.typing = Typing::of({Action::name_cause}, evidence::most_reason_bytes);
  }
  if (navigation.typing) {
    navigation.typing->on_enter.number = line;
    navigation.typing->on_enter.place = {.source = file, .file = kernel.file};
  }
  navigation.shows_claim = false;
  navigation.source = file;
  navigation.source_scroll.to_selection = true;
}

}  // namespace

bool can_name_cause(const Navigation& navigation, const Content& content, std::size_t file) {
  const Exercise* exercise = content.exercise();
  return exercise != nullptr && std::ranges::count(exercise->kernel_sources, file) != 0 &&
         !shows_trial(navigation, content) &&
         (navigation.page <= Page::context || is_locked(navigation.page, content));
}

const Typing* claim_in_progress(const Navigation& navigation) {
  const std::optional<Typing>& typing = navigation.typing;
  return typing && typing->on_enter.action == Action::name_cause ? &*typing : nullptr;
}

int named_line(const Navigation& navigation, const Content& content) {
  if (const Typing* typing = claim_in_progress(navigation)) return typing->on_enter.number;
  return navigation.shows_claim && content.claim ? content.claim->line : 0;
}

std::size_t named_source(const Navigation& navigation, const Content& content) {
  if (const Typing* typing = claim_in_progress(navigation))
    return typing->on_enter.place.source.value_or(0);
  const Exercise* exercise = content.exercise();
  if (exercise == nullptr || exercise->kernel_sources.empty()) return 0;
  const std::size_t first = exercise->kernel_sources.front();
  return content.claim ? content.kernel_source(content.claim->file).value_or(first) : first;
}

bool navigate_naming(Navigation& navigation, const Content& content, const Request& request) {
  using enum Action;
  constexpr int lines_a_page = 10;
  const Exercise* exercise = content.exercise();
  if (!content.document || exercise == nullptr || exercise->kernel_sources.empty()) return false;
  const std::vector<evidence::SourceView>& sources = content.document->walkthrough.sources;
  const int named = named_line(navigation, content);

  const bool turns_file = claim_in_progress(navigation) != nullptr &&
                          request.action == show_source &&
                          can_name_cause(navigation, content, request.number);
  if (request.action == point_at_cause || turns_file) {
    const std::size_t first = exercise->kernel_sources.front();
    if (!can_name_cause(navigation, content, first)) go_to(navigation, Page::first_error);
    std::size_t file = turns_file ? request.number : selected_source(navigation, content).file;
    if (!request.text.empty()) file = content.kernel_source(request.text).value_or(first);
    if (!can_name_cause(navigation, content, file)) file = first;
    navigation.source = file;
    int line = !turns_file && request.number > 0 ? request.number
                                                 : selected_source(navigation, content).line;
    if (line == 0) line = code_line_from(sources.at(file), 0, 1);
    point_at(navigation, sources.at(file), file, line);
    return true;
  }
  if (named == 0) return false;
  const std::size_t file = named_source(navigation, content);
  const evidence::SourceView& kernel = sources.at(file);
  switch (request.action) {
    case previous_item:
    case next_item:
      point_at(navigation, kernel, file,
               code_line_from(kernel, named, request.action == next_item ? 1 : -1));
      return true;
    case backward:
    case forward:
      if (claim_in_progress(navigation) == nullptr) return false;
      point_at(
          navigation, kernel, file,
          code_line_from(kernel, named, request.action == forward ? lines_a_page : -lines_a_page));
      return true;
    case name_cause:
      navigation.typing.reset();
      return false;
    case dismiss:
      navigation.typing.reset();
      navigation.shows_claim = false;
      return true;
    default:
      return false;
  }
}

}  // namespace casebook::viewer
