#include "workshop/course/exam.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>
#include <system_error>

#include "evidence/names.hpp"
#include "evidence/pack/exam_pack.hpp"
#include "evidence/pack/layout.hpp"
#include "evidence/pack/pack.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/markdown.hpp"
#include "support/text.hpp"
#include "support/toml_text.hpp"
#include "workshop/system/folders.hpp"

// Each part lists what goes in, so that whatever a case gains later stays out of an exam.
namespace casebook::workshop {
namespace {

std::string toml_list(std::string_view key, std::span<const std::string> texts) {
  return texts.empty() ? "" : fmt::format("{} = {}\n", key, toml_array(texts));
}

std::string tools_list(const std::vector<evidence::Tool>& tools) {
  std::vector<std::string> names;
  names.reserve(tools.size());
  for (const evidence::Tool tool : tools) names.emplace_back(name_of(tool));
  return toml_list("tools", names);
}

std::string build_table(const BuildSettings& build) {
  std::string table = "\n[build]\n" + toml_list("nvcc_flags", build.nvcc_flags) +
                      toml_list("sources", build.sources) + toml_list("editable", build.editable);
  if (build.architecture != 0)
    table += fmt::format("architecture = \"sm_{}\"\n", build.architecture);
  return table;
}

std::string check_table(const CheckSettings& check) {
  return fmt::format(
      "\n[check]\n{}{}plain_run = {}\nlarge_runs_plain = {}\ntimeout_seconds = {}\nmemory_mib = "
      "{}\n",
      tools_list(check.tools), toml_list("sanitizer_flags", check.sanitizer_flags), check.plain_run,
      check.large_runs_plain, check.timeout.count(), check.memory_mib);
}

std::string repro_table(const ReproSettings& repro) {
  std::string table = fmt::format("\n[repro]\n{}cpu_args = {}\n{}", toml_list("args", repro.args),
                                  toml_array(repro.cpu_args), tools_list(repro.tools));
  if (repro.print_limit) table += fmt::format("print_limit = {}\n", *repro.print_limit);
  if (const auto& only = repro.only_block) {
    table += fmt::format("kernel = {}\nblock = [{}]\n", toml_string(only->kernel),
                         fmt::join(only->block, ", "));
  }
  return table;
}

std::string exam_manifest(const Case& exercise, std::size_t hints) {
  // Without this, `run --tool memcheck` would not ask for the leak that the evidence shows.
  const char* const leak = exercise.is_about_a_leak() ? "\n[expect.cpu]\nkind = \"leak\"\n" : "";
  return fmt::format(
      "format = 1\nexam = true\ntitle = {}\nsymptom = {}\ndifficulty = {}\n{}{}{}{}{}",
      toml_string(exercise.title), toml_string(exercise.symptom), exercise.difficulty,
      toml_list("hints", std::span(exercise.hints).first(std::min(hints, exercise.hints.size()))),
      build_table(exercise.build), check_table(exercise.check), repro_table(exercise.repro), leak);
}

/// Without its folded spoilers, and the comments that no page shows.
std::string exam_brief(std::string_view original) {
  std::string text;
  for (const std::string_view line : split_lines(original)) text.append(line) += '\n';
  for (const markdown::Block& block : markdown::read_blocks(original)) {
    if (block.kind == markdown::Block::Kind::details) {
      text.erase(std::min(text.find(block.text), text.size()), block.text.size());
    }
  }
  for (std::size_t at = 0; (at = text.find("<!--", at)) != text.npos;) {
    const std::size_t end = text.find("-->", at);
    text.erase(at, end == text.npos ? end : end + 3 - at);
  }
  return std::string(trim(text)) + '\n';
}

void write_exam_case(const Case& exercise, const std::filesystem::path& folder, std::size_t hints) {
  if (!is_present(exercise.pack_folder() / evidence::manifest_file)) {
    throw InputError(fmt::format("{} has no evidence yet: `casebook capture {}` records it",
                                 exercise.name, exercise.short_name()));
  }
  evidence::save_exam_pack(evidence::load_pack(exercise.pack_folder()),
                           folder / exercise.pack_folder().filename());
  write_file(folder / "case.toml", exam_manifest(exercise, hints));
  if (is_present(exercise.brief_file())) {
    write_file(folder / exercise.brief_file().filename(),
               exam_brief(read_file(exercise.brief_file())));
  }
  const auto copy = [&](const std::filesystem::path& name) {
    write_file(folder / name, read_file(exercise.folder / name));
  };
  for (const char* name : {broken_file_name, "test.cpp", "repro.cpp"}) copy(name);
  for (const std::string& name : exercise.build.sources) copy(name);
  for (const std::filesystem::path& header : headers_in(exercise.folder)) copy(header.filename());
  if (!exercise.picture.empty()) copy("picture.txt");
}

}  // namespace

void export_exam(const std::vector<const Case*>& cases, const std::filesystem::path& folder,
                 std::size_t hints) {
  const std::filesystem::path destination = resolved_folder(folder);
  std::error_code error;
  if (is_present(destination) &&
      (!std::filesystem::is_directory(destination, error) || !entries_of(destination).empty())) {
    throw InputError(
        fmt::format("{} is there already: name a new or empty folder", folder.string()));
  }
  std::filesystem::create_directories(destination.parent_path(), error);
  const TemporaryFolder staging(destination.parent_path());
  const std::filesystem::path staged = staging.path() / "exam";
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const Case* exercise : cases) {
    if (std::ranges::count(names, exercise->name) != 0) {
      throw InputError(fmt::format("{} is named twice", exercise->name));
    }
    write_exam_case(*exercise, staged / exercise->name, hints);
    names.push_back(exercise->name);
  }
  write_file(staged / "path.toml",
             "format = 1\n\n[[module]]\nname = \"exam\"\ntitle = \"Exam\"\n"
             "summary = \"Find each cause, and fix it.\"\n" +
                 toml_list("cases", names));
  std::filesystem::rename(staged, destination, error);
  if (!error) return;
  throw EnvironmentError(fmt::format("cannot write {}: {}", folder.string(), error.message()));
}

}  // namespace casebook::workshop
