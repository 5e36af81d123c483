#include "workshop/class/room_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/class/entry.hpp"

namespace casebook::workshop {
namespace {

constexpr std::size_t most_entries = 1000;
constexpr std::size_t most_summary_bytes = 64 << 10;
constexpr int middling_difficulty = 2;

std::string stamp_of(const std::optional<struct stat>& status) {
  if (!status) return "";
  return fmt::format("{} {} {}.{};", status->st_ino, status->st_size, status->st_ctim.tv_sec,
                     status->st_ctim.tv_nsec);
}

bool needs_help_sooner(const evidence::RoomLearner& one, const evidence::RoomLearner& other) {
  return std::tie(one.standing, other.hints, other.attempts, other.minutes, one.name) <
         std::tie(other.standing, one.hints, one.attempts, one.minutes, other.name);
}

}  // namespace

RoomReader::RoomReader(std::filesystem::path folder, const Catalogue& catalogue)
    : folder_(std::move(folder)), catalogue_(catalogue) {}

evidence::Room RoomReader::read(Moment now) {
  const OpenFolder folder(folder_);
  evidence::Room room;
  if (const auto weakness = weakness_of(folder)) room.warnings.push_back(printable_line(*weakness));

  std::map<std::string, Remembered> present;
  for (const std::string& name : folder.names()) {
    if (present.size() + room.unreadable.size() == most_entries) {
      room.warnings.push_back(fmt::format("Only the first {} entries are read.", most_entries));
      break;
    }
    try {
      if (auto entry = read_entry(folder, name)) present.emplace(name, std::move(*entry));
    } catch (const InputError& error) {
      room.unreadable.push_back({printable_line(name_in(name)), printable_line(error.what())});
    }
  }
  entries_ = std::move(present);

  std::set<std::string> foreign_cases;
  for (const auto& [name, entry] : entries_) {
    const std::string& current = entry.record.summary.current;
    const Case* const exercise = catalogue_.named(current);
    evidence::RoomLearner& learner = room.learners.emplace_back(standing_of(
        entry.record, exercise != nullptr ? exercise->difficulty : middling_difficulty, now));
    learner.name = printable_line(name_in(name));
    learner.folder = printable_line((folder_ / name).string());
    if (exercise != nullptr) {
      learner.short_case_name = printable_line(exercise->short_name());
      learner.tempting_fix = counter_of(*exercise).title_of_fix(learner.tempting_fix);
    } else {
      learner.short_case_name = ellipsize(current, 12);
      if (!current.empty()) foreign_cases.insert(current);
    }
  }
  if (!foreign_cases.empty()) {
    room.warnings.push_back(
        fmt::format("Learners have {} in hand that you lack, and that get no counts. Is --cases "
                    "right?",
                    counted(foreign_cases.size(), "case")));
  }
  std::ranges::sort(room.learners, needs_help_sooner);
  count_cases(room);
  return room;
}

evidence::Room RoomReader::read_or_warn() {
  try {
    return read();
  } catch (const InputError& error) {
    return {.warnings = {printable_line(error.what())}};
  }
}

std::optional<RoomReader::Remembered> RoomReader::read_entry(const OpenFolder& room,
                                                             const std::string& name) {
  const std::optional<struct stat> status = room.status_of(name);
  if (name.starts_with('.') || !status || S_ISREG(status->st_mode)) return std::nullopt;
  const OpenFolder entry = room.folder(name);
  std::string stamp =
      stamp_of(entry.status_of(summary_file_name)) + stamp_of(entry.status_of(journal_file_name));
  if (const auto known = entries_.find(name);
      known != entries_.end() && known->second.stamp == stamp) {
    return std::move(entries_.extract(known).mapped());
  }
  const std::optional<std::string> summary = entry.read(summary_file_name, most_summary_bytes);
  if (!summary) return std::nullopt;
  return Remembered{
      std::move(stamp),
      {parse_summary(*summary),
       parse_journal(entry.read(journal_file_name, most_journal_bytes).value_or(""))}};
}

CaseCounter& RoomReader::counter_of(const Case& exercise) {
  return counters_.try_emplace(exercise.name, exercise).first->second;
}

void RoomReader::count_cases(evidence::Room& room) {
  std::map<std::string, std::vector<const LearnerRecord*>> by_case;
  for (const auto& [name, entry] : entries_) {
    for (const auto& begun : entry.record.summary.cases) {
      by_case[begun.first].push_back(&entry.record);
    }
  }
  for (const Case& exercise : catalogue_.cases) {
    const auto records = by_case.find(exercise.name);
    if (records != by_case.end()) room.cases.push_back(counter_of(exercise).count(records->second));
  }
}

bool await_next_reading(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
  return !stop.stop_requested();
}

}  // namespace casebook::workshop
