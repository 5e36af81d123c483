#include "simulator/machine/decode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "simulator/machine/decoder.hpp"
#include "simulator/machine/flow_order.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/machine/warp.hpp"
#include "simulator/ptx/parser.hpp"

namespace casebook::simulator {
namespace {

void throw_unsupported(Warp& warp, const Instruction& instruction, LaneMask) {
  const Strand& strand = warp.running();
  throw Unsupported(strand.activation->function->lacks[instruction.detail], strand.frames());
}

Instruction decode_instruction(Symbols& symbols, const ptx::Instruction& syntax) {
  Decoder decoder(symbols, syntax);
  try {
    decoder.bind_guard();
    const Opcode* opcode = find_opcode(decoder.instruction.opcode(), decoder.last_type());
    if (opcode == nullptr || !syntax.is_readable) decoder.reject();
    decoder.instruction.execute = opcode->decode(decoder);
    decoder.require_all_used();
    return decoder.instruction;
  } catch (const Unsupported& unsupported) {
    std::vector<std::string>& lacks = symbols.function().lacks;
    lacks.emplace_back(unsupported.what());
    return {.execute = throw_unsupported,
            .guarded = decoder.instruction.guarded,
            .guard = decoder.instruction.guard,
            .detail = static_cast<std::uint32_t>(lacks.size() - 1),
            .syntax = &syntax};
  }
}

void rank_instructions(Function& function) {
  FlowGraph graph(function.code.size());
  for (std::uint32_t index = 0; index < graph.size(); ++index) {
    const Instruction& instruction = function.code[index];
    const std::string_view opcode = instruction.steers ? instruction.opcode() : "";
    if (opcode == "bra") graph[index] = {instruction.detail};
    if (opcode == "brx") graph[index] = function.branch_tables[instruction.detail];
    const bool leaves = opcode == "bra" || opcode == "brx" || opcode == "ret" || opcode == "exit";
    if (!leaves || instruction.guarded) graph[index].push_back(index + 1);
  }
  std::uint32_t rank = 0;
  for (const std::uint32_t index : flow_order(graph)) function.code[index].rank = rank++;
}

}  // namespace

bool Instruction::has_modifier(std::string_view modifier) const {
  const std::vector<std::string_view> modifiers = modifiers_of(syntax->mnemonic);
  return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

void decode(Function& function) {
  if (!function.code.empty()) return;
  try {
    function.body = ptx::parse_body(function.syntax->body);
  } catch (const ptx::SyntaxError& error) {
    throw Unsupported(fmt::format("the PTX of {} ({})", function.name(), error.what()));
  }
  // Control may run off the end, and a label may stand there.
  const int last_location = static_cast<int>(function.body.locations.size()) - 1;
  function.body.instructions.push_back({.mnemonic = "ret", .location = last_location});

  Symbols symbols(function);
  function.code.reserve(function.body.instructions.size());
  for (const ptx::Instruction& syntax : function.body.instructions) {
    function.code.push_back(decode_instruction(symbols, syntax));
  }
  rank_instructions(function);
}

}  // namespace casebook::simulator
