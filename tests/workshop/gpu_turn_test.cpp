#include "workshop/run/gpu_turn.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/file.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

/// As another process, or flock(1), would.
Descriptor try_to_lock(const std::filesystem::path& file) {
  Descriptor opened(open(file.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0644));
  return flock(opened.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(opened) : Descriptor();
}

TEST(GpuTurns, KeepOthersOutWhileTheyLast) {
  const TemporaryFolder folder;
  const GpuQueue queue{folder.path() / "lock"};
  {
    const GpuTurn turn(queue, {});
    EXPECT_FALSE(try_to_lock(queue.file).valid());
    EXPECT_FALSE(turn.told_of_a_wait());
  }
  EXPECT_TRUE(try_to_lock(queue.file).valid());
}

TEST(GpuTurns, AWaitIsToldAndCanBeCancelled) {
  const TemporaryFolder folder;
  const Descriptor other = try_to_lock(folder.path() / "lock");
  std::stop_source stop;
  std::string told;
  const GpuQueue queue{folder.path() / "lock", [&](const std::string& news) {
                         told = news;
                         stop.request_stop();
                       }};
  EXPECT_THROW(GpuTurn(queue, stop.get_token()), Cancelled);
  EXPECT_EQ(told, "waiting for the GPU: another program has it");
}

TEST(GpuTurns, FollowALockThatWasRemovedMeanwhile) {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "lock";
  Descriptor other = try_to_lock(file);
  const auto clean_up = [&](const std::string&) {
    std::filesystem::remove(file);
    other = Descriptor();
  };
  const GpuTurn turn({file, clean_up}, {});
  EXPECT_FALSE(try_to_lock(file).valid());
}

TEST(GpuTurns, MakeNoFileThroughALink) {
  const TemporaryFolder folder;
  const GpuQueue queue{folder.path() / "lock"};
  std::filesystem::create_symlink("elsewhere", queue.file);
  EXPECT_THROW(GpuTurn(queue, {}), EnvironmentError);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "elsewhere"));
}

}  // namespace
}  // namespace casebook::workshop
