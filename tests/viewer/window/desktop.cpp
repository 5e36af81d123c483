#include "tests/viewer/window/desktop.hpp"

#include <fmt/format.h>

#include <fstream>
#include <thread>

#include "support/text.hpp"
#include "testing/paths.hpp"
#include "workshop/system/environment.hpp"

namespace casebook::viewer {

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  // After one failure the next are likely, and must not each take minutes to tell.
  const auto limit = std::chrono::steady_clock::now() + (::testing::Test::HasFailure() ? 2s : 180s);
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

bool Background::has_ended() const {
  return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void Desktop::SetUp() {
  for (const char* program : {"Xvfb", "xdotool", "xclip"}) {
    if (!workshop::find_program(program)) GTEST_SKIP() << program << " is not installed";
  }
  // The shipped lessons would cover the first page of a case. A test that wants one writes it.
  std::filesystem::create_directories(path("cases"));
  std::filesystem::create_directory_symlink(testing::source_dir() / "solutions", path("solutions"));
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_dir() / "cases")) {
    const std::filesystem::path name = entry.path().filename();
    if (name != "lessons") std::filesystem::create_symlink(entry, path("cases") / name);
  }
  start_server();
}

void Desktop::start_server(const workshop::Arguments& options) {
  server_.reset();
  const std::filesystem::path number = path("display");
  write_file(number, "");
  // The server picks a free display, and writes its number once it listens.
  workshop::Arguments arguments{"sh", "-c", R"(exec Xvfb -displayfd 3 "$@" 3>"$0")", number};
  workshop::append(
      arguments,
      {"-screen", "0", fmt::format("{}x{}x24", whole_screen.width(), whole_screen.height())});
  workshop::append(arguments, {"-noreset", "-nolisten", "tcp", "-fbdir", folder_.path()});
  // The pointer would be among the pixels, and a key would repeat if its release were held up.
  workshop::append(arguments, {"-nocursor", "-r"});
  workshop::append(arguments, options);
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
                          {"CASEBOOK_CASES", path("cases")},
                          {"VISUAL", path("editor")}}};
}

workshop::Command Desktop::viewer_command(const workshop::Arguments& arguments) const {
  workshop::Command command = on_display(arguments);
  command.arguments.insert(command.arguments.begin(),
                           testing::binary_dir() / "bin/casebook-viewer");
  return command;
}

std::string Desktop::xdotool(workshop::Arguments arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  const auto result = workshop::run_process(on_display(arguments));
  return result.succeeded() ? result.output : "";
}

std::string Desktop::clipboard() const {
  const auto result =
      workshop::run_process(on_display({"xclip", "-out", "-selection", "clipboard"}));
  return result.succeeded() ? result.output : "";
}

std::vector<std::uint32_t> Desktop::pixels(const Rect& area) const {
  const Rect part = area.cut_to(whole_screen);
  if (part.width() < 1 || part.height() < 1) return {};
  // The server keeps its screen in an XWD file, which ends with the pixels, four bytes each.
  std::ifstream screen(path("Xvfb_screen0"), std::ios::binary);
  std::vector<std::uint32_t> all;
  std::vector<std::uint32_t> row(static_cast<std::size_t>(part.width()));
  for (int y = static_cast<int>(part.top); y < static_cast<int>(part.bottom); ++y) {
    const std::streamoff rows_to_end = static_cast<int>(whole_screen.height()) - y;
    screen.seekg(
        4 * (static_cast<int>(part.left) - rows_to_end * static_cast<int>(whole_screen.width())),
        std::ios::end);
    screen.read(reinterpret_cast<char*>(row.data()), 4 * std::ssize(row));
    for (const std::uint32_t value : row) all.push_back(value & 0xffffff);
  }
  return all;
}

}  // namespace casebook::viewer
