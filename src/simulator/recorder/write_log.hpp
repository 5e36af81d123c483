#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <unordered_map>

#include "simulator/checks/memory_objects.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/recorder/lines.hpp"

namespace casebook::simulator::recorder {

/// The run's latest writes, to say who wrote the bytes that a block finds.
class WriteLog {
 public:
  /// By the host, or by threads that follow each other, each `stride` bytes after the one before.
  struct Write {
    std::uint64_t address = 0;  ///< generic
    std::uint64_t size = 0;
    const char* call = nullptr;  ///< null for a kernel
    Line line;
    Id launch = none;
    Index3 block{};
    std::uint16_t first_thread = 0;
    std::uint16_t stride = 0;
    bool is_atomic = false;
    std::uint64_t source = 0;  ///< of a copy from other device memory; generic
  };

  WriteLog(Lines& lines, Symbolize symbolize) : lines_(lines), symbolize_(std::move(symbolize)) {}

  void add(const MemoryAccess& access, Id launch);
  void add(const AsyncCopy& copy, Id launch);
  void add(const HostAccess& access, const char* call);

  /// The number of the next write. They count from the run's first.
  std::uint64_t now() const { return forgotten_ + writes_.size(); }
  std::uint64_t first_kept() const { return forgotten_; }
  const Write& operator[](std::uint64_t number) const { return writes_[number - forgotten_]; }
  /// Whether any byte of the object may have been written by something that is not here.
  bool has_gaps(std::uint64_t address, std::uint64_t size) const;

 private:
  void push(const Write& write);

  Lines& lines_;
  Symbolize symbolize_;
  std::deque<Write> writes_;
  std::uint64_t forgotten_ = 0;
  std::set<std::uint64_t> gaps_;  ///< pages in which such writes begin
  std::unordered_map<std::uint64_t, Line> line_of_path_;
};

}  // namespace casebook::simulator::recorder
