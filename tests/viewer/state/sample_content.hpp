#pragma once

#include "viewer/state/navigation.hpp"

namespace casebook::viewer {

inline evidence::Place place_at(int line, std::size_t source = 0) {
  return {source, line, "kernel.cu", line, "kernel.cu:" + std::to_string(line)};
}

/// The second of three cases, with two errors and, if `spoilers`, three steps on lines 5, 8 and 20.
inline Content sample_content(bool spoilers) {
  using evidence::MarkKind;
  Content content;
  content.course.modules = {{"One", "", {{"a"}, {"b"}}}, {"Two", "", {{"c"}}}};
  evidence::Walkthrough walkthrough;
  walkthrough.sources = {{.name = "kernel.cu", .file = "kernel.cu"},
                         {.name = "library.cuh", .file = "library.cuh"}};
  walkthrough.first_error.summary = "ERROR SUMMARY: 2 errors";
  walkthrough.first_error.errors = {
      {.place = place_at(20),
       .lines = {"Invalid write"},
       .marks = {{place_at(300, 1), MarkKind::fault, "fault"},
                 {place_at(20), MarkKind::related, "called here"}}},
      {.place = place_at(30), .lines = {"Invalid read"}, .marks = {{place_at(30)}}}};
  if (spoilers) {
    walkthrough.cause = {.steps = {{{place_at(5), MarkKind::step, "1"}},
                                   {{place_at(8), MarkKind::origin, "2"}},
                                   {{place_at(20), MarkKind::fault, "3"}}}};
  }
  content.document =
      Document{std::move(walkthrough), Exercise{.entry = {"b"}, .kernel_sources = {0}}};
  return content;
}

}  // namespace casebook::viewer
