#include "simulator/support/row_names.hpp"

#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::testing {

std::vector<std::string> row_names(simulator::Opcode opcode) {
  std::vector<std::string> names;
  for (const simulator::OpcodeRow* row : simulator::all_opcode_rows()) {
    if (row->opcode == opcode) names.emplace_back(row->name);
  }
  return names;
}

}  // namespace casebook::testing
