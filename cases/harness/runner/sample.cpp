#include "harness/sample.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <utility>

#include "harness/cuda_check.hpp"
#include "harness/export_table.hpp"
#include "harness/verdict.hpp"

namespace harness {
namespace {

// The simulator's export table, which docs/simulator.md describes.
struct SampleTable {
  struct Summary {
    std::uint64_t launches, sampled_launches, skipped_launches, sampled_copies;
    std::uint64_t blocks, blocks_run, blocks_cut, reported_blocks_run;
  };

  cudaError_t (*begin)(const uint3* reported_blocks, std::size_t count);
  cudaError_t (*end)(Summary* summary);
  std::size_t (*written)(const void* buffer, std::uint64_t (*stretches)[2], std::size_t capacity);
};

const SampleTable* sample_table() { return export_table<SampleTable>("casebook.sample1"); }

std::string in_words(const SampleTable::Summary& summary) {
  std::string words = summary.blocks == 0
                          ? "a large copy was made in part"
                          : text(summary.blocks_run, " of ", summary.blocks, " blocks");
  if (summary.blocks_run < summary.blocks) {
    words += text(" (the first, the last, ",
                  summary.reported_blocks_run != 0 ? "the reported, " : "", "and seeded ones)");
  }
  if (summary.blocks_cut != 0) words += text(", ", summary.blocks_cut, " of them cut short");
  if (summary.skipped_launches != 0) {
    words += text("; ", summary.skipped_launches, " of ", summary.launches,
                  " launches needed what was left out, and were not judged");
  }
  return words;
}

}  // namespace

bool is_simulated() { return sample_table() != nullptr; }

Sample::Sample(std::string input, const std::vector<uint3>& reported_blocks,
               const std::function<void()>& call)
    : input_(std::move(input)) {
  const std::string action = "running " + input_;
  const SampleTable* const table = sample_table();
  if (table != nullptr) check(table->begin(reported_blocks.data(), reported_blocks.size()), action);
  SampleTable::Summary summary{};
  const auto end = [&] {
    if (table != nullptr) table->end(&summary);
  };
  try {
    call();
    finish(action);
  } catch (...) {
    end();
    throw;
  }
  end();
  is_partial_ = summary.sampled_launches + summary.skipped_launches + summary.sampled_copies != 0;
  lacks_only_whole_blocks_ =
      is_partial_ && summary.blocks_cut + summary.skipped_launches + summary.sampled_copies == 0;
  if (is_partial_) report_sample(input_ + ": " + in_words(summary) + ".");
}

bool Sample::stops_short_in(const void* output, std::size_t bytes) const {
  if (!lacks_only_whole_blocks_) return false;
  std::uint64_t ends[2][2];
  const std::size_t found = sample_table()->written(output, ends, 2);
  return found != 0 && ends[found - 1][1] < bytes - bytes / 10;
}

std::vector<Sample::Stretch> Sample::stretches_to_compare(const void* buffer, std::size_t count,
                                                          std::size_t element_size) const {
  constexpr std::size_t kMostStretches = 256;
  constexpr std::size_t kLongestStretch = 64;
  std::vector<Stretch> stretches;
  const auto add_both_ends = [&](std::size_t first, std::size_t end) {
    const std::size_t head = std::min(end - first, kLongestStretch);
    const std::size_t tail = std::min(end - first - head, kLongestStretch);
    stretches.push_back({first, head});
    if (tail != 0) stretches.push_back({end - tail, tail});
  };
  if (is_partial_) {
    std::uint64_t bytes[kMostStretches][2];
    const std::size_t found = sample_table()->written(buffer, bytes, kMostStretches);
    for (std::size_t i = 0; i < found; ++i) {
      const std::size_t first = (bytes[i][0] + element_size - 1) / element_size;
      const std::size_t end = bytes[i][1] / element_size;
      if (first < end) add_both_ends(first, end);
    }
    return stretches;
  }
  // All of it ran, so any part will do: both ends of equal pieces.
  const std::size_t piece = std::max(count / kMostStretches, 2 * kLongestStretch);
  for (std::size_t first = 0; first < count; first += piece) {
    add_both_ends(first, std::min(first + piece, count));
  }
  return stretches;
}

}  // namespace harness
