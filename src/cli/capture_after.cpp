#include "cli/capture_after.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/shared/console.hpp"
#include "evidence/pack/layout.hpp"
#include "evidence/render/json.hpp"
#include "evidence/walkthrough/proof_page.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {
namespace {

/// The log of a program that we did not build names no file once it is clean. So the snapshots
/// of the failure say which files to take.
void add_counterparts(const evidence::Pack& failure, const std::filesystem::path& root,
                      evidence::Pack& fixed) {
  for (const evidence::SourceFile& source : failure.sources) {
    std::error_code error;
    if (std::ranges::count(fixed.sources, source.name, &evidence::SourceFile::name) != 0 ||
        !std::filesystem::is_regular_file(root / source.name, error)) {
      continue;
    }
    fixed.sources.push_back(
        {source.name, decode_text(read_file(root / source.name, evidence::max_text_bytes))});
  }
}

void print_proof(const Context& context, const evidence::ProofPage& proof,
                 const std::filesystem::path& folder) {
  using enum evidence::Proof::Verdict;
  print_paragraph(fmt::format("Added the run of the fixed code to {}\n", shown_path(folder)), 0,
                  Style::bold);
  const auto [word, style] = proof.verdict == confirmed ? std::pair{"CONFIRMED", Style::green}
                             : proof.verdict == failed  ? std::pair{"NOT FIXED", Style::red}
                                                        : std::pair{"UNPROVEN", Style::yellow};
  print_beside("  " + paint(style, fit(word, 12)), 14, proof.reason);
  for (const evidence::ProofPage::Fate& fate : proof.fates) {
    std::string label(name_of(fate.kind));
    std::ranges::replace(label, '_', ' ');
    print_beside("  " + fit(label, 12), 14, fate.text);
  }
  for (const std::string& remark : proof.remarks) print_paragraph(remark, 14, Style::dim);
  const std::string pack = shell_word(folder);
  print_next({{context.command("show " + pack + " --page 5"), "read the change"},
              {context.command("export " + pack + " -o report.html"), "make a page to share"}});
}

}  // namespace

CaptureOptions options_to_prove(CaptureOptions options) {
  using evidence::Backend;
  if (!workshop::is_present(options.output / evidence::manifest_file)) {
    throw InputError(fmt::format(
        "--after adds to a pack, and {} is none. First capture the failure there, without --after",
        options.output.string()));
  }
  const evidence::Pack failure = evidence::load_pack(options.output);
  const evidence::Run& first = evidence::primary_run(failure);
  if (!options.run.backend && first.backend == Backend::cpu) options.run.backend = Backend::cpu;
  workshop::CaptureOptions& settings = options.settings;
  for (const evidence::Run& run : failure.runs) {
    const auto has = [&](evidence::Kind kind) {
      return std::ranges::count(run.findings, kind, &evidence::Finding::kind) != 0;
    };
    settings.leak_check |= has(evidence::Kind::leak);
    // Nothing in a run says whether floats were watched, so they must be.
    settings.floats |= has(evidence::Kind::not_finite);
    if (run.schedule == evidence::Schedule::hostile && settings.schedules.empty() &&
        options.run.backend == Backend::cpu) {
      settings.schedules = {evidence::Schedule::lockstep, evidence::Schedule::hostile};
    }
  }
  // The pages tell the story of the failure, and Inspect steps through that.
  settings.records = false;
  settings.traces = !options.why.empty();
  return options;
}

evidence::Proof::Verdict add_fixed_capture(const Context& context, const CaptureOptions& options,
                                           const workshop::Capture& capture,
                                           const evidence::GateReport& gate) {
  // Read only now, since a run may take minutes.
  evidence::Pack pack = evidence::load_pack(options.output);
  evidence::Pack fixed = capture.pack;
  if (!fixed.recipe) add_counterparts(pack, options.settings.source_root.value_or("."), fixed);
  pack.after.push_back(std::move(fixed));
  evidence::save_pack(pack, options.output, evidence::Replace::yes);

  const evidence::ProofPage proof = evidence::proof_page(pack).value_or(evidence::ProofPage{});
  if (context.json) {
    evidence::write_fixed_json(std::cout, pack, &gate);
  } else {
    print_proof(context, proof, options.output);
  }
  return proof.verdict;
}

}  // namespace casebook::cli
