#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/device_buffer.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// A document is written together with its answer, so no second parser is needed.
struct Document {
  std::string text;
  std::int64_t sum = 0;
};

// Post `post` of a discussion and all that follows from it. Each post draws `fanout` replies, until
// there are `posts` in all.
inline Document discussion(int posts, int fanout, int likes, int post = 0) {
  Document document{harness::text(R"({"post":{"likes":)", likes + post, R"(,"replies":[)"),
                    likes + post};
  const int first_reply = post * fanout + 1;
  for (int reply = first_reply; reply < first_reply + fanout && reply < posts; ++reply) {
    const Document inner = discussion(posts, fanout, likes, reply);
    document.text += (reply == first_reply ? "" : ",") + inner.text;
    document.sum += inner.sum;
  }
  document.text += "]}}";
  return document;
}

// A day on a forum: one discussion has `posts` posts, and the others have one.
inline std::vector<Document> forum(int rows, int posts, int fanout) {
  std::vector<Document> documents(rows);
  for (int row = 0; row < rows; ++row) {
    documents[row] = discussion(row == rows * 3 / 4 ? posts : 1, fanout, row);
  }
  return documents;
}

inline harness::DeviceBuffer<char> device_string(const std::string& text) {
  return harness::DeviceBuffer(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
}

inline std::string name_of_row(std::size_t row) { return harness::text("row ", row); }

// Only the text from `first_byte` on has memory, and the documents begin there.
inline harness::Outcome run_query(const std::string& input, const std::vector<Document>& documents,
                                  const std::string& parent = "post",
                                  const std::string& child = "likes", std::int64_t first_byte = 0) {
  std::vector<char> text;
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> expected;
  for (const Document& document : documents) {
    starts.push_back(first_byte + static_cast<std::int64_t>(text.size()));
    text.insert(text.end(), document.text.begin(), document.text.end());
    expected.push_back(document.sum);
  }
  const harness::DeviceBuffer device_text(text);
  const harness::DeviceBuffer device_starts(starts);
  const auto device_parent = device_string(parent);
  const auto device_child = device_string(child);
  // Poison would read as kRejected.
  const harness::DeviceBuffer sums(std::vector<std::int64_t>(documents.size(), -999));
  sum_at_path({device_text.array_starting_before(first_byte), device_starts.data(),
               static_cast<int>(documents.size())},
              {device_parent.data(), device_child.data()}, sums.data());
  harness::finish("querying " + input);
  return {input, harness::differences(sums.download(), expected, name_of_row)};
}
