#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "evidence/logs/read_log.hpp"
#include "evidence/walkthrough/subject.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "testing/paths.hpp"

namespace casebook::evidence {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

inline std::filesystem::path fixture(const std::string& name) {
  return testing::source_dir() / "tests/evidence/fixtures" / name;
}

inline std::string captured(const std::string& name) {
  return read_file(fixture("logs/captured/" + name));
}

/// Puts the tool's marker before each line.
inline std::string marked(std::initializer_list<std::string_view> lines) {
  std::string log;
  for (const std::string_view line : lines) log.append("========= ").append(line) += '\n';
  return log;
}

inline Subject subject_of(std::string log) {
  Subject subject;
  subject.pack.runs.push_back(read_log(std::move(log)));
  return subject;
}

/// The message of the InputError that `action` throws.
template <typename Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline bool operator==(const Finding& a, const Finding& b) {
  return std::tie(a.kind, a.space, a.access, a.size, a.thread, a.block, a.address, a.nearest,
                  *a.site) == std::tie(b.kind, b.space, b.access, b.size, b.thread, b.block,
                                       b.address, b.nearest, *b.site);
}

}  // namespace casebook::evidence
