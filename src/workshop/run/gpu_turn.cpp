#include "workshop/run/gpu_turn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <optional>
#include <string_view>
#include <thread>
#include <utility>

#include "support/error.hpp"
#include "workshop/system/process.hpp"

// The file stays empty, and is only ever opened for reading, so any user may own it. flock() on it
// is the turn. Shared locks on single bytes say the rest: its holder marks the byte at their user
// id, and each waiter one beyond all ids, at the time of their arrival.
namespace casebook::workshop {
namespace {

constexpr off_t first_place = off_t{1} << 32;
/// A shorter wait is not worth a line.
constexpr std::chrono::milliseconds silent_wait{300};

std::mutex turn_in_this_process;

[[noreturn]] void refuse_queue(const std::filesystem::path& file, std::string_view cause) {
  throw EnvironmentError(fmt::format(
      "cannot take a turn on the GPU, since {} cannot be locked: {}. Name another file for "
      "everyone, as `gpu_lock` in Casebook's settings",
      file.string(), cause));
}

void pause_for_turn(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Descriptor open_queue(const std::filesystem::path& file, const std::stop_token& stop) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr int most_tries = 20;
  for (int tries = 1;; ++tries) {
    // In /tmp, O_CREAT is refused for a file that another user made.
    Descriptor opened(open(file.c_str(), flags));
    if (opened.valid()) return opened;
    if (errno == ENOENT) {
      Descriptor made(open(file.c_str(), flags | O_CREAT | O_EXCL, 0444));
      if (made.valid() && fchmod(made.get(), 0444) == 0) return made;
    }
    // Another user may be making it, and not yet have undone their umask.
    const int cause = errno;
    if ((cause != EEXIST && cause != EACCES) || tries == most_tries) {
      refuse_queue(file, std::strerror(cause));
    }
    pause_for_turn(stop);
  }
}

/// A cleaner of /tmp may have removed it, and newcomers then lock another.
bool is_still_named(const Descriptor& opened, const std::filesystem::path& file) {
  struct stat held {};
  struct stat named {};
  return fstat(opened.get(), &held) == 0 && stat(file.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

void mark_byte(const Descriptor& file, off_t byte, short type) {
  struct flock mark {
    .l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1
  };
  fcntl(file.get(), F_OFD_SETLK, &mark);
}

/// Any that another has marked, from `first` up to `end`.
std::optional<off_t> marked_byte(const Descriptor& file, off_t first, off_t end) {
  struct flock mark {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first
  };
  const bool found = first < end && fcntl(file.get(), F_OFD_GETLK, &mark) == 0 &&
                     mark.l_type != F_UNLCK && mark.l_len == 1;
  return found ? std::optional(mark.l_start) : std::nullopt;
}

int count_marks(const Descriptor& file, off_t first, off_t end) {
  const std::optional<off_t> byte = marked_byte(file, first, end);
  return byte ? 1 + count_marks(file, first, *byte) + count_marks(file, *byte + 1, end) : 0;
}

std::string user_name(uid_t id) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> texts{};
  getpwuid_r(id, &entry, texts.data(), texts.size(), &found);
  return found != nullptr ? found->pw_name : fmt::format("user {}", id);
}

std::string describe_wait(std::optional<off_t> holder, int ahead) {
  return fmt::format("waiting for the GPU: {} has it{}",
                     holder ? user_name(static_cast<uid_t>(*holder)) : "another program",
                     ahead == 0 ? "" : fmt::format(", {} more ahead", ahead));
}

}  // namespace

GpuTurn::GpuTurn(const GpuQueue& queue, const std::stop_token& stop)
    : among_threads_(turn_in_this_process, std::defer_lock) {
  // A process has one place, so that a job of many threads does not crowd the learners out.
  while (!among_threads_.try_lock()) pause_for_turn(stop);
  do {
    file_ = open_queue(queue.file, stop);
    wait_in_line(queue, stop);
  } while (!is_still_named(file_, queue.file));
  mark_byte(file_, getuid(), F_RDLCK);
  // After Ctrl-Z it would keep the turn, and no longer keep the time limit.
  on_suspend_ = std::signal(SIGTSTP, SIG_IGN);
}

GpuTurn::~GpuTurn() { std::signal(SIGTSTP, on_suspend_); }

void GpuTurn::wait_in_line(const GpuQueue& queue, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point arrival = Clock::now();
  const off_t place = first_place + std::chrono::nanoseconds(arrival.time_since_epoch()).count();
  mark_byte(file_, place, F_RDLCK);
  Clock::time_point last_try = arrival;
  std::pair<std::optional<off_t>, int> last_told{std::nullopt, -1};
  for (;; pause_for_turn(stop)) {
    const Clock::time_point now = Clock::now();
    const int ahead = count_marks(file_, first_place, place);
    const std::optional<off_t> holder = marked_byte(file_, 0, first_place);
    // Those ahead may be suspended. For each of them, the GPU may stand idle for a second.
    if (holder) last_try = now;
    if (now - last_try >= std::chrono::seconds(ahead)) {
      if (flock(file_.get(), LOCK_EX | LOCK_NB) == 0) break;
      if (errno != EWOULDBLOCK) refuse_queue(queue.file, std::strerror(errno));
      last_try = now;
    }
    const bool is_between_turns = !holder && told_of_a_wait();
    if (!queue.tell || now - arrival < silent_wait || is_between_turns) continue;
    if (std::exchange(last_told, {holder, ahead}) == std::pair(holder, ahead)) continue;
    last_news_ = describe_wait(holder, ahead);
    queue.tell(last_news_);
  }
  mark_byte(file_, place, F_UNLCK);
}

}  // namespace casebook::workshop
