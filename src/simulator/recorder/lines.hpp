#pragma once

#include <map>
#include <string>
#include <vector>

#include "evidence/recording/recording.hpp"

namespace casebook::simulator::recorder {

namespace rec = evidence::recording;
using rec::Id;
using rec::Line;
using rec::none;

/// The position that the next entry of a table will have.
inline Id next_id(const auto& table) { return static_cast<Id>(table.size()); }

/// Turns frames into lines, and lists their files.
class Lines {
 public:
  explicit Lines(std::vector<rec::File>& files) : files_(files) {}

  Line at(const std::string& file, int number);
  /// The innermost line of the user's own; else the outermost.
  Line of(const evidence::Frames& frames);
  /// The innermost line of the user's own, if possible in the file of `near`; else none.
  Line own_of(const evidence::Frames& frames, Line near = {});

  bool is_own(Line line) const { return line.file != none && files_[line.file].is_own; }
  /// Whether a function with that heading is the user's.
  bool is_own(const std::string& function, Line heading) const;
  /// The line must have a file.
  const std::string& path(Line line) const { return files_[line.file].name; }

 private:
  std::vector<rec::File>& files_;
  std::map<std::string, Id> ids_;
};

}  // namespace casebook::simulator::recorder
