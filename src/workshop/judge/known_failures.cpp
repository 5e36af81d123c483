#include "workshop/judge/known_failures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "evidence/cpp_lexer.hpp"
#include "evidence/names.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"
#include "support/toml_table.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/solution.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

std::filesystem::path failures_file(const Case& exercise) {
  return exercise.solution_folder / "failures.toml";
}

std::string toml_string(std::string_view printable_text) {
  std::string quoted = "\"";
  for (const char letter : printable_text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string finding_signature(const evidence::Finding& finding) {
  std::string text = finding.site->title;
  if (finding.thread) text += ", thread " + evidence::format_index(*finding.thread);
  if (finding.block) text += ", block " + evidence::format_index(*finding.block);
  return text;
}

/// Sorted. Each is a lexeme with the one before it, so that moving a statement changes some.
using LexemePairs = std::vector<std::string>;

std::vector<std::string_view> code_lexemes(std::string_view text) {
  using Kind = evidence::Lexeme::Kind;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lexemes;
  evidence::CppLexer lexer;
  for (const std::string_view line : split_lines(text)) {
    for (const evidence::Lexeme& part : lexer.split(line)) {
      if (part.kind != Kind::space && part.kind != Kind::comment) lexemes.push_back(part.text);
    }
  }
  return lexemes;
}

LexemePairs lexeme_pairs(std::string_view text) {
  const std::vector<std::string_view> lexemes = code_lexemes(text);
  LexemePairs pairs;
  for (std::size_t at = 1; at < lexemes.size(); ++at) {
    pairs.push_back(fmt::format("{} {}", lexemes[at - 1], lexemes[at]));
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

std::size_t pairs_apart(const LexemePairs& one, const LexemePairs& other) {
  LexemePairs apart;
  std::set_symmetric_difference(one.begin(), one.end(), other.begin(), other.end(),
                                std::back_inserter(apart));
  return apart.size();
}

/// Of the first sources, which are the files that the learner edits.
std::string own_text(const Case& exercise, const std::vector<evidence::SourceFile>& sources) {
  std::string text;
  const std::size_t count = std::min(sources.size(), 1 + exercise.build.editable.size());
  for (std::size_t index = 0; index < count; ++index) text += sources[index].text + '\n';
  return text;
}

}  // namespace

std::string failure_signature(const CheckResult& result) {
  if (result.verdict != Verdict::fail || result.attempt.runs.empty()) return "";
  std::string outcomes;
  std::string first_failure;
  for (const TestResult& test : result.tests) {
    outcomes += name_of(test.status).front();
    if (first_failure.empty() && test.status == TestResult::Status::failed) {
      first_failure = fmt::format("; {}: {}", test.name, ellipsize(test.message, 400));
    }
  }
  std::replace(first_failure.begin(), first_failure.end(), '\n', ' ');
  const std::vector<evidence::Finding>& findings = result.findings();
  return printable_line(
      fmt::format("tests {}{}; {}", outcomes, first_failure,
                  findings.empty() ? result.reason : finding_signature(findings.front())));
}

KnownFailures KnownFailures::read(const Case& exercise) {
  const std::filesystem::path file = failures_file(exercise);
  if (!is_present(file)) return {};
  const TomlTable top = TomlTable::parse(read_file(file), file.string());
  top.allow_only({"toolkit", "failure"});
  KnownFailures known{top.string("toolkit")};
  for (const TomlTable& failure : top.tables("failure")) {
    failure.allow_only({"of", "signature"});
    known.signatures[failure.string("of")] = failure.string("signature");
  }
  return known;
}

void KnownFailures::write(const Case& exercise) const {
  std::string text = fmt::format(
      "# Written by `casebook verify --record`, from runs on the simulator.\ntoolkit = {}\n",
      toml_string(toolkit));
  for (const auto& [variant, signature] : signatures) {
    text += fmt::format("\n[[failure]]\nof = {}\nsignature = {}\n",
                        toml_string(printable_line(variant)), toml_string(signature));
  }
  write_file(failures_file(exercise), text);
}

std::optional<WrongFix> matching_wrong_fix(const Case& exercise, const CheckResult& result) {
  const std::string signature = failure_signature(result);
  if (signature.empty()) return std::nullopt;
  const std::string broken = own_text(exercise, shipped_kernel(exercise).files());
  const LexemePairs own = lexeme_pairs(own_text(exercise, result.attempt.sources));
  const std::size_t edit_size = pairs_apart(own, lexeme_pairs(broken));
  if (edit_size == 0) return std::nullopt;

  KnownFailures known = KnownFailures::read(exercise);
  // A finding alone, with no wrong value or failing input, is common to many mistakes.
  const bool a_test_failed =
      std::any_of(result.tests.begin(), result.tests.end(),
                  [](const auto& test) { return test.status == TestResult::Status::failed; });
  const bool tells_which =
      a_test_failed && known.signatures.contains("broken") &&
      std::count_if(known.signatures.begin(), known.signatures.end(),
                    [&](const auto& failure) { return failure.second == signature; }) == 1;
  std::optional<WrongFix> best;
  std::size_t best_distance = 0;
  for (const std::filesystem::path& file : patch_files(exercise, "wrong")) {
    const std::string text = read_file(file);
    const Patch patch = read_patch(text);
    const std::size_t distance =
        pairs_apart(own, lexeme_pairs(own_text(exercise, patched_kernel(exercise, text).files())));
    const bool fails_alike = known.signatures["wrong/" + file.stem().string()] == signature;
    // The very same code needs no signature, and so is recognised on a GPU too.
    const bool matches = distance == 0 || (fails_alike && (tells_which || distance < edit_size));
    if (!matches || (best && distance >= best_distance)) continue;
    best = {file.stem().string(), std::string(patch.title), std::string(patch.reason)};
    best_distance = distance;
  }
  return best;
}

bool is_untouched(const Case& exercise, const evidence::Pack& attempt) {
  return code_lexemes(own_text(exercise, attempt.sources)) ==
         code_lexemes(own_text(exercise, shipped_kernel(exercise).files()));
}

}  // namespace casebook::workshop
