// The time of one frame of the First Error page: a log of 120,000 records against one of 100.
#include <fmt/format.h>

#include <algorithm>

#include "frames.hpp"
#include "support/files.hpp"
#include "viewer/app/local_workbench.hpp"
#include "viewer/screen/view.hpp"

namespace casebook::viewer {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int huge_records = 120'000;
constexpr int small_records = 100;
constexpr int rounds = 3;

/// Threads of one kernel, each a little further past the end of its buffer, on one of three lines.
std::string flood_log(int records) {
  std::string log = "========= COMPUTE-SANITIZER\n";
  for (int i = 0; i < records; ++i) {
    log += fmt::format(
        "========= Invalid __global__ write of size 4 bytes\n"
        "=========     at void scale<float>(const T1 *, T1 *, int, int)+0x1750 in scale.cu:{}\n"
        "=========     by thread ({},0,0) in block ({},0,0)\n"
        "=========     Access to {:#x} is out of bounds\n"
        "=========     and is {} bytes after the nearest allocation at 0x7f0000000000 of size "
        "4,096 bytes\n"
        "=========     Saved host backtrace up to driver entry point at kernel launch time\n"
        "=========         Host Frame: main [0x146c] in scale\n"
        "========= \n",
        10 + i % 3, i % 256, 4 + i / 256, 0x7f0000001000 + 4LL * i, 4 * i + 1);
  }
  return log + fmt::format("========= ERROR SUMMARY: {} errors\n", records);
}

/// Opens the log while drawing frames. Returns the longest of them, in milliseconds.
double open_while_drawing(LocalWorkbench& workbench, Controller& controller, View& view,
                          const std::filesystem::path& log) {
  workbench.open(log);
  std::chrono::duration<double, std::milli> longest{};
  while (!workbench.content().loading.empty()) {
    const auto start = Clock::now();
    draw_frame(controller, view);
    longest = std::max<decltype(longest)>(longest, Clock::now() - start);
  }
  if (!workbench.content().load_error.empty())
    throw std::runtime_error(workbench.content().load_error);
  return longest.count();
}

void measure() {
  const TemporaryFolder folder;
  setenv(workshop::workspace_variable, (folder.path() / "work").c_str(), 1);
  write_file(folder.path() / "small.log", flood_log(small_records));
  write_file(folder.path() / "huge.log", flood_log(huge_records));

  LocalWorkbench workbench(workshop::Installation::locate(), {});
  Controller controller(workbench, {}, Page::first_error);
  View view(controller, Size{1440, 860}, Window::Visibility::shown);
  double small = HUGE_VAL;
  double huge = HUGE_VAL;
  double longest_while_loading = 0;
  for (int round = 0; round < rounds; ++round) {
    open_while_drawing(workbench, controller, view, folder.path() / "small.log");
    small = std::min(small, milliseconds_per_frame(controller, view));
    longest_while_loading =
        std::max(longest_while_loading,
                 open_while_drawing(workbench, controller, view, folder.path() / "huge.log"));
    huge = std::min(huge, milliseconds_per_frame(controller, view));
  }
  fmt::print(
      "viewer frame: {:.2f} (target 1.5) with {:.1f} ms of CPU for {} records and {:.1f} ms for "
      "{}; "
      "the longest frame while loading took {:.0f} ms\n",
      huge / small, huge, huge_records, small, small_records, longest_while_loading);
}

}  // namespace
}  // namespace casebook::viewer

int main() { casebook::viewer::measure(); }
