#pragma once

#include <optional>

#include "evidence/facts/question.hpp"
#include "evidence/facts/trace_facts.hpp"
#include "simulator/tracer/chronicle.hpp"

namespace casebook::simulator::tracer {

/// Answers questions about values, each as a finding that is no error.
class Answerer {
 public:
  Answerer(Flow& flow, const std::vector<HostOverflow>& overflows, const facts::Question& question)
      : flow_(flow), chronicle_(flow, overflows), question_(question) {}

  /// None unless the thread that was asked for, or else any of the block, has run the line.
  std::optional<evidence::Finding> about_line(const BlockTape& block);
  /// Why the thread that was asked for, or the first, did not; none if it never came near.
  std::optional<evidence::Finding> about_line_not_run(const BlockTape& block);
  /// The thread has just run it.
  evidence::Finding about_division(Thread thread);
  evidence::Finding about_division(const HostOverflow& on_host);
  evidence::Finding about_variable(const BlockTape& block);
  /// As it was after so many writes of the log. A shared one needs its block.
  evidence::Finding about_byte(std::uint64_t address, std::uint64_t writes, const BlockTape* block);

 private:
  bool is_asked(rec::Line line) const;
  Thread asked_thread(const BlockTape& block) const;
  evidence::Finding answer(facts::Answer::Outcome outcome, std::optional<Thread> thread);

  Flow& flow_;
  Chronicle chronicle_;
  const facts::Question& question_;
  facts::Answer answer_;
  std::optional<std::uint64_t> address_;
};

}  // namespace casebook::simulator::tracer
