#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "evidence/facts/question.hpp"
#include "simulator/checks/findings.hpp"
#include "simulator/tracer/host_deeds.hpp"
#include "simulator/tracer/not_finite.hpp"

namespace casebook::simulator::tracer {

/// Follows a whole run: gives findings their histories, or answers the question that it was asked.
class Session final : public Observer {
 public:
  /// What it needs of the runtime.
  struct Host {
    Findings findings;
    /// Logs the finding, and ends the program.
    std::function<void(const evidence::Finding&)> conclude;
    std::function<void(const std::string&)> report_partial;
  };

  /// It attaches itself to the machine, after the checks.
  Session(std::optional<facts::Question> question, bool watches_floats, Machine& machine,
          Host host);

  void begin_work(const char* call) { tapes_.begin_work(call); }
  /// The finding to log in its place; none if a question leaves no room for it.
  std::optional<evidence::Finding> with_history(const evidence::Finding& finding);
  void note(HostOverflow overflow);
  /// The recording has come to the end of the visit that the question names.
  void answer_in(const Block& block);
  /// A test found that byte of a buffer wrong, which it had copied from the device.
  void answer_for_output(std::uint64_t buffer, std::uint64_t size, std::uint64_t offset,
                         const std::string& name);
  /// The program ends.
  void finish();

  void on_host_access(const HostAccess& access) override;
  void on_launch_end(const Launch& launch, Outcome outcome) override;
  void on_block_begin(const Block& block) override;
  void on_block_end(const Block& block) override;
  void on_access(const MemoryAccess& access) override;
  void before_instruction(const Warp& warp, const Instruction& instruction,
                          LaneMask lanes) override;
  void after_instruction(const Warp& warp, const Instruction& instruction, LaneMask lanes) override;

 private:
  struct Download {
    std::uint64_t device_address = 0;
    std::uint64_t size = 0;
    std::uint64_t writes = 0;
  };
  /// A store to global memory that may be of a NaN or an infinity.
  struct Suspect {
    const Allocation* allocation = nullptr;
    LaneMask lanes = 0;
  };

  Flow new_flow() { return {tapes_, machine_, program_, host_.findings.symbolize()}; }
  void try_line(const Block& block);
  void judge_store(const Warp& warp, const Instruction& instruction, const Suspect& suspect);
  void conclude(evidence::Finding answer) const;

  std::optional<facts::Question> question_;
  Machine& machine_;
  Host host_;
  Program program_;
  Tapes tapes_;
  std::vector<HostOverflow> overflows_;
  std::set<evidence::Kind> explained_;
  std::map<std::uint64_t, Download> downloads_;  ///< by their host addresses
  std::set<const Block*> running_;
  std::optional<evidence::Finding> not_run_;
  std::optional<unsigned> divider_;  ///< the thread whose instruction is dividing by zero

  std::optional<FloatSieve> sieve_;
  Suspect suspect_;
  std::map<std::uint64_t, unsigned> stores_judged_;  ///< by call path
  bool has_met_optimised_code_ = false;
  bool has_met_half_overflow_ = false;
};

}  // namespace casebook::simulator::tracer
