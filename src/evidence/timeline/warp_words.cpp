#include "evidence/timeline/warp_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "evidence/names.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::timeline {
namespace {

constexpr int longest_row_name = 18;
constexpr std::size_t longest_object_name = 11;
constexpr std::size_t most_places_of_a_meeting = 4;

std::string whole_name(const WarpRow& row) {
  const std::string warps = numbered("warp", row.warps);
  return row.has_whole_warps ? warps : fmt::format("{} of {}", numbered("lane", row.lanes), warps);
}

std::string_view meeting_name(recording::Meeting::Kind kind) {
  using enum recording::Meeting::Kind;
  return kind == block_barrier ? "barrier" : kind == warp_barrier ? "syncwarp" : "warp op";
}

}  // namespace

std::string WarpWords::title() const {
  return fmt::format("Warps of block {} against barriers", format_index(telling_.recorded.block));
}

std::string WarpWords::name_of(const WarpRow& row) {
  std::string name;
  for (const std::string& warps :
       {numbered("warp", row.warps), counted(std::popcount(row.warps), "warp")}) {
    for (const std::string& lanes :
         {numbered("lane", row.lanes), counted(std::popcount(row.lanes), "lane")}) {
      name = row.has_whole_warps ? warps : fmt::format("{}, {}", warps, lanes);
      if (width_of(name) <= longest_row_name) return name;
    }
  }
  return name;
}

std::array<std::string, 2> WarpWords::heading_of(const Stage& stage) const {
  if (stage.kind == Stage::Kind::meeting) {
    const recording::Meeting& meeting = *stage.meetings.front();
    return {std::string(meeting_name(meeting.kind)),
            is_split(stage) ? "" : line_name(meeting.arrivals.front())};
  }
  std::string subject = stage.kind == Stage::Kind::here ? "you are" : "";
  const recording::MemoryAccess* const access = access_at(stage.spot);
  if (stage.kind == Stage::Kind::access && access != nullptr && access->object != recording::none) {
    const facts::MemoryObject& memory = telling_.recorded.objects[access->object].memory;
    subject = !memory.name.empty() ? ellipsize(printable_line(memory.name), longest_object_name)
              : memory.is_shared() ? "shared"
                                   : "global";
  }
  return {subject, line_name(stage.spot.visit)};
}

std::optional<Box> WarpWords::box_of(const Stage& stage, const WarpRow& row, Part part) const {
  if (stage.kind != Stage::Kind::meeting && row.holds(all_.thread_of(stage.spot))) {
    return marked_box(stage);
  }
  if (part.kind == Part::Kind::none) return std::nullopt;
  Box box{.ink = stage.has_fault && telling_.options.with_answer ? Ink::fault : Ink::plain};
  std::string deed;
  std::string where;
  if (part.visit != recording::none) {
    box.target.spot = {part.visit, static_cast<std::uint8_t>(std::countr_zero(row.lanes))};
    where = telling_.at(telling_.recorded.visits[part.visit].line);
  }
  switch (part.kind) {
    case Part::Kind::arrives:
      if (is_split(stage)) box.lines = {line_name(part.visit)};
      deed = "waited";
      break;
    case Part::Kind::waits:
      box.lines = {is_split(stage) ? line_name(part.visit) : "waits"};
      deed = "still waiting";
      break;
    case Part::Kind::never_came:
      box.lines = {"never came"};
      deed = "never came, and last ran";
      break;
    case Part::Kind::exited:
      box.lines = {"exited"};
      deed = "had exited";
      break;
    case Part::Kind::faulted:
    case Part::Kind::none:
      box = {.lines = {"fault"}, .ink = Ink::fault, .target = box.target};
      deed = "stopped by a fault";
      break;
  }
  box.detail = fmt::format("{}: {}{}", whole_name(row), deed, where);
  return box;
}

std::string WarpWords::race_label() const {
  return do_racers_meet() ? "not ordered" : "no barrier between";
}

std::vector<std::string> WarpWords::findings() const {
  std::vector<std::string> sentences;
  const bool with_answer = telling_.options.with_answer;
  for (const Stage& stage : all_.stages()) {
    if (stage.kind == Stage::Kind::access) {
      sentences.push_back(access_sentence(stage.spot) + '.');
    } else if (stage.kind == Stage::Kind::fault) {
      sentences.push_back(fault_sentence(stage));
    } else if (stage.has_fault && with_answer) {
      sentences.push_back(meeting_sentence(stage));
    }
  }
  if (all_.race() != nullptr && with_answer && !do_racers_meet()) {
    const auto is_plain = [&](recording::Spot spot) {
      const recording::MemoryAccess* const access = access_at(spot);
      return access != nullptr && access->access != Access::atomic;
    };
    sentences.push_back(fmt::format("{} meet at no barrier between them, so either can come first.",
                                    is_plain(all_.race()->spot) && is_plain(*all_.race()->other)
                                        ? "Neither access is atomic, and the threads"
                                        : "The threads of the two accesses"));
  }
  return sentences;
}

std::string WarpWords::line_name(recording::Id visit) const {
  const int line = telling_.place(telling_.recorded.visits[visit].line).shown_line;
  return line > 0 ? fmt::format("line {}", line) : "no line";
}

std::string WarpWords::thread_name(recording::Spot spot) const {
  const recording::Recording& recorded = telling_.recorded;
  const Index3& size = recorded.launches[recorded.launch].shape.block;
  const unsigned thread = all_.thread_of(spot);
  return fmt::format(
      "Thread {}, lane {} of warp {},",
      format_index({thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]}),
      spot.lane, recorded.visits[spot.visit].warp);
}

std::string WarpWords::access_sentence(recording::Spot spot) const {
  const recording::Recording& recorded = telling_.recorded;
  const std::string where = telling_.at(recorded.visits[spot.visit].line);
  const recording::MemoryAccess* const access = access_at(spot);
  if (access == nullptr || access->object == recording::none ||
      (access->lanes >> spot.lane & 1) == 0) {
    return fmt::format("{} makes an access{}", thread_name(spot), where);
  }
  const facts::MemoryObject& memory = recorded.objects[access->object].memory;
  const auto lanes_below =
      static_cast<unsigned>(std::popcount(access->lanes & ((1U << spot.lane) - 1)));
  const auto offset = static_cast<std::uint64_t>(recorded.offsets[access->offsets + lanes_below]);
  return fmt::format("{} {} {}{}", thread_name(spot), story::phrases::verb(access->access),
                     printable_line(story::phrases::byte_of(memory, memory.base + offset)), where);
}

const recording::MemoryAccess* WarpWords::access_at(recording::Spot spot) const {
  return spot.access != recording::none ? &telling_.recorded.accesses[spot.access] : nullptr;
}

Box WarpWords::marked_box(const Stage& stage) const {
  Box box{.ink = Ink::fault, .target = {.spot = stage.spot}};
  const std::string thread = thread_name(stage.spot);
  const std::string where = telling_.at(telling_.recorded.visits[stage.spot.visit].line);
  if (stage.kind == Stage::Kind::here) {
    box.lines = {"here"};
    box.ink = Ink::here;
    box.detail = fmt::format("{} is{}", thread, where.empty() ? " here" : where);
  } else if (stage.kind == Stage::Kind::fault) {
    box.lines = {"fault"};
    box.detail = fmt::format("{} has a fault{}", thread, where);
  } else {
    const recording::MemoryAccess* const access = access_at(stage.spot);
    box.lines = {std::string(access != nullptr ? story::phrases::noun(access->access) : "access")};
    box.detail = access_sentence(stage.spot);
  }
  return box;
}

bool WarpWords::is_split(const Stage& stage) const {
  const std::vector<recording::Visit>& visits = telling_.recorded.visits;
  const recording::Line first = visits[stage.meetings.front()->arrivals.front()].line;
  return std::ranges::any_of(stage.meetings, [&](const recording::Meeting* meeting) {
    return std::ranges::any_of(
        meeting->arrivals, [&](recording::Id arrival) { return visits[arrival].line != first; });
  });
}

bool WarpWords::do_racers_meet() const {
  const unsigned thread = all_.thread_of(all_.race()->spot);
  const unsigned other = all_.thread_of(*all_.race()->other);
  bool is_between = false;
  for (const Stage& stage : all_.stages()) {
    if (stage.kind == Stage::Kind::access) is_between = !is_between;
    if (is_between && all_.do_both_arrive(stage, thread, other)) return true;
  }
  return false;
}

std::string WarpWords::fault_sentence(const Stage& stage) const {
  std::string sentence = marked_box(stage).detail;
  if (telling_.options.with_answer)
    sentence += ": " + printable_line(ellipsize(all_.fault()->title, 200));
  const std::vector<Part> parts = all_.parts_at(stage);
  recording::LaneMask stopped = 0;
  for (unsigned thread = 0; thread < parts.size(); ++thread) {
    if (parts[thread].kind == Part::Kind::faulted)
      stopped |= 1U << thread % recording::lanes_in_a_warp;
  }
  if (std::popcount(stopped) > 1)
    sentence += fmt::format(". It stops {}", numbered("lane", stopped));
  return sentence + '.';
}

/// Who is where, at a meeting that goes wrong.
std::string WarpWords::meeting_sentence(const Stage& stage) const {
  const std::vector<Part> parts = all_.parts_at(stage);
  std::map<std::pair<Part::Kind, std::string>, facts::ThreadSet> crowds;
  for (unsigned thread = 0; thread < parts.size(); ++thread) {
    const Part part = parts[thread];
    if (part.kind == Part::Kind::none) continue;
    const std::string deed =
        part.kind == Part::Kind::never_came ? " never came"
        : part.kind == Part::Kind::exited   ? " had exited"
        : part.kind == Part::Kind::faulted
            ? " had a fault"
            : " waited" + telling_.at(telling_.recorded.visits[part.visit].line);
    facts::ThreadSet& crowd = crowds[{part.kind, deed}];
    crowd.resize(thread / recording::lanes_in_a_warp + 1);
    crowd.back() |= 1U << thread % recording::lanes_in_a_warp;
  }
  std::string sentence = printable_line(ellipsize(all_.fault()->title, 200));
  if (crowds.size() > most_places_of_a_meeting) return sentence + '.';
  std::string_view separator = ": ";
  for (const auto& [place, threads] : crowds) {
    sentence += fmt::format("{}{}{}", std::exchange(separator, "; "),
                            story::phrases::threads(threads), place.second);
  }
  return sentence + '.';
}

}  // namespace casebook::evidence::timeline
