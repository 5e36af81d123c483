#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "evidence/pages/compose.hpp"

// For the files of this folder: a page in the making, and the parts that several pages have.
namespace casebook::evidence {

struct Composer {
  const Walkthrough& walkthrough;
  const Reader& reader;
  ComposedPage page;

  void add(Block next) { page.blocks.push_back(std::move(next)); }
  /// The page's own name, unless it is given another.
  void title(Tone tone, std::string headline, const Place& place = {}, std::string_view name = {});

  /// A heading and its block, unless there is nothing to put in it.
  template <typename Type, typename Item, typename... Rest>
  void section(std::string_view heading, std::vector<Item> items, Rest... rest) {
    if (items.empty()) return;
    add(block::Heading{std::string(heading)});
    add(Type{std::move(items), rest...});
  }

  /// Of `count` errors or steps, the one that the reader asks for.
  std::size_t select(std::size_t count, std::size_t at_first = 0);

  void source(block::Source marked);
};

void compose_guide(Composer& out);
void compose_first_error(Composer& out);
void compose_context(Composer& out);
void compose_root_cause(Composer& out, const CausePage& cause);
void compose_fix(Composer& out);
void compose_attempt(Composer& out, const Learner& learner);
void compose_trial(Composer& out, const Learner& learner, const Trial& trial);
/// The First Error page of a plain run, for a learner who is to pick the tool.
void compose_tool_question(Composer& out);

Tone tone_of(Proof::Verdict verdict);

void add_run_picker(Composer& out);
void add_trial_form(Composer& out, const Learner& learner);

/// All of a case's brief but its title, which the page has.
void add_brief(Composer& out, std::span<const markdown::Block> brief);
/// Just what the learner is asked to do.
void add_task(Composer& out);

/// The record with `summary` below it, and its cards.
void add_record(Composer& out, const ErrorView& error, std::string summary);
void add_error_source(Composer& out, const ErrorView& error);
void add_suggestions(Composer& out, const ErrorView& error);
/// Those that show something.
std::vector<Block> error_pictures(const ErrorView& error);
/// All about the selected error of a run that has any, and the list to select from.
void add_error_report(Composer& out);
void add_raw_log(Composer& out);

}  // namespace casebook::evidence
