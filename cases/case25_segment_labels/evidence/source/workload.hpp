#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"
#include "pool.hpp"

// A column as a query meets it: about a third of its rows are null, and hold no elements.
inline std::vector<int> random_offsets(int segments, int elements, std::uint64_t seed) {
  harness::Random random(seed);
  std::vector<int> rows = harness::random_permutation<int>(segments, seed);
  rows.resize(segments - segments / 3);
  std::vector<int> offsets(segments + 1);
  for (int i = 0; i < elements; ++i)
    ++offsets[rows[random.between<std::size_t>(0, rows.size() - 1)] + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

inline std::string listed(const std::vector<int>& offsets) {
  constexpr std::size_t kShown = 16;
  std::string words;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (i < kShown / 2 || i + kShown / 2 >= offsets.size()) {
      words += harness::text(i == 0 ? "" : " ", offsets[i]);
    } else if (i == kShown / 2) {
      words += " ...";
    }
  }
  return words;
}

struct QueryOutcome {
  harness::Outcome labels;
  harness::Outcome prices;
};

// Labels a column of lists, in a table that also has a column of prices.
inline QueryOutcome run_query(const std::vector<int>& offsets, bool pooled) {
  using harness::text;
  const int segments = static_cast<int>(offsets.size()) - 1;
  std::vector<int> expected;
  for (int s = 0; s < segments; ++s)
    expected.insert(expected.end(), offsets[s + 1] - offsets[s], s);
  std::vector<int> prices(segments);
  std::iota(prices.begin(), prices.end(), 500);

  Pool pool(pooled);
  const int* device_offsets = pool.copy_of(offsets);
  int* labels = pool.copy_of(std::vector<int>(expected.size(), -1));
  const int* device_prices = pool.copy_of(prices);

  const std::string input = text("offsets ", listed(offsets), pooled ? ", in a pool" : "");
  label_segments({device_offsets, segments, static_cast<int>(expected.size())}, labels);
  harness::finish("labelling " + input);

  const auto compare = [&](const char* name, const int* column, const std::vector<int>& wanted) {
    const auto describe = [&](std::size_t i) { return text(name, '[', i, ']'); };
    return harness::Outcome{
        input, harness::differences(harness::download(column, wanted.size()), wanted, describe)};
  };
  return {compare("labels", labels, expected), compare("prices", device_prices, prices)};
}
