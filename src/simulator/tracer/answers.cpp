#include "simulator/tracer/answers.hpp"

#include <algorithm>

#include "simulator/checks/places.hpp"
#include "simulator/machine/address_space.hpp"
#include "simulator/machine/module.hpp"
#include "simulator/tracer/explain.hpp"
#include "simulator/tracer/missed_write.hpp"

namespace casebook::simulator::tracer {
namespace {

using Reply = facts::Answer::Outcome;

/// Which of a line's values is the line's: what it stores or sets, else its test or a part of it.
int weight_of(const Value& value) {
  if (value.operation == Operation::stored || value.operation == Operation::updated) return 5;
  if (value.role == Role::assigned || value.role == Role::returned) return 4;
  if (value.operation == Operation::test) return 3;
  if (value.role == Role::argument || value.role == Role::address) return 2;
  return value.inputs.empty() || value.operation == Operation::copy ? 0 : 1;
}

}  // namespace

bool Answerer::is_asked(rec::Line line) const {
  if (line.number != question_.line || line.file == none) return false;
  const std::string& path = flow_.program.lines().path(line);
  if (question_.file.empty()) return flow_.program.lines().is_own(line);
  return path == question_.file || path.ends_with('/' + question_.file);
}

Thread Answerer::asked_thread(const BlockTape& block) const {
  return thread_of(block, question_.thread.value_or(Index3{}));
}

evidence::Finding Answerer::answer(Reply outcome, std::optional<Thread> thread) {
  answer_.outcome = outcome;
  evidence::TraceFacts known{answer_, chronicle_.finish()};
  evidence::Finding finding{.address = address_};
  evidence::Site site;
  if (thread) {
    finding.thread = index_in(thread->launch().shape.block, thread->number);
    finding.block = thread->block->index;
    site = {.device_frames = {answer_.asked},
            .host_frames = flow_.symbolize(thread->launch().host_stack),
            .launch = thread->launch().shape};
  }
  site.facts = std::make_shared<const evidence::TraceFacts>(std::move(known));
  finding.site = std::make_shared<const evidence::Site>(std::move(site));
  return finding;
}

std::optional<evidence::Finding> Answerer::about_line(const BlockTape& block) {
  std::optional<Thread> thread;
  for (unsigned warp = 0; warp < block.warps.size() && !thread; ++warp) {
    LaneMask lanes = 0;
    for (const Tape::Entry& entry : block.warps[warp].entries()) {
      const bool counts = !flow_.program.plan(*entry.instruction, *entry.call).is_silent;
      if (counts && is_asked(flow_.program.where(*entry.instruction, *entry.call).line))
        lanes |= entry.lanes;
    }
    const Thread asked = asked_thread(block);
    if (question_.thread) lanes &= asked.number / warp_size == warp ? lane_bit(asked.lane()) : 0;
    if (lanes != 0) thread = {&block, warp * warp_size + first_lane(lanes)};
  }
  if (!thread) return std::nullopt;
  const Life& life = flow_.life_of(*thread);
  std::optional<ValueId> chief;
  for (ValueId id = life.first; id < life.end; ++id) {
    const Value& value = flow_.graph[id];
    if (is_asked(value.spot.where.line) &&
        weight_of(value) >= (chief ? weight_of(flow_.graph[*chief]) : 1))
      chief = id;
  }
  // A barrier has no value, but something let it run.
  const Step* const step =
      flow_.last_step(*thread, [&](const Step& any) { return is_asked(any.spot.where.line); });
  if (step != nullptr) answer_.asked = flow_.program.frame(step->spot.where);
  if (!chief && step != nullptr) chief = step->guard;
  if (chief) start_at_value(flow_, chronicle_, *chief);
  return answer(Reply::of_line, thread);
}

std::optional<evidence::Finding> Answerer::about_line_not_run(const BlockTape& block) {
  const Thread thread = asked_thread(block);
  for (const Function* function : reachable_functions(*thread.launch().kernel)) {
    const recorder::FunctionPlan& plan = flow_.program.plan(*function);
    const auto there =
        std::ranges::find_if(plan.instructions, [&](const recorder::InstructionPlan& planned) {
          return !planned.is_silent && is_asked(planned.place.line);
        });
    if (there == plan.instructions.end()) continue;
    const std::optional<ValueId> refusal =
        refusal_of(flow_, thread, *function, function->code[there - plan.instructions.begin()]);
    if (!refusal) continue;
    answer_.asked = flow_.program.frame(there->place.line);
    chronicle_.start_at(*refusal, facts::Deed::Bearing::skips_line, question_.line);
    return answer(Reply::not_run, thread);
  }
  return std::nullopt;
}

evidence::Finding Answerer::about_division(Thread thread) {
  const Step& step = flow_.life_of(thread).steps.back();
  answer_.asked = flow_.program.frame(step.spot.where);
  chronicle_.start_at(step.results.at(0));
  return answer(Reply::divided, thread);
}

evidence::Finding Answerer::about_division(const HostOverflow& on_host) {
  chronicle_.host.add_definitions(definitions_on(flow_.program.sources(), on_host.where), {}, 0);
  chronicle_.host.add(
      {.kind = facts::Deed::Kind::host_overflow, .where = on_host.where, .turn = on_host.turn}, {});
  return answer(Reply::divided, std::nullopt);
}

evidence::Finding Answerer::about_variable(const BlockTape& block) {
  const Thread thread = asked_thread(block);
  const Life& life = flow_.life_of(thread);
  answer_.subject = question_.variable;
  for (ValueId id = life.end; id-- > life.first;) {
    const Value& value = flow_.graph[id];
    if (value.name != question_.variable || value.role == Role::read ||
        value.role == Role::returned)
      continue;
    answer_.asked = flow_.program.frame(value.spot.where);
    if (value.operation == Operation::parameter || value.operation == Operation::special) {
      chronicle_.host.use(value, 0);
    } else {
      start_at_value(flow_, chronicle_, id);
    }
    return answer(Reply::of_value, thread);
  }
  return answer(Reply::unknown, std::nullopt);
}

evidence::Finding Answerer::about_byte(std::uint64_t address, std::uint64_t writes,
                                       const BlockTape* block) {
  answer_.subject = question_.variable;
  answer_.object = flow_.object_at(address, block != nullptr ? &block->launch->launch : nullptr);
  address_ = within_space(address);
  if (!answer_.object) return answer(Reply::unknown, std::nullopt);
  const std::optional<ValueId> writer = flow_.writer_of(address, writes, block);
  const Value* const written = writer ? &flow_.graph[*writer] : nullptr;
  if (written != nullptr && (written->operation != Operation::written || written->writer ||
                             flow_.tapes.writes()[written->origin].call == nullptr)) {
    start_at_value(flow_, chronicle_, *writer);
    return answer(Reply::of_value, std::nullopt);
  }
  const bool is_seen_whole =
      answer_.object->is_shared() ||
      (answer_.object->kind == facts::MemoryObject::Kind::device &&
       !flow_.tapes.writes().has_gaps(answer_.object->base, answer_.object->size));
  if (!writer && !is_seen_whole) return answer(Reply::unknown, std::nullopt);
  if (writer) chronicle_.start_at(*writer);
  if (!writer || question_.wrong_output)
    tell_missed_write(flow_, chronicle_, *answer_.object, address, writes, block,
                      writer.has_value());
  return answer(!writer                  ? Reply::unwritten
                : question_.wrong_output ? Reply::only_by_host
                                         : Reply::of_value,
                std::nullopt);
}

}  // namespace casebook::simulator::tracer
