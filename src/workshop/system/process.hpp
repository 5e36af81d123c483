#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace casebook::workshop {

/// Thrown by whatever takes a stop token, once it has ended its processes.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

using Arguments = std::vector<std::string>;

inline void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

/// As exec takes them: ending in a null. They point into `words`.
std::vector<char*> pointers_to(std::vector<std::string>& words);

/// New values by name; nullopt removes a variable.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

struct Command {
  Arguments arguments;           ///< the program first; no shell reads them
  std::filesystem::path folder;  ///< to run in; empty: the current one
  EnvironmentChanges environment;
  std::optional<std::chrono::seconds> timeout;
  std::size_t kept_output = std::size_t{1} << 20;  ///< beyond this, the middle is left out
  std::optional<std::uint64_t> output_limit;       ///< a program that prints more is ended
  /// So is one whose processes together hold more. Only what is resident counts, since the
  /// simulator and CUDA both reserve far more than they touch.
  std::optional<int> memory_mib;
  std::function<void()> each_second;  ///< called while it runs
};

struct ProcessResult {
  enum class Ending : std::uint8_t { exited, signalled, timed_out, flooded, over_memory };

  Ending ending = Ending::exited;
  int code = 0;        ///< the exit code, the signal, or the seconds or MiB that it was given
  std::string output;  ///< stdout and stderr, in the order written

  bool succeeded() const { return ending == Ending::exited && code == 0; }
  /// Completes "The program ...": "exited with code 3".
  std::string describe_ending() const;
};

/// Runs a program with no input, in a process group that ends with this call, and also if this
/// process is killed. Thread-safe. Throws EnvironmentError if it cannot start, and Cancelled.
ProcessResult run_process(const Command& command, const std::stop_token& stop = {});

/// Starts a program that outlives this one. Throws EnvironmentError if it cannot. The result has
/// the start of what it printed, and nothing waits for it.
std::future<ProcessResult> start_detached(const Arguments& arguments);

}  // namespace casebook::workshop
