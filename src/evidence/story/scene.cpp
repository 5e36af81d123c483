#include "evidence/story/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "evidence/names.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {

Frame Scene::shown(const Frames& frames) const {
  if (const Frame* own = judge.user_frame(frames)) return *own;
  const auto located = std::find_if(frames.begin(), frames.end(),
                                    [](const Frame& frame) { return frame.line != 0; });
  if (located != frames.end()) return *located;
  return frames.empty() ? Frame{} : frames.front();
}

Frame Scene::shown_in(const Frames& frames, const std::string& file) const {
  FrameJudge partial = judge;
  partial.own_files = {file};
  return Scene{finding, partial}.shown(frames);
}

TraceValue address_card(std::string name, std::uint64_t address) {
  return {std::move(name), ValueType::address, 64, address};
}

TraceValue count_card(std::string name, std::uint64_t count) {
  return {std::move(name), ValueType::unsigned_integer, 64, count};
}

TraceStep crowd_step(const Scene& scene, const facts::Crowd& crowd, std::uint32_t block_size,
                     std::string_view singular, std::string_view plural, std::string_view rest) {
  std::uint64_t count = 0;
  for (const std::uint32_t lanes : crowd.threads) count += std::popcount(lanes);
  std::string text = fmt::format("{} {} {}", phrases::threads(crowd.threads),
                                 count == 1 ? singular : plural, rest);
  text[0] = static_cast<char>(std::toupper(text[0]));
  return {.where = scene.shown(crowd.frames),
          .text = std::move(text),
          .values = {count_card("threads here", count),
                     count_card("threads in the block", block_size)}};
}

Trace allocation_step(const Scene& scene, const facts::MemoryObject& object,
                      std::string_view sequel) {
  if (object.allocated.empty() || !object.name.empty()) return {};
  const auto& known = scene.finding.site->facts;
  const auto makes_it = [&](const facts::Deed& deed) {
    return deed.kind == facts::Deed::Kind::allocation && deed.object &&
           deed.object->base == object.base;
  };
  if (known && known->history && std::ranges::any_of(known->history->deeds, makes_it)) return {};
  return {{.where = scene.shown(object.allocated),
           .text = fmt::format("This line allocates {} at {}{}.", counted(object.size, "byte"),
                               format_address(object.base), sequel),
           .values = {address_card("allocation", object.base),
                      count_card("size in bytes", object.size)}}};
}

}  // namespace casebook::evidence::story
