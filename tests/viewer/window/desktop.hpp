#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <future>
#include <optional>

#include "support/files.hpp"
#include "viewer/widgets/rect.hpp"
#include "workshop/system/process.hpp"

namespace casebook::viewer {

/// Polls until the condition holds. The limit only ends a test that has already gone wrong.
bool eventually(const std::function<bool()>& condition);

/// A log in Compute Sanitizer's form: one write past the end, in `function` at kernel.cu:`line`.
std::string sample_log(const std::string& function, int line);

inline constexpr Rect whole_screen{0, 0, 1280, 720};

/// A program that runs until it ends or this goes.
class Background {
 public:
  explicit Background(const workshop::Command& command);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  bool has_ended() const;
  workshop::ProcessResult wait() { return result_.get(); }

 private:
  std::stop_source stop_;
  std::future<workshop::ProcessResult> result_;
};

/// A private X server with a private home, workspace and cache. Skips the test if
/// Xvfb, xdotool or xclip is missing.
class Desktop : public ::testing::Test {
 protected:
  void SetUp() override;

  void start_server(const workshop::Arguments& options = {});
  workshop::Command viewer_command(const workshop::Arguments& arguments) const;
  /// Its output, or nothing if it failed.
  std::string xdotool(workshop::Arguments arguments) const;
  std::string clipboard() const;
  /// What the server has on its screen there, each as 0xRRGGBB.
  std::vector<std::uint32_t> pixels(const Rect& area) const;

  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }
  const std::string& display() const { return display_; }

 private:
  workshop::Command on_display(workshop::Arguments arguments) const;

  TemporaryFolder folder_;
  std::optional<Background> server_;
  std::string display_;
};

}  // namespace casebook::viewer
