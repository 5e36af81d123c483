#include "simulator/recorder/lines.hpp"

#include "simulator/checks/places.hpp"

namespace casebook::simulator::recorder {

Line Lines::at(const std::string& file, int number) {
  if (file.empty()) return {};
  const auto [entry, is_new] = ids_.try_emplace(file, next_id(files_));
  if (is_new)
    files_.push_back({file, program_judge().role({.file = file}) == evidence::FrameRole::user});
  return {entry->second, number};
}

Line Lines::of(const evidence::Frames& frames) {
  const Line own = own_of(frames);
  return own.file != none || frames.empty() ? own : at(frames.back().file, frames.back().line);
}

Line Lines::own_of(const evidence::Frames& frames, Line near) {
  const evidence::Frame* own = program_judge().user_frame(frames);
  if (is_own(near)) {
    evidence::FrameJudge judge = program_judge();
    judge.own_files = {path(near)};
    own = judge.user_frame(frames);
  }
  return own != nullptr ? at(own->file, own->line) : Line{};
}

bool Lines::is_own(const std::string& function, Line heading) const {
  return is_own(heading) && program_judge().role({.function = function, .file = path(heading)}) ==
                                evidence::FrameRole::user;
}

}  // namespace casebook::simulator::recorder
