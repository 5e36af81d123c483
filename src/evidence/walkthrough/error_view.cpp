#include "evidence/walkthrough/error_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "evidence/diagnosis.hpp"
#include "evidence/file_name.hpp"
#include "evidence/frame_judge.hpp"
#include "evidence/function_name.hpp"
#include "evidence/graph_replay.hpp"
#include "evidence/logs/parameters.hpp"
#include "evidence/names.hpp"
#include "evidence/python_frames.hpp"
#include "evidence/walkthrough/missing_lines.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::size_t most_frames = 64;
constexpr std::size_t most_related = 16;

std::string fault_label(const Finding& finding) {
  if (finding.kind == Kind::leak) return "allocated";
  if (finding.kind == Kind::api_error) return "failed call";
  if (finding.kind == Kind::race && finding.access) return std::string(name_of(*finding.access));
  return "fault";
}

/// `assert` calls the runtime's handler, which is no code that the user chose to call.
bool is_in_assert(const Site& site, const Frame& frame) {
  const Frames& frames = site.device_frames;
  const auto caller = std::ranges::find_if(
      frames, [](const Frame& inner) { return !inner.function.starts_with("__assert"); });
  return caller != frames.end() && &*caller == &frame;
}

void add_address_cards(const Finding& finding, std::vector<Card>& cards) {
  if (finding.address) {
    const bool faults = finding.kind != Kind::leak && finding.kind != Kind::race &&
                        finding.kind != Kind::uninitialized;
    cards.push_back({faults ? "fault address" : "address", format_address(*finding.address),
                     finding.space ? fmt::format("{} memory", name_of(*finding.space)) : ""});
  }
  if (!finding.nearest) return;
  const NearestAllocation& nearest = *finding.nearest;
  std::string detail = nearest.size > 0 ? "an allocation of " + byte_size(nearest.size) : "";
  if (nearest.distance.value_or(0) >= 1 << 20 && !detail.empty()) {
    detail = fmt::format("{} {} {}", byte_size(nearest.distance.value_or(0)),
                         name_of(nearest.relation), detail);
  }
  cards.push_back({"relative to allocation", distance_text(finding), detail});
}

}  // namespace

ErrorViews::ErrorViews(const Subject& subject, const SourcePane& pane, const Run& run)
    : subject_(subject),
      pane_(pane),
      run_(run),
      judge_(frame_judge(subject.pack)),
      printed_launch_(printed_launch(read_parameters(run.program_output))) {}

std::optional<LaunchShape> ErrorViews::launch(const Finding* finding) const {
  return finding != nullptr && finding->site->launch ? finding->site->launch : printed_launch_;
}

FrameView ErrorViews::frame_view(const Frame& frame, FrameRole role) const {
  FrameView view{.function = printable_line(short_name(frame.function)),
                 .full_function = printable_line(ellipsize(frame.function, 4000)),
                 .module = printable_line(ellipsize(base_name(frame.module), 200)),
                 .place = pane_.place(frame),
                 .library = role != FrameRole::user};
  if (view.function.empty()) view.function = "(no name)";
  if (role == FrameRole::generated) {
    view.function = "(nvcc's launch stub)";
    if (!frame.file.ends_with(".cu") && !frame.file.ends_with(".cuh")) view.place = {};
  }
  return view;
}

Place ErrorViews::place_of(const Frames& frames) const {
  const Frame* const frame = judge_.telling_frame(frames);
  return frame != nullptr ? pane_.place(*frame) : Place{};
}

std::string ErrorViews::headline(const Finding& finding, const Place& place) const {
  const Site& site = *finding.site;
  std::string text = finding_title(finding);
  if (const Frame* const kernel = kernel_without_lines(site)) {
    return printable_line(fmt::format("{} in {}{}. Build with -lineinfo to get its line", text,
                                      short_name(kernel->function),
                                      place.text.empty() ? "" : ", launched at " + place.text));
  }
  const Frame* frame = judge_.user_frame(finding);
  if (frame == nullptr) {
    frame = site.device_frames.empty() ? judge_.telling_host_frame(site)
                                       : judge_.telling_frame(site.device_frames);
  }
  const Frame* const fault = fault_frame(finding);
  if (site.api_error && !site.api_error->call.empty()) {
    text += " from " + ellipsize(site.api_error->call, 60);
  } else if (frame != nullptr && !frame->function.empty()) {
    const bool is_script = is_python_file(frame->file) && is_python_backtrace(site.host_frames);
    const bool in_library = fault != nullptr && fault != frame &&
                            (is_script || judge_.role(*fault) != FrameRole::user) &&
                            !is_in_assert(site, *frame) &&
                            related_place_of(finding, frame) == nullptr;
    text += (in_library ? " in code called from " : " in ") + short_name(frame->function);
  }
  if (!place.text.empty()) text += ", at " + place.text;
  return printable_line(text);
}

std::vector<Card> ErrorViews::race_cards(const Finding& finding) const {
  const auto card = [&](std::string label, const std::optional<Access>& access,
                        const std::optional<Index3>& thread, const Frames& frames) {
    const Place place = place_of(frames);
    std::string value(access ? name_of(*access) : "access");
    if (!place.text.empty()) value += fmt::format(" on line {}", place.shown_line);
    return Card{std::move(label), value, thread ? "thread " + format_index(*thread) : place.file};
  };
  const Site& site = *finding.site;
  std::vector<Card> cards = {
      card("one access", finding.access, finding.thread, site.device_frames)};
  const auto other = std::find_if(site.related.begin(), site.related.end(), [](const auto& place) {
    return place.role == RelatedPlace::Role::other_access;
  });
  if (other != site.related.end()) {
    cards.push_back(card("the other", other->access, other->thread, other->frames));
  }
  if (finding.block) cards.push_back({"block", format_index(*finding.block)});
  if (finding.address) {
    add_address_cards(finding, cards);
  } else if (finding.space) {
    cards.push_back({"memory", std::string(name_of(*finding.space))});
  }
  return cards;
}

std::vector<Card> ErrorViews::cards(const Finding& finding, std::size_t count) const {
  if (finding.kind == Kind::race) return race_cards(finding);
  std::vector<Card> cards;
  if (const auto& error = finding.site->api_error) {
    cards.push_back({"error", printable_line(ellipsize(error->name, 100)),
                     fmt::format("code {}", error->code)});
    if (!error->call.empty())
      cards.push_back({"call", printable_line(ellipsize(error->call, 100))});
  }
  if (finding.kind == Kind::leak && finding.size) {
    cards.push_back({"leaked", counted(*finding.size, "byte"),
                     *finding.size >= 1024 ? byte_size(*finding.size) : ""});
    cards.push_back({"leaks from this place", std::to_string(count)});
  }
  if (finding.block) cards.push_back({"block", format_index(*finding.block)});
  if (finding.thread) cards.push_back({"thread", format_index(*finding.thread)});
  add_address_cards(finding, cards);
  if (finding.thread && !finding.address)
    cards.push_back({"printed errors", std::to_string(count)});
  return cards;
}

std::vector<Mark> ErrorViews::marks(const Finding& finding, const Place& place) const {
  std::vector<Mark> marks;
  const auto add = [&](const Place& where, MarkKind kind, std::string label) {
    const auto same = [&](const Mark& mark) { return mark.place == where; };
    if (where.source && marks.size() < most_related &&
        std::none_of(marks.begin(), marks.end(), same)) {
      marks.push_back({where, kind, std::move(label)});
    }
  };
  const RelatedPlace* const other = related_place_of(finding, judge_.user_frame(finding));
  const bool is_other_access = other != nullptr && other->role == RelatedPlace::Role::other_access;
  const Site& site = *finding.site;
  add(place, MarkKind::fault,
      is_other_access                         ? related_label(*other)
      : kernel_without_lines(site) != nullptr ? "launch"
                                              : fault_label(finding));
  for (const RelatedPlace& related : site.related) {
    add(place_of(related.frames), MarkKind::related, related_label(related));
  }
  for (const Frame& frame : site.device_frames) {
    add(pane_.place(frame), MarkKind::related, &frame == fault_frame(finding) ? "fault" : "caller");
  }
  return marks;
}

std::vector<Stack> ErrorViews::stacks(const Finding& finding) const {
  const Frame* const user = judge_.user_frame(finding);
  std::vector<Stack> stacks;
  const auto add = [&](std::string title, const Frames& frames,
                       const std::vector<FrameRole>& roles) {
    if (frames.empty() || stacks.size() >= most_related) return;
    title.front() = static_cast<char>(std::toupper(title.front()));
    Stack& stack = stacks.emplace_back(Stack{.title = std::move(title)});
    // One row stands for all that a launch goes through inside nvcc's code.
    const auto outside = std::find(roles.rbegin(), roles.rend(), FrameRole::generated).base();
    const std::size_t first = outside == roles.begin() ? 0 : outside - roles.begin() - 1;
    for (const Frame& frame : std::span(frames).subspan(first)) {
      if (stack.frames.size() >= most_frames && &frame != user) continue;
      stack.frames.push_back(frame_view(frame, roles[&frame - frames.data()]));
      stack.frames.back().is_user_frame = &frame == user;
    }
  };
  const Site& site = *finding.site;
  add("Device frames", site.device_frames, judge_.roles(site.device_frames));
  const RelatedPlace* previous = nullptr;
  for (const RelatedPlace& related : site.related) {
    // Racecheck lists each instruction of a line.
    if (previous == nullptr || *previous != related)
      add(related_label(related) + " at", related.frames, judge_.roles(related.frames));
    previous = &related;
  }
  const RelatedPlace* const capture = first_related(site, RelatedPlace::Role::capture);
  if (capture == nullptr || capture->frames != site.host_frames) {
    add("Host frames", site.host_frames, judge_.host_roles(site));
  }
  return stacks;
}

ErrorView ErrorViews::view(const Group& group) const {
  std::vector<const Finding*> members;
  members.reserve(group.members.size());
  for (const std::size_t index : group.members) members.push_back(&run_.findings[index]);
  const Finding& first = *members.front();
  const Frame* frame = judge_.user_frame(first);
  if (frame == nullptr) frame = fault_frame(first);
  const Place place = frame != nullptr ? pane_.place(*frame) : Place{};

  ErrorView view{
      .kind = first.kind,
      .title = finding_title(first),
      .count = members.size(),
      .follow_on = group.follow_on,
      .place = place,
      .headline = headline(first, place),
      .lines = finding_lines(first, judge_, [&](const Frame& f) { return pane_.place(f).text; }),
      .cards = cards(first, members.size()),
      .marks = marks(first, place),
      .stacks = stacks(first),
      .address_picture = address_picture(first),
      .grid_picture = grid_picture(members, launch(&first))};
  for (const Suggestion& suggestion : diagnose(members, launch(&first))) {
    if (subject_.spoilers) {
      view.suggestions.push_back(suggestion.observation + " " + suggestion.inference);
    } else if (!suggestion.names_cause) {
      view.suggestions.push_back(suggestion.observation);
    }
  }
  return view;
}

}  // namespace casebook::evidence
