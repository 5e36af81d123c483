#pragma once

#include <cstdint>
#include <string>

#include "evidence/finding.hpp"
#include "simulator/checks/reporter.hpp"
#include "simulator/machine/launch.hpp"

namespace casebook::simulator {

/// Fills in what the findings of every check have in common, and sends them to the reporter.
class Findings {
 public:
  Findings(Reporter& reporter, bool traced) : reporter_(&reporter), traced_(traced) {}

  /// Counts one error. If true, report() must follow.
  bool admit() const { return reporter_->admit(); }
  bool traced() const { return traced_; }
  void report(evidence::Finding finding, evidence::Site site) const;

  evidence::Site kernel_site(const Launch& launch, std::string title,
                             evidence::Frames frames) const;
  evidence::Frames host_frames(const HostStack& stack) const;
  /// The device's frames for malloc and free in a kernel, else the host's.
  evidence::Frames frames_of(const CallSite& call) const;
  /// Adds where the allocation was made and, if it was, released.
  void relate(evidence::Site& site, const Allocation& allocation) const;
  /// Adds the step that makes the allocation, unless it is a variable. `sequel` ends its sentence.
  void add_allocation_step(evidence::Trace& trace, const Allocation& allocation,
                           const std::string& sequel = "") const;

 private:
  Reporter* reporter_;
  bool traced_;
};

evidence::NearestAllocation position_against(std::uint64_t address, std::uint64_t base,
                                             std::uint64_t size);

evidence::TraceValue address_value(std::string name, std::uint64_t address);
evidence::TraceValue count_value(std::string name, std::uint64_t count);

}  // namespace casebook::simulator
