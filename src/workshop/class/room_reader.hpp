#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "evidence/room/room.hpp"
#include "workshop/class/open_folder.hpp"
#include "workshop/class/standing.hpp"
#include "workshop/class/tally.hpp"
#include "workshop/course/catalogue.hpp"

namespace casebook::workshop {

/// Reads the folder that a class shares, again and again. It runs nothing, and believes nothing.
class RoomReader {
 public:
  /// The catalogue must outlive it.
  RoomReader(std::filesystem::path folder, const Catalogue& catalogue);

  /// Parses only the entries that have changed since the last time. One that cannot be read spoils
  /// no other. Throws InputError if the folder itself cannot.
  evidence::Room read(Moment now = this_moment());
  /// The same for a watcher, who waits for the folder to come back: the error is a warning.
  evidence::Room read_or_warn();

 private:
  struct Remembered {
    std::string stamp;
    LearnerRecord record;
  };

  /// None for what is no learner's entry. Throws InputError.
  std::optional<Remembered> read_entry(const OpenFolder& room, const std::string& name);
  CaseCounter& counter_of(const Case& exercise);
  void count_cases(evidence::Room& room);

  std::filesystem::path folder_;
  const Catalogue& catalogue_;
  std::map<std::string, Remembered> entries_;
  std::map<std::string, CaseCounter> counters_;
};

/// Waits until it is time to read again, and returns false if stopped. A class is polled, since no
/// event tells of what another machine writes to a network folder.
bool await_next_reading(const std::stop_token& stop);

}  // namespace casebook::workshop
