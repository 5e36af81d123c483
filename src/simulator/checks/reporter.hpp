#pragma once

#include "evidence/facts/remarks.hpp"
#include "evidence/finding.hpp"
#include "simulator/machine/device_memory.hpp"

namespace casebook::simulator {

/// Where checks send what they find.
class Reporter {
 public:
  virtual ~Reporter() = default;

  /// Counts one error. False if it is past the print limit; else the caller must call report().
  virtual bool admit() = 0;
  virtual void report(const evidence::Finding& finding) = 0;
  virtual void remark(const evidence::facts::UnfencedReader& reader) = 0;
  virtual evidence::Frames host_frames(const HostStack& stack) = 0;
};

}  // namespace casebook::simulator
