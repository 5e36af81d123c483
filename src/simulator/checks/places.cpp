#include "simulator/checks/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "evidence/simulator_log.hpp"

namespace casebook::simulator {
namespace {

bool has_line(const evidence::Frame& frame) { return frame.line != 0; }

}  // namespace

evidence::Frames located_frames(const Function& function, const Instruction& instruction) {
  for (auto index = &instruction - function.code.data(); index >= 0; --index) {
    evidence::Frames frames = function.frames_at(function.code[index]);
    if (std::any_of(frames.begin(), frames.end(), has_line)) return frames;
  }
  return function.frames_at(instruction);
}

evidence::Frames located_frames(const Strand& strand) {
  evidence::Frames frames = strand.frames();
  const Function& function = *strand.activation->function;
  const auto own = static_cast<std::ptrdiff_t>(function.frames_at(*strand.at).size());
  evidence::Frames located = located_frames(function, *strand.at);
  located.insert(located.end(), frames.begin() + own, frames.end());
  return located;
}

const evidence::FrameJudge& program_judge() {
  static const char* const harness = std::getenv(evidence::simulator_log::harness_variable);
  static const evidence::FrameJudge judge{.harness = harness != nullptr ? harness : ""};
  return judge;
}

bool is_librarys(const evidence::Frame& frame) {
  return program_judge().role(frame) == evidence::FrameRole::library;
}

bool is_librarys(const Function& function) { return is_librarys(function.heading()); }

std::string place_key(const evidence::Frames& frames) {
  std::string key;
  for (const evidence::Frame& frame : frames) {
    key += fmt::format("{}:{}\n", has_line(frame) ? frame.file : frame.function, frame.line);
  }
  return key;
}

}  // namespace casebook::simulator
