#include "simulator/machine/decode.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "simulator/machine/decoder.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/machine/loops.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/matrix/lowering.hpp"
#include "simulator/machine/straight_code.hpp"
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
    decoder.require(syntax.is_readable);
    const OpcodeRow& row = take_row(decoder);
    decoder.mean(row.opcode);
    decoder.instruction.name = DisplayName(row.name);
    decoder.instruction.execute = row.decode(decoder);
    decoder.require_all_used();
    return decoder.instruction;
  } catch (const Unsupported& unsupported) {
    std::vector<std::string>& lacks = symbols.function().lacks;
    lacks.emplace_back(unsupported.what());
    return {.execute = throw_unsupported,
            .effects = effects_of(Opcode::unsupported),
            .guarded = decoder.instruction.guarded,
            .guard = decoder.instruction.guard,
            .detail = static_cast<std::uint32_t>(lacks.size() - 1),
            .location = syntax.location};
  }
}

}  // namespace

void decode(Function& function) {
  if (!function.code.empty()) return;
  ptx::Body body;
  try {
    body = ptx::parse_body(function.syntax->body);
    write_out_matrix_accesses(body);
  } catch (const ptx::SyntaxError& error) {
    throw Unsupported(fmt::format("the PTX of {} ({})", function.name(), error.what()));
  }
  // Control may run off the end, and a label may stand there.
  const int last_location = static_cast<int>(body.locations.size()) - 1;
  body.instructions.push_back({.mnemonic = "ret", .location = last_location});
  function.body = std::make_shared<const ptx::Body>(std::move(body));

  Symbols symbols(function);
  function.code.reserve(function.body->instructions.size());
  for (const ptx::Instruction& syntax : function.body->instructions)
    function.code.push_back(decode_instruction(symbols, syntax));
  analyse_flow(function);
  find_straight_code(function);
  function.module->machine().decoded_functions.push_back(&function);
}

}  // namespace casebook::simulator
