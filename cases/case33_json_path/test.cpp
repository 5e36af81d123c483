#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using JsonPath = harness::DeviceTest;

// `depth` objects and lists, one in another, for the path `$..a.b`. Numbers stand before and after
// each inner one, so a level must still know its own key when that one has closed.
Document seeded_document(int depth, std::uint64_t seed) {
  harness::Random random(seed);
  Document document;
  std::string end;
  bool is_parent = false;
  for (int level = 1; level <= depth; ++level) {
    const int before = random.between(0, 99);
    const int after = random.between(0, 99);
    const bool is_list = random.between(0, 3) == 0;
    if (is_parent && !is_list) document.sum += level < depth ? before + after : before;
    is_parent = !is_list && random.between(0, 1) == 0;
    document.text += text(is_list ? "[" : R"({"b":)", before);
    end.insert(0, is_list ? "]" : "}");
    if (level == depth) break;
    document.text += is_list ? "," : is_parent ? R"(,"a":)" : R"(,"c":)";
    end.insert(0, text(is_list ? "," : R"(,"b":)", after));
  }
  document.text += end;
  if (depth > kMaxDepth) document.sum = kRejected;
  return document;
}

TEST_F(JsonPath, WhatThePathSelects) {
  const std::vector<Document> documents{
      {"{}", 0},
      {"[]", 0},
      {R"({"b":1})", 0},
      {R"({"a":7,"b":1})", 0},
      {R"({"a":{"b":987654320}})", 987654320},
      {R"({"a":{"c":1,"b":2,"bb":4},"aa":{"b":8}})", 2},
      {R"({"a":[{"b":1},2],"c":{"b":4}})", 0},
      {R"({"a":{"b":[1],"c":{"b":2}}})", 0},
      {R"({"a":{"a":{"b":1},"b":2}})", 3},
      {R"([{"a":{"b":1}},[],{},5,{"a":{"b":20}}])", 21},
      {R"({"a":{"}]":1,"{[,":2,"\":":4,"b":8}})", 8},
  };
  expect_right(run_query("small documents", documents, "a", "b"));
}

TEST_F(JsonPath, Keys) {
  expect_right(run_query("escaped keys", {{R"({"a\"":{"\\":5,"\\\\":6}})", 5}}, "a\"", "\\"));
  const std::string key(kKeySize - 1, 'k');
  const std::string other = key.substr(1) + 'x';
  const Document document{
      text("{\"", key, "\":{\"", key, "\":1,\"", other, "\":2},\"", other, "\":{\"", key, "\":4}}"),
      1};
  expect_right(run_query("the longest keys", {document}, key, key));
}

TEST_F(JsonPath, LongDocument) {
  Document document{"[0"};
  for (int i = 0; i < 200; ++i) {
    document.text += R"(,{"a":{"b":999999999}})";
    document.sum += 999'999'999;
  }
  document.text += ']';
  expect_right(run_query("a list of 200 objects", {document}, "a", "b"));
}

TEST_F(JsonPath, EdgeShapes) {
  for (const int rows : harness::edge_sizes(1, 257, {64}, 1)) {
    expect_right(run_query(text(rows, " rows"), std::vector(rows, Document{R"({"a":{"b":3}})", 3}),
                           "a", "b"));
  }
  for (const std::int64_t first_byte : {harness::kTwoTo31 - 50, harness::kTwoTo32 - 50}) {
    expect_right(run_query(text("text from byte ", first_byte), std::vector(4, discussion(1, 1, 9)),
                           "post", "likes", first_byte));
  }
}

TEST_F(JsonPath, AsReported) { expect_right(run_query("the forum", forum(100, 10, 1))); }

TEST_F(JsonPath, SeededDocuments) {
  std::vector<Document> documents;
  for (const int depth : harness::edge_sizes(1, kMaxDepth, {8, 16, kMaxDepth})) {
    documents.push_back(seeded_document(depth, depth));
    documents.push_back(seeded_document(depth, depth + 100));
  }
  expect_right(run_query("seeded documents", documents, "a", "b"));
}

TEST_F(JsonPath, RejectedAmongOthers) {
  for (const int depth : {kMaxDepth + 1, 300}) {
    const std::vector<Document> documents{
        seeded_document(3, 1),
        seeded_document(depth, 2),
        {std::string(depth, '[') + std::string(depth, ']'), kRejected},
        seeded_document(kMaxDepth, 3)};
    expect_right(run_query(text("documents of up to ", depth, " levels"), documents, "a", "b"));
  }
}

// Row r is document r % 3.
struct RepeatedRows {
  explicit RepeatedRows(int rows)
      : starts(starts_of(rows)), sums(DeviceBuffer<std::int64_t>::poisoned(rows)) {}

  static std::vector<std::int64_t> starts_of(int rows) {
    std::vector<std::int64_t> starts(rows);
    for (int row = 0; row < rows; ++row) starts[row] = row % 3 * 13;
    return starts;
  }

  void run() const {
    sum_at_path({json.data(), starts.data(), static_cast<int>(sums.size())},
                {key.data(), key.data()}, sums.data());
  }

  DeviceBuffer<char> json = device_string(R"({"a":{"a":1}}{"a":{"a":2}}{"a":{"a":3}})");
  DeviceBuffer<char> key = device_string("a");
  DeviceBuffer<std::int64_t> starts;
  DeviceBuffer<std::int64_t> sums;
};

TEST_F(JsonPath, ManyQueries) {
  const RepeatedRows query(3);
  harness::expect_no_growth("3 rows", [&] { query.run(); });
  std::size_t stack_bytes = 0;
  harness::check(cudaDeviceGetLimit(&stack_bytes, cudaLimitStackSize), "reading a limit");
  if (stack_bytes <= 4096) return;
  harness::remark(text("The stack limit is now ", stack_bytes, " bytes. A GPU sets that aside for ",
                       "every thread that it can hold, and another build may need more. A loop ",
                       "needs no such setting."));
}

TEST_F(JsonPath, LargestNumberOfRows) {
  const RepeatedRows query(1'000'000);
  const harness::Sample sample("a million rows", {}, [&] { query.run(); });
  const auto expected = [](std::size_t row) { return static_cast<std::int64_t>(row % 3 + 1); };
  expect_right(sample.compare_to_end(query.sums, expected, name_of_row));
}

}  // namespace
