#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/logs/read_log.hpp"
#include "evidence/names.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/checks/all_checks.hpp"
#include "simulator/support/ptx_kernel.hpp"

namespace casebook::testing {

/// A fragment of PTX under every check. It also has `tile`, 1024 shared bytes, at %r19.
class CheckedKernel : public PtxKernel, private simulator::Reporter {
 public:
  enum class Buffer : bool { unwritten, written };

  explicit CheckedKernel(std::string_view fragment, Buffer state = Buffer::written,
                         std::string_view preamble = "")
      : PtxKernel("mov.u32 %r19, tile;" + std::string(fragment),
                  ".shared .align 16 .b8 tile[1024];" + std::string(preamble)) {
    if (state == Buffer::written) host_access(buffer, evidence::Access::write, 0, buffer.size);
  }

  void host_access(const simulator::Allocation& allocation, evidence::Access access,
                   std::uint64_t offset, std::uint64_t size,
                   const simulator::Allocation* source = nullptr) {
    machine.notify(&simulator::Observer::on_host_access,
                   simulator::HostAccess{allocation, offset, size, access, {}, source});
  }

  /// Runs it, and gives each finding as "KIND@LINE ".
  std::string check(std::uint32_t threads = 32, std::uint32_t blocks = 1) {
    findings.clear();
    run(threads, blocks);
    std::string summary;
    for (const evidence::Finding& finding : findings) {
      summary += std::string(evidence::name_of(finding.kind)) + '@' +
                 std::to_string(finding.site->device_frames.at(0).line) + ' ';
    }
    return summary;
  }

  /// The text of the first finding's steps, a line each.
  std::string story() const {
    std::string text;
    for (const evidence::TraceStep& step : findings.at(0).site->trace) {
      text += std::to_string(step.where.line) + ": " + step.text + '\n';
    }
    return text;
  }

  std::vector<evidence::Finding> findings;
  std::vector<std::string> remarks;

 private:
  bool admit() override { return true; }
  /// Through the log, whose reader words the steps.
  void report(const evidence::Finding& finding) override {
    findings.push_back(
        evidence::read_log(evidence::simulator_log::finding_line(finding)).findings.at(0));
  }
  void remark(const evidence::facts::UnfencedReader& reader) override {
    remarks.push_back(
        evidence::read_log(evidence::simulator_log::remark_line(reader)).remarks.at(0));
  }
  /// A stack's first address stands for its line.
  evidence::Frames host_frames(const simulator::HostStack& stack) override {
    if (stack.empty()) return {};
    return {{.function = "main", .file = "host.cpp", .line = static_cast<int>(stack[0])}};
  }

  simulator::AllChecks checks_{machine, *this, {.trace = true}};
};

}  // namespace casebook::testing
