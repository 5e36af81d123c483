#include "simulator/runtime/host_threads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace casebook::simulator {

bool program_has_another_thread() {
  const std::string calling = std::to_string(syscall(SYS_gettid));
  std::error_code error;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
    std::string name;
    std::getline(std::ifstream(thread.path() / "comm"), name);
    if (thread.path().filename() != calling && name != own_thread_name) return true;
  }
  return static_cast<bool>(error);
}

}  // namespace casebook::simulator
