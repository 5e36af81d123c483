#include "workshop/system/file_watcher.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <set>

#include "support/error.hpp"
#include "workshop/system/descriptor.hpp"

namespace casebook::workshop {
namespace {

/// An editor's save is several events within about this time.
constexpr int settle_milliseconds = 60;
constexpr int retry_milliseconds = 500;

class Watches {
 public:
  explicit Watches(const std::vector<std::filesystem::path>& paths)
      : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)), wake_(eventfd(0, EFD_CLOEXEC)) {
    for (const std::filesystem::path& path : paths) {
      // A link changes when it is replaced, and also when its target is.
      std::error_code ignored;
      paths_.insert(std::filesystem::absolute(path));
      paths_.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored));
    }
    complete_ = events_.valid() && wake_.valid() && renew();
    if (!events_.valid() || !wake_.valid() || (!complete_ && errno == ENOSPC)) {
      throw EnvironmentError(fmt::format("cannot watch files ({}): raise the fs.inotify limits",
                                         std::strerror(errno)));
    }
  }

  void run(const std::stop_token& stop, const std::function<void()>& on_change) {
    const std::stop_callback wake(stop, [this] { eventfd_write(wake_.get(), 1); });
    bool changed = false;
    while (!stop.stop_requested()) {
      const int patience = changed ? settle_milliseconds : complete_ ? -1 : retry_milliseconds;
      std::array<pollfd, 2> sources{{{events_.get(), POLLIN, 0}, {wake_.get(), POLLIN, 0}}};
      const bool quiet = poll(sources.data(), sources.size(), patience) == 0;
      if (quiet && std::exchange(changed, false)) on_change();
      changed |= read_events();
      // A folder that comes back has contents that no event told of.
      const bool was_complete = std::exchange(complete_, renew());
      changed |= complete_ && !was_complete;
    }
  }

 private:
  /// Watches the folders that now have our names. False if one is missing.
  bool renew() {
    constexpr std::uint32_t changes =
        IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ONLYDIR;
    bool complete = true;
    for (const std::filesystem::path& path : paths_) {
      names_.emplace(inotify_add_watch(events_.get(), path.c_str(), changes), any_name);
      const int parent = inotify_add_watch(events_.get(), path.parent_path().c_str(), changes);
      names_.emplace(parent, path.filename().string());
      complete &= parent >= 0;
    }
    return complete;
  }

  bool read_events() {
    alignas(inotify_event) std::array<char, 1 << 14> buffer;
    const ssize_t size = read(events_.get(), buffer.data(), buffer.size());
    bool ours = false;
    for (ssize_t offset = 0; offset < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + offset);
      ours |= (event->mask & IN_Q_OVERFLOW) != 0 || names_.contains({event->wd, any_name}) ||
              (event->len != 0 && names_.contains({event->wd, event->name}));
      offset += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
    }
    return ours;
  }

  static constexpr const char* any_name = "/";

  Descriptor events_;
  Descriptor wake_;
  bool complete_ = false;  ///< every folder is being watched
  std::set<std::filesystem::path> paths_;
  std::set<std::pair<int, std::string>> names_;  ///< a watched folder, and a name in it
};

}  // namespace

FileWatcher::FileWatcher(const std::vector<std::filesystem::path>& paths,
                         std::function<void()> on_change)
    : thread_([watches = Watches(paths), on_change = std::move(on_change)](
                  const std::stop_token& stop) mutable { watches.run(stop, on_change); }) {}

}  // namespace casebook::workshop
