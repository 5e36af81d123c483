// A step and a change of thread in each panel of Inspect, against a frame of the First Error page.
#include <fmt/format.h>

#include <algorithm>

#include "frames.hpp"
#include "support/files.hpp"
#include "viewer/app/local_workbench.hpp"

namespace casebook::viewer {
namespace {

class StepTimer {
 public:
  /// Draws frames until nothing is under way. Returns the longest, in milliseconds.
  double open(const std::string& target, Page page) {
    workbench_.open(target);
    double longest = settle();
    controller_.handle({Action::show_page, static_cast<int>(page)});
    longest = std::max(longest, settle());
    if (workbench_.content().recordings.awaiting_consent)
      controller_.handle({Action::consent_to_run});
    longest = std::max(longest, settle());
    if (page == Page::inspect && controller_.inspector().debugger() == nullptr) {
      throw std::runtime_error(workbench_.content().recordings.error);
    }
    return longest;
  }

  double best_time(std::span<const Request> requests = {}) {
    double best = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
      best = std::min(best, milliseconds_per_frame(controller_, view_, requests));
    }
    return best;
  }

  /// Near the end of the thread's steps, where there is most history behind them.
  double slowest_panel(std::span<const Request> requests) {
    controller_.handle({Action::debug, 0, "compare thread 1"});
    controller_.handle({Action::debug, 0, "continue"});
    controller_.handle({Action::debug, 0, "reverse-step 9"});
    double slowest = 0;
    for (int panel = 0; panel < std::ssize(panel_names); ++panel) {
      controller_.handle({Action::show_panel, panel});
      slowest = std::max(slowest, best_time(requests));
    }
    return slowest;
  }

 private:
  double settle() {
    std::chrono::duration<double, std::milli> longest{};
    const Content& content = workbench_.content();
    do {
      const auto start = std::chrono::steady_clock::now();
      draw_frame(controller_, view_);
      longest = std::max<decltype(longest)>(longest, std::chrono::steady_clock::now() - start);
    } while (!content.loading.empty() || !content.recordings.progress.empty());
    return longest.count();
  }

  LocalWorkbench workbench_{workshop::Installation::locate(), {}};
  Controller controller_{workbench_, {}, Page::first_error};
  View view_{controller_, Size{1440, 860}, Window::Visibility::shown};
};

void measure(const std::string& long_program) {
  const TemporaryFolder folder;
  setenv(workshop::workspace_variable, (folder.path() / "work").c_str(), 1);
  StepTimer timer;
  timer.open("case17", Page::first_error);
  const double ordinary = timer.best_time();
  const std::array steps{Request{Action::backward}, Request{Action::forward}};
  const std::array threads{Request{Action::step_thread, 1}, Request{Action::step_thread, -1}};
  for (const std::string& target : {std::string("case17"), long_program}) {
    const double longest = timer.open(target, Page::inspect);
    fmt::print(
        "inspect {}: a step {:.2f} and a change of thread {:.2f} (target 1.5) of a frame of {:.1f} "
        "ms; the longest frame while recording took {:.0f} ms\n",
        std::filesystem::path(target).filename().string(), timer.slowest_panel(steps) / ordinary,
        timer.slowest_panel(threads) / ordinary, ordinary, longest);
  }
}

}  // namespace
}  // namespace casebook::viewer

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  casebook::viewer::measure(argv[1]);
}
