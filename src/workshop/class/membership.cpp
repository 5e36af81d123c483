#include "workshop/class/membership.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <future>
#include <random>
#include <stop_token>
#include <system_error>
#include <thread>
#include <utility>

#include "evidence/json_fields.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/class/journal.hpp"
#include "workshop/system/file_lock.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

constexpr int membership_format = 1;
constexpr const char* membership_file_name = "class.json";
/// Not the lock of the progress, which a slow network would then hold up.
constexpr const char* sharing_lock_name = ".class.lock";
constexpr std::chrono::seconds sharing_patience{5};

struct Membership {
  Entry entry;
  fs::path workspace;  ///< where it was when it joined
};

std::optional<Membership> read_membership(const fs::path& workspace) {
  const fs::path file = workspace / membership_file_name;
  if (!is_present(file)) return std::nullopt;
  try {
    const evidence::Json record = evidence::parse_json(read_file(file, 1 << 20));
    evidence::check_format(record, membership_format, "record of a class");
    const auto text = [&](const char* key) { return record.at(key).get<std::string>(); };
    return Membership{{text("folder"), learner_name(text("name")), text("token")},
                      text("workspace")};
  } catch (const evidence::Json::exception&) {
    throw InputError(fmt::format("{} is damaged: join the class again", file.string()));
  }
}

void write_membership(const Workspace& workspace, const Entry& entry) {
  const evidence::Json record{{"format", membership_format},
                              {"folder", entry.class_folder.string()},
                              {"name", entry.name},
                              {"token", entry.token},
                              {"workspace", workspace.folder().string()}};
  write_file(workspace.folder() / membership_file_name, evidence::dump_json(record, 2) + '\n');
}

std::string new_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

Departure withdraw_if_any(const Workspace& workspace) {
  Departure departure;
  try {
    departure.entry = entry_of(workspace);
    if (departure.entry) withdraw(*departure.entry);
  } catch (const std::runtime_error& error) {
    departure.trouble = error.what();
  }
  return departure;
}

void share_now(const Workspace& workspace, const Catalogue& catalogue,
               const std::stop_token& stop) {
  const FileLock lock(workspace.folder() / sharing_lock_name, stop);
  const std::optional<Entry> entry = entry_of(workspace);
  if (!entry) return;
  const Bundle bundle = bundle_of(workspace, catalogue);
  publish(*entry, bundle);
  if (!bundle.left_out.empty()) throw InputError(bundle.left_out.front());
}

}  // namespace

std::optional<Entry> entry_of(const Workspace& workspace) {
  const std::optional<Membership> own = read_membership(workspace.folder());
  if (!own) return std::nullopt;
  if (std::error_code gone; !fs::equivalent(own->workspace, workspace.folder(), gone)) {
    const std::optional<Membership> original = read_membership(own->workspace);
    if (original && original->entry.token == own->entry.token) return std::nullopt;
  }
  return own->entry;
}

Entry join_class(const Workspace& workspace, const Catalogue& catalogue, const fs::path& folder,
                 std::string_view name) {
  Entry entry{fs::canonical(OpenFolder(folder).path()), learner_name(name), new_token()};
  const FileLock lock(workspace.folder() / sharing_lock_name);
  std::optional<Entry> earlier;
  try {
    earlier = entry_of(workspace);
  } catch (const InputError&) {
    earlier.reset();  // Joining is how a damaged record is mended.
  }
  const bool is_same_entry = earlier && earlier->folder() == entry.folder();
  if (is_same_entry) entry.token = earlier->token;

  // This starts the clock of a case that was begun at home.
  note_in_journal(workspace.folder(),
                  {.kind = Deed::Kind::join, .case_name = case_in_hand(workspace, catalogue)});
  try {
    publish(entry, bundle_of(workspace, catalogue));
    write_membership(workspace, entry);
  } catch (const EnvironmentError&) {
    if (!is_same_entry) withdraw(entry);
    throw;
  }
  try {
    if (earlier && !is_same_entry) withdraw(*earlier);
  } catch (const std::runtime_error&) {
    return entry;  // The folder of an earlier class is often gone.
  }
  return entry;
}

Departure leave_class(const Workspace& workspace) {
  const fs::path file = workspace.folder() / membership_file_name;
  if (!is_present(file)) return {};
  const FileLock lock(workspace.folder() / sharing_lock_name);
  Departure departure = withdraw_if_any(workspace);
  std::error_code error;
  fs::remove(file, error);
  if (error) {
    throw EnvironmentError(fmt::format("cannot remove {}: {}", file.string(), error.message()));
  }
  return departure;
}

std::optional<std::string> share_with_class(const Workspace& workspace,
                                            const Catalogue& catalogue) try {
  if (!is_present(workspace.folder() / membership_file_name)) return std::nullopt;
  // A call into a network folder can block for good, so the thread owns all that it uses.
  std::packaged_task<void(std::stop_token)> task(
      [workspace, catalogue](const std::stop_token& stop) {
        share_now(workspace, catalogue, stop);
      });
  std::future<void> done = task.get_future();
  std::stop_source stop;
  std::thread thread(std::move(task), stop.get_token());
  if (done.wait_for(sharing_patience) == std::future_status::timeout) {
    stop.request_stop();
    thread.detach();
    throw EnvironmentError("its folder does not answer");
  }
  thread.join();
  done.get();
  return std::nullopt;
} catch (const std::exception& error) {
  return fmt::format("your class may not see your latest work: {}", error.what());
}

std::string account_name() {
  const passwd* const account = getpwuid(geteuid());
  return account != nullptr ? account->pw_name : std::to_string(geteuid());
}

}  // namespace casebook::workshop
