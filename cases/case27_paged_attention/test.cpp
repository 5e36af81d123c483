#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using PagedAttention = harness::DeviceTest;

// What the pool's pages held before this batch got them.
enum class Past : std::uint8_t { kOrdinary, kOverflowed };

std::vector<Request> requests_of(const std::vector<int>& lengths) {
  std::vector<Request> requests;
  requests.reserve(lengths.size());
  for (const int length : lengths) requests.emplace_back(length, requests.size() + 1);
  return requests;
}

int table_width_for(const std::vector<Request>& requests) {
  int width = 0;
  for (const Request& request : requests) width = std::max(width, pages_for(request.length));
  return width;
}

int pages_for_all(const std::vector<Request>& requests) {
  int pages = 0;
  for (const Request& request : requests) pages += pages_for(request.length);
  return pages;
}

std::string name_of_element(std::size_t i) {
  return text("request ", i / kHeadSize, ", element ", i % kHeadSize);
}

bool have_same_bits(const std::vector<float>& a, const std::vector<float>& b) {
  return std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

// Requests in a pool, each in shuffled pages of its own. Spare entries of the tables are -1.
struct Server {
  Server(const std::vector<Request>& requests, Past past)
      : requests(requests),
        width(table_width_for(requests)),
        tables(requests.size() * width, -1),
        pool(pages_for_all(requests)) {
    const std::vector<int> pages = harness::random_permutation<int>(pages_for_all(requests));
    Request earlier(pages_for_all(requests) * kPageSize, 0);
    if (past == Past::kOverflowed) earlier.overflow();
    pool.store(earlier, pages.data());
    auto next = pages.begin();
    for (std::size_t i = 0; i < requests.size(); ++i) {
      for (int page = 0; page < pages_for(requests[i].length); ++page)
        tables[i * width + page] = *next++;
      pool.store(requests[i], &tables[i * width]);
    }
  }

  std::string name() const {
    constexpr std::size_t kListed = 8;
    std::string words = "contexts of";
    for (std::size_t i = 0; i < std::min(requests.size(), kListed); ++i) {
      words += text(' ', requests[i].length);
    }
    return words + (requests.size() > kListed ? " ..." : "") +
           (first_page == 0 ? "" : text(", from page ", first_page));
  }

  std::vector<float> attend() const {
    std::vector<float> queries;
    std::vector<int> lengths;
    for (const Request& request : requests) {
      queries.insert(queries.end(), request.query.begin(), request.query.end());
      lengths.push_back(request.length);
    }
    std::vector<int> numbered = tables;
    for (int& page : numbered) page += page < 0 ? 0 : first_page;
    const DeviceBuffer device_queries(queries);
    const DeviceBuffer device_lengths(lengths);
    const DeviceBuffer device_tables(numbered);
    const auto output = DeviceBuffer<float>::poisoned(queries.size());
    const std::int64_t skipped = std::int64_t{first_page} * kPageFloats;
    paged_attention(
        {pool.keys.array_starting_before(skipped), pool.values.array_starting_before(skipped)},
        {static_cast<int>(requests.size()), device_queries.data(), device_lengths.data(),
         device_tables.data(), width},
        output.data());
    harness::finish("attending to " + name());
    return output.download();
  }

  std::vector<float> attend_on_cpu() const {
    std::vector<float> output;
    for (const Request& request : requests) {
      for (const float element : request.attention_on_cpu()) output.push_back(element);
    }
    return output;
  }

  std::vector<Request> requests;
  int width;
  std::vector<int> tables;
  Pool pool;
  int first_page = 0;  // The pool is a window on a larger cache, from this page on.
};

void expect_attention(const Server& server) {
  const std::vector<float> keys = server.pool.keys.download();
  const std::vector<float> values = server.pool.values.download();
  harness::expect_matches(server.name(), server.attend(), server.attend_on_cpu(), name_of_element,
                          kTolerance);
  if (!have_same_bits(keys, server.pool.keys.download()) ||
      !have_same_bits(values, server.pool.values.download())) {
    ADD_FAILURE() << server.name() << ": the cache has changed";
  }
}

TEST_F(PagedAttention, ShortAndLongContexts) {
  expect_attention({requests_of({16, 1, 17, 100, kMaxContext}), Past::kOrdinary});
}

TEST_F(PagedAttention, RoundContexts) {
  expect_attention({requests_of({20, 40, 64, 100}), Past::kOverflowed});
}

TEST_F(PagedAttention, AsReported) { expect_attention({requests_of({17}), Past::kOverflowed}); }

TEST_F(PagedAttention, ManyContexts) {
  for (int length = 1; length <= 2 * kPageSize; ++length) {
    expect_attention({requests_of({length}), Past::kOverflowed});
  }
  expect_attention(
      {requests_of(harness::edge_sizes(1, kMaxContext - 1, {128}, 2)), Past::kOverflowed});
}

TEST_F(PagedAttention, ScoresBeyondTheRangeOfExp) {
  std::vector<Request> requests = requests_of({5, 37});
  for (Request& request : requests) {
    request.query[0] = request.length == 5 ? -200 : 200;
    for (int token = 0; token < request.length; ++token) request.keys[token * kHeadSize] = 1;
  }
  expect_attention({requests, Past::kOverflowed});
}

// The second request is the first 18 tokens of the first, in the same pages.
TEST_F(PagedAttention, SharedPages) {
  Server server(requests_of({30, 18}), Past::kOverflowed);
  server.requests[1].keys = server.requests[0].keys;
  server.requests[1].values = server.requests[0].values;
  std::copy_n(server.tables.begin(), server.width, server.tables.begin() + server.width);
  expect_attention(server);
}

TEST_F(PagedAttention, ValuesThatAreNotFinite) {
  constexpr int kNanElement = 5;
  constexpr int kInfiniteElement = 9;
  std::vector<Request> requests = requests_of({19});
  requests[0].values[18 * kHeadSize + kNanElement] = std::numeric_limits<float>::quiet_NaN();
  requests[0].values[17 * kHeadSize + kInfiniteElement] = std::numeric_limits<float>::infinity();
  const Server server(requests, Past::kOrdinary);
  std::vector<float> actual = server.attend();
  std::vector<float> expected = server.attend_on_cpu();
  if (!std::isnan(actual[kNanElement])) {
    ADD_FAILURE() << text("token 18 of 19 has NaN in element ", kNanElement,
                          " of its value, and the output hides it: got ", actual[kNanElement]);
  }
  actual[kNanElement] = expected[kNanElement] = 0;  // No NaN equals another.
  harness::expect_matches(server.name(), actual, expected, name_of_element, kTolerance);
}

// The weights of all tokens but the first round to 0, and 0 times NaN is still NaN.
TEST_F(PagedAttention, NanInATokenOfNoWeight) {
  constexpr int kLength = 7;
  std::vector<Request> requests = requests_of({kLength});
  requests[0].query[0] = 200;
  for (int token = 0; token < kLength; ++token) {
    requests[0].keys[token * kHeadSize] = token == 0 ? 1 : -1;
    requests[0].values[token * kHeadSize + token] = std::numeric_limits<float>::quiet_NaN();
  }
  const std::vector<float> actual = Server(requests, Past::kOrdinary).attend();
  for (int token = 0; token < kLength; ++token) {
    if (std::isnan(actual[token])) continue;
    FAIL() << text("token ", token, " of ", kLength, " has a very low score and NaN in element ",
                   token, " of its value, and the output hides it: got ", actual[token]);
  }
}

TEST_F(PagedAttention, LastPagesOfALargeCache) {
  Server server(requests_of({35, 9}), Past::kOverflowed);
  for (const std::int64_t floats : {harness::kTwoTo31, harness::kTwoTo32}) {
    server.first_page = static_cast<int>(floats / kPageFloats) - 2;
    expect_attention(server);
  }
}

TEST_F(PagedAttention, RepeatedCalls) {
  const Server server(requests_of({17, 3}), Past::kOverflowed);
  harness::expect_no_growth(server.name(), [&] { server.attend(); });
}

// All share one page. With a query of zeros, each gets the mean of its first few values.
TEST_F(PagedAttention, LargestBatch) {
  constexpr int kRequests = 100'000;
  constexpr int kLongest = 7;
  const Server server(requests_of({kLongest}), Past::kOverflowed);
  const std::vector<int> lengths = harness::random_values(kRequests, 1, kLongest);
  const DeviceBuffer device_lengths(lengths);
  const DeviceBuffer tables{std::vector<int>(kRequests)};
  auto queries = DeviceBuffer<float>::uninitialized(kRequests * kHeadSize);
  queries.fill_bytes(0);
  const auto output = DeviceBuffer<float>::poisoned(queries.size());
  const harness::Sample sample(text(kRequests, " requests"), {}, [&] {
    paged_attention({server.pool.keys.data(), server.pool.values.data()},
                    {kRequests, queries.data(), device_lengths.data(), tables.data(), 1},
                    output.data());
  });
  const auto expected = [&](std::size_t i) {
    const int length = lengths[i / kHeadSize];
    float sum = 0;
    for (int token = 0; token < length; ++token) {
      sum += server.requests[0].values[token * kHeadSize + i % kHeadSize];
    }
    return sum / length;
  };
  harness::expect_right(sample.compare_to_end(output, expected, name_of_element, kTolerance));
}

}  // namespace
