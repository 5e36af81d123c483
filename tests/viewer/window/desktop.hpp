#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <future>
#include <optional>

#include "support/files.hpp"
#include "workshop/system/process.hpp"

namespace casebook::viewer {

/// Polls until the condition holds. The limit only ends a test that has already gone wrong.
bool eventually(const std::function<bool()>& condition);

/// A log in Compute Sanitizer's form: one write past the end, in `function` at kernel.cu:`line`.
std::string sample_log(const std::string& function, int line);

/// A program that runs until it ends or this goes.
class Background {
 public:
  explicit Background(const workshop::Command& command);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  workshop::ProcessResult wait() { return result_.get(); }

 private:
  std::stop_source stop_;
  std::future<workshop::ProcessResult> result_;
};

/// A private X server of 1280 x 720 with a private home, workspace and cache. Skips the test if
/// Xvfb, xdotool or xclip is missing.
class Desktop : public ::testing::Test {
 protected:
  void SetUp() override;

  void start_server(const workshop::Arguments& options = {});
  workshop::Command viewer_command(const workshop::Arguments& arguments) const;
  /// Starts the viewer over the whole screen, and waits until it has drawn what it opened.
  void open(workshop::Arguments arguments);
  /// Presses Ctrl+Q, and returns how the viewer ended.
  workshop::ProcessResult quit();

  std::string xdotool(workshop::Arguments arguments) const;
  /// Keys in xdotool's names, parted by spaces.
  void press(const std::string& keys) const;
  void click(int x, int y) const;
  ::testing::AssertionResult title_shows(const std::string& part) const;
  /// Presses Ctrl+C until the clipboard holds `part`.
  ::testing::AssertionResult page_has(const std::string& part) const;
  std::string clipboard() const;
  /// As 0xRRGGBB.
  std::uint32_t pixel(int x, int y) const;

  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }
  const std::string& display() const { return display_; }
  const std::string& window() const { return window_; }

 private:
  workshop::Command on_display(workshop::Arguments arguments) const;

  TemporaryFolder folder_;
  std::optional<Background> server_;
  std::string display_;
  std::optional<Background> viewer_;
  std::string window_;
};

}  // namespace casebook::viewer
