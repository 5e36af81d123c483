#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "simulator/machine/launch.hpp"

namespace casebook::simulator {

class Runtime;
namespace recorder {
class Session;
}

/// The runtime's side of a recording. Unless the settings ask for one, it only runs launches.
class RunRecording {
 public:
  /// The checks must be attached to the machine already.
  explicit RunRecording(Runtime& runtime);
  ~RunRecording();

  /// Returns the number to run it by.
  std::uint32_t issue(const Launch& launch);
  void begin_work(const char* call);
  /// Ends the program once nothing more is needed of it.
  Outcome run(const Launch& launch, std::uint32_t number,
              const std::function<Outcome(const Launch&)>& run_as_usual);
  /// The program ends.
  void save();

 private:
  Runtime& runtime_;
  std::unique_ptr<recorder::Session> session_;
};

}  // namespace casebook::simulator
