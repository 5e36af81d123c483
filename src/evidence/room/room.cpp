#include "evidence/room/room.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>

#include "support/text.hpp"

namespace casebook::evidence {
namespace {

struct StandingWords {
  std::string_view name;
  std::string_view label;
};

constexpr std::array<StandingWords, 8> standing_words{{{"stuck", "stuck"},
                                                       {"not_judged", "not judged"},
                                                       {"not_compiling", "not compiling"},
                                                       {"not_edited", "not edited"},
                                                       {"working", "working"},
                                                       {"not_started", "not started"},
                                                       {"away", "away"},
                                                       {"solved", "solved"}}};

}  // namespace

std::string_view name_of(Standing standing) {
  return standing_words.at(static_cast<std::size_t>(standing)).name;
}

std::string_view label_of(Standing standing) {
  return standing_words.at(static_cast<std::size_t>(standing)).label;
}

std::string last_reason(const RoomLearner& learner) {
  std::vector<std::string> parts;
  if (learner.has_read_solution) parts.emplace_back("Read the solution first.");
  if (learner.standing == Standing::solved) return fmt::to_string(fmt::join(parts, " "));
  if (learner.is_untouched && learner.standing != Standing::not_edited) {
    parts.emplace_back("Not edited.");
  }
  if (!learner.tempting_fix.empty()) {
    parts.push_back(fmt::format("Tried \"{}\".", learner.tempting_fix));
  }
  if (learner.verdict) parts.push_back(learner.problem);
  if (!learner.verdict && learner.standing != Standing::not_started) {
    parts.emplace_back("No check yet.");
  }
  return fmt::to_string(fmt::join(parts, " "));
}

std::string totals_of(const CaseTally& tally) {
  return fmt::format("{} started, {} solved", tally.started, tally.solved);
}

std::string totals_of(const Room& room) {
  std::map<Standing, int> counts;
  for (const RoomLearner& learner : room.learners) ++counts[learner.standing];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [standing, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, label_of(standing)));
  }
  if (parts.empty()) return "Nobody has joined yet";
  return fmt::format("{}: {}", counted(room.learners.size(), "learner"), fmt::join(parts, ", "));
}

}  // namespace casebook::evidence
