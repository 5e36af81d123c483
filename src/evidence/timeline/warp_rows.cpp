#include "evidence/timeline/warp_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

namespace casebook::evidence::timeline {
namespace {

using recording::lanes_in_a_warp;

/// Equal for threads that can share a row.
using Conduct = std::vector<std::int64_t>;

}  // namespace

bool WarpRow::holds(unsigned thread) const {
  return thread / lanes_in_a_warp < 32 && (warps >> thread / lanes_in_a_warp & 1) != 0 &&
         (lanes >> thread % lanes_in_a_warp & 1) != 0;
}

unsigned WarpRow::first_thread() const {
  return static_cast<unsigned>(std::countr_zero(warps)) * lanes_in_a_warp +
         static_cast<unsigned>(std::countr_zero(lanes));
}

unsigned WarpRow::thread_count() const {
  return static_cast<unsigned>(std::popcount(warps) * std::popcount(lanes));
}

std::vector<WarpRow> fold_warps(const recording::Recording& recorded, const WarpStages& all,
                                std::span<const std::size_t> shown) {
  std::vector<std::vector<Part>> parts;
  std::vector<unsigned> marked;
  for (const std::size_t position : shown) {
    const Stage& stage = all.stages()[position];
    parts.push_back(all.parts_at(stage));
    if (stage.kind != Stage::Kind::meeting) marked.push_back(all.thread_of(stage.spot));
  }
  std::vector<unsigned> apart;
  if (const recording::Fault* const race = all.race()) {
    apart = {all.thread_of(race->spot), all.thread_of(*race->other)};
    if (apart[0] / lanes_in_a_warp != apart[1] / lanes_in_a_warp) apart.clear();
  }

  const auto conduct_of = [&](unsigned thread) {
    const bool is_in_marked_warp = std::ranges::any_of(marked, [&](unsigned other) {
      return other / lanes_in_a_warp == thread / lanes_in_a_warp;
    });
    Conduct conduct{is_in_marked_warp ? thread / lanes_in_a_warp + 1 : 0,
                    std::ranges::count(apart, thread) != 0 ? thread + 1 : 0};
    for (const std::vector<Part>& stage : parts) {
      const Part part = stage[thread];
      const bool has_come = part.kind == Part::Kind::arrives || part.kind == Part::Kind::waits;
      const recording::Line line = has_come ? recorded.visits[part.visit].line : recording::Line{};
      conduct.insert(conduct.end(), {static_cast<std::int64_t>(part.kind), line.file, line.number});
    }
    return conduct;
  };

  std::vector<WarpRow> rows;
  std::map<std::pair<Conduct, recording::LaneMask>, std::size_t> known;
  for (unsigned first = 0; first < all.thread_count(); first += lanes_in_a_warp) {
    const unsigned count = std::min(lanes_in_a_warp, all.thread_count() - first);
    std::map<Conduct, recording::LaneMask> alike;
    for (unsigned lane = 0; lane < count; ++lane) alike[conduct_of(first + lane)] |= 1U << lane;
    for (const auto& [conduct, lanes] : alike) {
      const auto [row, is_new] = known.try_emplace({conduct, lanes}, rows.size());
      if (is_new) {
        rows.push_back({.lanes = lanes, .has_whole_warps = lanes == ~recording::LaneMask{0}});
        for (const std::vector<Part>& stage : parts) {
          rows.back().parts.push_back(
              stage[first + static_cast<unsigned>(std::countr_zero(lanes))]);
        }
      }
      rows[row->second].warps |= 1U << first / lanes_in_a_warp;
    }
  }
  std::ranges::sort(rows, {}, [&](const WarpRow& row) {
    const unsigned first = row.first_thread();
    return std::tuple(first / lanes_in_a_warp, std::ranges::count(apart, first) == 0, first);
  });
  return rows;
}

std::string numbered(std::string_view noun, std::uint32_t bits) {
  std::string text = fmt::format("{}{}", noun, std::has_single_bit(bits) ? "" : "s");
  std::string_view separator = " ";
  for (std::uint64_t rest = bits; rest != 0; separator = ", ") {
    const int first = std::countr_zero(rest);
    const int end = first + std::countr_one(rest >> first);
    text += fmt::format("{}{}", separator, first);
    if (end - first > 1) text += fmt::format("-{}", end - 1);
    rest = rest >> end << end;
  }
  return text;
}

}  // namespace casebook::evidence::timeline
