#include "tests/viewer/window/desktop.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "support/text.hpp"
#include "testing/paths.hpp"
#include "workshop/system/environment.hpp"

namespace casebook::viewer {

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto limit = std::chrono::steady_clock::now() + 180s;
  for (auto pause = 20ms; !condition(); pause = std::min(2 * pause, 500ms)) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

std::string sample_log(const std::string& function, int line) {
  return fmt::format(
      "========= COMPUTE-SANITIZER\n"
      "========= Invalid __global__ write of size 4 bytes\n"
      "=========     at {}+0x90 in kernel.cu:{}\n"
      "=========     by thread (8,0,0) in block (3,0,0)\n"
      "=========     Access to 0x7f0000000fa0 is out of bounds\n"
      "=========     and is 1 bytes after the nearest allocation at 0x7f0000000000 of size 4,000 "
      "bytes\n"
      "========= \n"
      "========= ERROR SUMMARY: 1 error\n",
      function, line);
}

Background::Background(const workshop::Command& command)
    : result_(std::async(std::launch::async, workshop::run_process, command, stop_.get_token())) {}

Background::~Background() { stop_.request_stop(); }

void Desktop::SetUp() {
  for (const char* program : {"Xvfb", "xdotool", "xclip"}) {
    if (!workshop::find_program(program)) GTEST_SKIP() << program << " is not installed";
  }
  start_server();
}

void Desktop::start_server(const workshop::Arguments& options) {
  server_.reset();
  const std::filesystem::path number = path("display");
  write_file(number, "");
  // The server picks a free display, and writes its number once it listens.
  workshop::Arguments arguments{"sh",          "-c",       R"(exec Xvfb -displayfd 3 "$@" 3>"$0")",
                                number,        "-screen",  "0",
                                "1280x720x24", "-noreset", "-nolisten",
                                "tcp",         "-fbdir",   folder_.path()};
  arguments.insert(arguments.end(), options.begin(), options.end());
  server_.emplace(workshop::Command{arguments});
  ASSERT_TRUE(eventually([&] { return read_file(number).ends_with('\n'); }))
      << "Xvfb did not start";
  display_ = ":" + std::string(trim(read_file(number)));
}

workshop::Command Desktop::on_display(workshop::Arguments arguments) const {
  return {.arguments = std::move(arguments),
          .folder = folder_.path(),
          .environment = {{"DISPLAY", display_},
                          {"WAYLAND_DISPLAY", std::nullopt},
                          {"XDG_SESSION_TYPE", "x11"},
                          {"XDG_CONFIG_HOME", path("config")},
                          {"CASEBOOK_WORKSPACE", path("work")},
                          {"VISUAL", path("editor")}}};
}

workshop::Command Desktop::viewer_command(const workshop::Arguments& arguments) const {
  workshop::Command command = on_display(arguments);
  command.arguments.insert(command.arguments.begin(),
                           testing::binary_dir() / "bin/casebook-viewer");
  return command;
}

void Desktop::open(workshop::Arguments arguments) {
  arguments.insert(arguments.end(), {"--size", "1280x720"});
  viewer_.emplace(viewer_command(arguments));
  ASSERT_TRUE(eventually([&] {
    window_ = trim(xdotool({"search", "--onlyvisible", "--name", " - Casebook$"}));
    return !window_.empty() && pixel(2, 2) != 0;
  })) << "the window did not appear";
  xdotool({"mousemove", "640", "700", "windowfocus", "--sync", window_});
}

workshop::ProcessResult Desktop::quit() {
  press("ctrl+q");
  return viewer_ ? viewer_->wait() : workshop::ProcessResult{};
}

std::string Desktop::xdotool(workshop::Arguments arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  const auto result = workshop::run_process(on_display(arguments));
  return result.succeeded() ? result.output : "";
}

void Desktop::press(const std::string& keys) const {
  workshop::Arguments arguments{"key"};
  std::istringstream names(keys);
  for (std::string name; names >> name;) arguments.push_back(name);
  xdotool(arguments);
}

void Desktop::click(int x, int y) const {
  xdotool({"mousemove", std::to_string(x), std::to_string(y), "click", "1"});
}

::testing::AssertionResult Desktop::title_shows(const std::string& part) const {
  std::string title;
  if (eventually([&] { return contains(title = xdotool({"getwindowname", window_}), part); })) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "the title stayed " << title;
}

::testing::AssertionResult Desktop::page_has(const std::string& part) const {
  const bool found = eventually([&] {
    press("ctrl+c");
    return contains(clipboard(), part);
  });
  return found ? ::testing::AssertionSuccess()
               : ::testing::AssertionFailure() << "the page stayed " << clipboard();
}

std::string Desktop::clipboard() const {
  const auto result =
      workshop::run_process(on_display({"xclip", "-out", "-selection", "clipboard"}));
  return result.succeeded() ? result.output : "";
}

std::uint32_t Desktop::pixel(int x, int y) const {
  // The server keeps its screen in an XWD file, which ends with the pixels, four bytes each.
  std::ifstream screen(path("Xvfb_screen0"), std::ios::binary);
  screen.seekg(4 * ((y - 720) * 1280 + x), std::ios::end);
  std::uint32_t value = 0;
  screen.read(reinterpret_cast<char*>(&value), sizeof value);
  return value & 0xffffff;
}

}  // namespace casebook::viewer
