#include "simulator/running/simulated_run.hpp"

#include <algorithm>

#include "evidence/frame_judge.hpp"
#include "evidence/logs/read_log.hpp"
#include "evidence/simulator_log.hpp"
#include "support/files.hpp"
#include "testing/paths.hpp"
#include "workshop/system/process.hpp"

namespace casebook::testing {

SimulatedRun simulate(const std::filesystem::path& program, const std::string& scenario,
                      const std::map<std::string, std::string>& environment) {
  const TemporaryFolder folder;
  const std::filesystem::path log = folder.path() / "log";
  workshop::Command command{
      .arguments = {"sh", "-c", R"(exec "$0" $1 2>errors)", program, scenario},
      .folder = folder.path(),
      .environment = {{"LD_LIBRARY_PATH", binary_dir() / "lib/casebook/simulator"},
                      {evidence::simulator_log::log_variable, log}},
      .timeout = std::chrono::seconds(300),
      .kept_output = std::size_t{16} << 20};
  for (const auto& [name, value] : environment) command.environment[name] = value;
  const workshop::ProcessResult result = workshop::run_process(command);

  const bool exited = result.ending == workshop::ProcessResult::Ending::exited;
  return {.log = std::filesystem::exists(log) ? evidence::read_log_file(log) : evidence::Run{},
          .output = result.output,
          .errors = read_file(folder.path() / "errors"),
          .status = exited ? result.code : -1};
}

int line_holding(const std::filesystem::path& source, const std::string& text) {
  const std::string code = read_file(source);
  const std::size_t place = code.find(text);
  if (place == std::string::npos) return 0;
  return 1 + static_cast<int>(std::count(code.data(), code.data() + place, '\n'));
}

int user_line(const evidence::Finding& finding) {
  const evidence::Frame* frame = evidence::FrameJudge().user_frame(finding);
  return frame != nullptr ? frame->line : 0;
}

}  // namespace casebook::testing
