#include "workshop/run/retrace.hpp"

#include <algorithm>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/simulator_log.hpp"

namespace casebook::workshop {
namespace {

/// Each reaches one block or launch further back.
constexpr int most_runs = 4;

}  // namespace

std::shared_ptr<const evidence::Run> retrace(const Device& simulator, RunRequest request,
                                             evidence::facts::Question question,
                                             const std::stop_token& stop) {
  std::shared_ptr<const evidence::Run> answered;
  request.tool = evidence::Tool::simulator;
  request.print_limit = 0;
  for (int count = 0; count < most_runs; ++count) {
    request.environment[evidence::simulator_log::question_variable] = to_text(question);
    evidence::Run run = execute(simulator, request, stop).run;
    if (evidence::finding_with_history(run) == nullptr) break;
    answered = std::make_shared<const evidence::Run>(std::move(run));
    const auto& history = evidence::finding_with_history(*answered)->site->facts->history;
    const std::size_t known = question.blocks.size();
    if (!history) break;
    for (const evidence::facts::WantedBlock& block : history->untraced) {
      if (std::ranges::count(question.blocks, block) == 0) question.blocks.push_back(block);
    }
    if (question.blocks.size() == known) break;
  }
  return answered;
}

}  // namespace casebook::workshop
