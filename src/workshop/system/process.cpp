#include "workshop/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "support/error.hpp"
#include "workshop/system/descriptor.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/resident_memory.hpp"

namespace casebook::workshop {
namespace {

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;

  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw EnvironmentError(fmt::format("cannot create a pipe: {}", std::strerror(errno)));
    }
    read_end = Descriptor(ends[0]);
    write_end = Descriptor(ends[1]);
  }
};

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries = environment_entries();
  std::erase_if(entries, [&](const std::string& entry) {
    return command.environment.contains(entry.substr(0, entry.find('=')));
  });
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

/// `group` 0 starts a new one. A stream of -1 is /dev/null.
pid_t spawn(const Command& command, pid_t group, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const int source = stream == STDIN_FILENO ? input : output;
    if (source < 0) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, source, stream);
    }
  }
  if (!command.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t no_signals;
  sigemptyset(&no_signals);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  Arguments arguments = command.arguments;
  std::vector<std::string> environment = environment_for(command);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.at(0).c_str(), &actions, &attributes,
                                 pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return child;
  throw EnvironmentError(fmt::format("cannot run {}: {}", arguments[0], std::strerror(error)));
}

/// Its leader waits on a pipe from this process, and kills the group when the pipe closes. So even
/// kill -9, which no handler sees, leaves no endless kernel behind.
class ProcessGroup {
 public:
  ProcessGroup()
      : leader_(spawn({.arguments = {"/bin/sh", "-c", "read _; kill -9 0"}}, 0,
                      lifeline_.read_end.get(), -1)) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    kill(-leader_, SIGKILL);
    waitpid(leader_, nullptr, 0);
    if (child_ == 0) return;
    kill(child_, SIGKILL);  // It may have left the group.
    waitpid(child_, nullptr, 0);
  }

  void start(const Command& command, int output) {
    child_ = spawn(command, leader_, -1, output);
    const rlimit no_core_dump{0, 0};  // A simulated device makes for a huge one.
    prlimit(child_, RLIMIT_CORE, &no_core_dump, nullptr);
  }

  /// It looks only now and then, since that takes a walk through /proc.
  bool holds_more_than(int mebibytes) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + std::chrono::milliseconds(50);
    return resident_bytes_of_group(leader_) > static_cast<std::uint64_t>(mebibytes) << 20;
  }

  /// The wait status, once the program has ended.
  std::optional<int> reap() {
    int status = 0;
    if (waitpid(child_, &status, WNOHANG) != child_) return std::nullopt;
    child_ = 0;
    return status;
  }

 private:
  Pipe lifeline_;
  pid_t leader_;
  pid_t child_ = 0;
  std::chrono::steady_clock::time_point next_look_;
};

/// Keeps the start and the end of a program's output.
class BoundedOutput {
 public:
  explicit BoundedOutput(std::size_t limit) : half_(limit / 2) {}

  /// Waits a moment for more. False if none came.
  bool read_from(const Descriptor& source, int milliseconds) {
    pollfd waiting{.fd = source.get(), .events = POLLIN};
    if (poll(&waiting, 1, milliseconds) <= 0) return false;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(source.get(), chunk.data(), chunk.size());
    if (count <= 0) {
      // The pipe has closed, so poll no longer waits.
      std::this_thread::sleep_for(std::chrono::milliseconds(std::min(milliseconds, 1)));
      return false;
    }
    total_ += count;
    kept_.append(chunk.data(), count);
    if (kept_.size() > 4 * half_) drop_middle();
    return true;
  }

  std::uint64_t total() const { return total_; }

  std::string take() {
    if (total_ > 2 * half_) {
      drop_middle();
      kept_.insert(half_, fmt::format("\n[{} bytes left out]\n", total_ - kept_.size()));
    }
    return std::move(kept_);
  }

 private:
  void drop_middle() { kept_.erase(half_, kept_.size() - 2 * half_); }

  std::size_t half_;
  std::uint64_t total_ = 0;
  std::string kept_;
};

ProcessResult result_of(int wait_status, std::string output) {
  using Ending = ProcessResult::Ending;
  if (WIFEXITED(wait_status)) return {Ending::exited, WEXITSTATUS(wait_status), std::move(output)};
  return {Ending::signalled, WTERMSIG(wait_status), std::move(output)};
}

}  // namespace

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string ProcessResult::describe_ending() const {
  if (ending == Ending::timed_out) return fmt::format("did not finish within {} s", code);
  if (ending == Ending::flooded) return "flooded its output, and was stopped";
  if (ending == Ending::over_memory) return fmt::format("passed its memory limit of {} MiB", code);
  if (ending == Ending::exited) return fmt::format("exited with code {}", code);
  return fmt::format("crashed with signal {} ({})", code, strsignal(code));
}

ProcessResult run_process(const Command& command, const std::stop_token& stop) {
  using Ending = ProcessResult::Ending;
  Pipe pipe;
  ProcessGroup group;
  group.start(command, pipe.write_end.get());
  pipe.write_end = Descriptor();

  const auto start = std::chrono::steady_clock::now();
  auto last_call = start;
  BoundedOutput output(command.kept_output);
  while (!stop.stop_requested()) {
    output.read_from(pipe.read_end, 20);
    if (command.output_limit && output.total() > *command.output_limit) {
      return {Ending::flooded, 0, output.take()};
    }
    if (const std::optional<int> status = group.reap()) {
      // What it left running may still write, so take no more than a pipe can hold.
      for (int chunk = 0; chunk < 16 && output.read_from(pipe.read_end, 0);) ++chunk;
      return result_of(*status, output.take());
    }
    if (command.memory_mib && group.holds_more_than(*command.memory_mib)) {
      return {Ending::over_memory, *command.memory_mib, output.take()};
    }
    const auto now = std::chrono::steady_clock::now();
    if (command.each_second && now - last_call >= std::chrono::seconds(1)) {
      last_call = now;
      command.each_second();
    }
    if (command.timeout && now - start > *command.timeout) {
      return {Ending::timed_out, static_cast<int>(command.timeout->count()), output.take()};
    }
  }
  throw Cancelled();
}

std::future<ProcessResult> start_detached(const Arguments& arguments) {
  // A pipe would end the program at its first word after this process has gone.
  Descriptor output(memfd_create("output", MFD_CLOEXEC));
  const pid_t child = spawn({.arguments = arguments}, 0, -1, output.get());
  std::packaged_task<ProcessResult()> wait([child, output = std::move(output)] {
    int status = 0;
    waitpid(child, &status, 0);
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(pread(output.get(), text.data(), text.size(), 0), 0));
    return result_of(status, std::move(text));
  });
  std::future<ProcessResult> result = wait.get_future();
  std::thread(std::move(wait)).detach();
  return result;
}

}  // namespace casebook::workshop
