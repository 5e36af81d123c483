#include <fmt/format.h>

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "evidence/file_name.hpp"
#include "evidence/frame_judge.hpp"
#include "evidence/render/json.hpp"
#include "evidence/samples.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

TEST(LogSamples, EachPastedLogGivesItsExpectedValues) {
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(fixture("logs/pasted"))) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".log") continue;
    SCOPED_TRACE(path.filename().string());
    std::ostringstream out;
    write_json(out, open_pack_or_log(path));
    const auto shown = nlohmann::json::parse(out.str());
    const auto expected =
        nlohmann::json::parse(read_file(path.replace_extension(".expected.json")));
    EXPECT_EQ(shown["reported_errors"], expected["reported_errors"]);
    ASSERT_EQ(shown["findings"].size(), expected["findings"]);
    for (const auto& field : expected["first"].items()) {
      EXPECT_EQ(shown["findings"][0].at(field.key()), field.value()) << field.key();
    }
    ++checked;
  }
  EXPECT_EQ(checked, 21);
}

TEST(LogSamples, TextAndXmlOfOneErrorAgree) {
  for (const std::string name : {"grid", "leak", "misaligned", "race", "tail", "uninit"}) {
    SCOPED_TRACE(name);
    const auto text = read_log(captured(name + ".log"));
    const auto xml = read_log(captured(name + ".xml"));
    EXPECT_TRUE(xml.complete);
    EXPECT_EQ(text.tool, xml.tool);
    ASSERT_EQ(text.findings.size(), xml.findings.size());
    for (std::size_t index = 0; index < text.findings.size(); ++index) {
      // They are of two runs, so the addresses differ.
      const auto essence = [](const Finding& f) {
        const Frame frame = fault_frame(f) != nullptr ? *fault_frame(f) : Frame{};
        return std::tuple(f.kind, f.space, f.access, f.size, f.thread, f.block, frame.line,
                          std::string(base_name(frame.file)), f.site->api_error,
                          f.site->related.size(), f.address.has_value());
      };
      EXPECT_TRUE(essence(text.findings[index]) == essence(xml.findings[index])) << index;
    }
  }
}

using Disguise = std::function<std::string(const std::string&)>;

Disguise each_line(const std::function<std::string(std::string, int)>& change) {
  return [=](const std::string& log) {
    std::string changed;
    int number = 0;
    for (const std::string_view line : split_lines(log)) {
      changed += change(std::string(line), ++number) + '\n';
    }
    return changed;
  };
}

Disguise prefixed(const std::string& format) {
  return each_line([=](const std::string& line, int number) {
    return fmt::format(fmt::runtime(format), number) + line;
  });
}

Disguise replacing(const std::string& from, const std::string& to) {
  return [=](std::string log) {
    for (std::size_t at = 0; (at = log.find(from, at)) != std::string::npos; at += to.size()) {
      log.replace(at, from.size(), to);
    }
    return log;
  };
}

Disguise as_utf16(const std::string& mark, bool big_endian) {
  return [=](const std::string& log) {
    std::string wide = mark;
    for (const char c : log) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return wide;
  };
}

std::map<std::string, Disguise> disguises() {
  return {
      {"CRLF", replacing("\n", "\r\n")},
      {"CR", replacing("\n", "\r")},
      {"byte-order mark", [](const std::string& log) { return "\xef\xbb\xbf" + log; }},
      {"UTF-16LE", as_utf16("\xff\xfe", false)},
      {"UTF-16BE", as_utf16("\xfe\xff", true)},
      {"UTF-16 with no mark", as_utf16("", false)},
      {"colour", each_line([](const std::string& l, int) { return "\x1b[1;31m" + l + "\x1b[0m"; })},
      {"CTest", prefixed("4: ")},
      {"mpirun", prefixed("[1,0]<stderr>:")},
      {"torchrun", prefixed("[rank0]:")},
      {"CI", prefixed("2026-01-31T09:30:{:02}.1234567Z ")},
      {"grep", prefixed("ci.log:{}:")},
      {"quote", prefixed("> ")},
      {"fence", [](const std::string& log) { return "```text\n" + log + "```\n"; }},
      {"entities", replacing("\"", "&quot;")},
      {"no-break spaces", replacing(" ", "\u00a0")},
      {"short marker", replacing("=========", "========")},
      {"own marker", replacing("=========", "CS>")},
      {"no marker", replacing("========= ", "")},
      {"no indentation", each_line([](const std::string& line, int) {
         return line.starts_with("===") ? "========= " + std::string(trim(line.substr(9))) : line;
       })},
      {"wrapped", each_line([](std::string line, int) {
         for (std::size_t at = 80; at < line.size(); at += 81) line.insert(at, "\n");
         return line;
       })},
  };
}

TEST(LogSamples, WhatSurroundsTheLinesChangesNothing) {
  for (const char* name : {"tail.log", "assert.log", "lanes.log", "race_hazard.log", "leak.log",
                           "stack.log", "trap.log", "clean.log", "cub_first_record.log"}) {
    const auto plain = read_log(captured(name));
    for (const auto& [how, disguise] : disguises()) {
      SCOPED_TRACE(fmt::format("{} with {}", name, how));
      const auto run = read_log(disguise(plain.log));
      EXPECT_TRUE(run.findings == plain.findings);
      EXPECT_EQ(run.reported_errors, plain.reported_errors);
      EXPECT_EQ(run.complete, plain.complete);
      if (how != "wrapped") {
        EXPECT_EQ(run.program_output, plain.program_output);
      }
    }
  }
}

TEST(LogSamples, NoBreakSpacesInXmlAreSpaces) {
  for (const char* name : {"tail.xml", "race.xml"}) {
    const auto run = read_log(replacing(" ", "\u00a0")(captured(name)));
    EXPECT_TRUE(run.findings == read_log(captured(name)).findings) << name;
  }
}

TEST(LogSamples, ALogCutAnywhereGivesWhatItHasAndIsIncomplete) {
  for (const char* name : {"tail.log", "race.xml"}) {
    const std::string log = captured(name);
    const std::size_t whole = read_log(log).findings.size();
    const std::size_t end = std::min(log.rfind(" error"), log.rfind("</Compute"));
    for (std::size_t size = 70; size < end; ++size) {
      const auto run = read_log(log.substr(0, size));
      ASSERT_FALSE(run.complete) << name << size;
      ASSERT_LE(run.findings.size(), whole) << name << size;
      if (size > 100) {
        ASSERT_GE(run.findings.size(), 1) << name << size;
      }
    }
  }
}

TEST(LogSamples, AFloodSharesOneSite) {
  const auto run = read_log(captured("mask.log"));
  EXPECT_EQ(run.findings.at(0).site, run.findings.at(16).site);
  EXPECT_EQ(run.findings.at(16).thread, (Index3{16, 0, 0}));
}

}  // namespace
}  // namespace casebook::evidence
