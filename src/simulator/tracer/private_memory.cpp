#include "simulator/tracer/private_memory.hpp"

#include <algorithm>
#include <cstring>

namespace casebook::simulator::tracer {

PrivateMemory::Bytes PrivateMemory::bytes_of(ValueId value) const {
  if (const auto pieces = pieces_.find(value); pieces != pieces_.end()) return pieces->second;
  const Value& whole = graph_[value];
  Bytes bytes;
  if (whole.operation == Operation::extend && graph_[whole.inputs[0]].type.bytes == 1) {
    bytes = bytes_of(whole.inputs[0]);
  }
  while (bytes.size() < whole.type.bytes) {
    bytes.push_back({value, static_cast<std::uint32_t>(bytes.size())});
  }
  return bytes;
}

void PrivateMemory::store(std::uint64_t address, ValueId value, unsigned size) {
  const Bytes bytes = bytes_of(value);
  for (unsigned index = 0; index < size && index < bytes.size(); ++index) {
    memory_[address + index] = bytes[index];
  }
}

void PrivateMemory::copy(std::uint64_t to, std::uint64_t from, unsigned size) {
  forget(to, size);
  for (unsigned index = 0; index < size; ++index) {
    const auto source = memory_.find(from + index);
    if (source != memory_.end()) memory_.emplace(to + index, source->second);
  }
}

void PrivateMemory::forget(std::uint64_t address, unsigned size) {
  for (unsigned index = 0; index < size; ++index) memory_.erase(address + index);
}

ValueId PrivateMemory::load(std::uint64_t address, Value seen) {
  const ValueId unknown = graph_.add(seen);
  Bytes bytes;
  for (std::uint32_t index = 0; index < seen.type.bytes; ++index) {
    const auto byte = memory_.find(address + index);
    bytes.push_back(byte != memory_.end() ? byte->second : Byte{unknown, index});
  }
  return assemble(bytes, std::move(seen));
}

ValueId PrivateMemory::load_kernel_parameter(std::uint32_t offset, Value seen) {
  Bytes bytes;
  for (unsigned index = 0; index < seen.type.bytes; ++index) {
    bytes.push_back({std::nullopt, offset + index});
  }
  return assemble(bytes, std::move(seen));
}

ValueId PrivateMemory::repack(std::span<const ValueId> values, unsigned first, Value seen) {
  Bytes bytes;
  for (const ValueId value : values) {
    const Bytes more = bytes_of(value);
    bytes.insert(bytes.end(), more.begin(), more.end());
  }
  if (bytes.size() < first + seen.type.bytes) return graph_.add(std::move(seen));
  return assemble({bytes.begin() + first, bytes.begin() + first + seen.type.bytes}, seen);
}

ValueId PrivateMemory::assemble(const Bytes& bytes, Value seen) {
  const Byte first = bytes.front();
  bool is_one_run = true;
  for (std::uint32_t index = 0; index < bytes.size(); ++index) {
    is_one_run &= bytes[index] == Byte{first.value, first.index + index};
  }
  if (is_one_run && first.value && graph_[*first.value].type.bytes == bytes.size()) {
    return *first.value;
  }
  ValueId result = 0;
  if (!is_one_run) {
    seen.operation = Operation::pieces;
    for (const Byte& byte : bytes) {
      if (byte.value && std::ranges::count(seen.inputs, *byte.value) == 0)
        seen.inputs.push_back(*byte.value);
    }
    result = graph_.add(std::move(seen));
  } else if (first.value) {
    result = part_of(*first.value, first.index, std::move(seen));
  } else {
    result = parameter_at(first.index, std::move(seen));
  }
  if (graph_[result].operation != Operation::narrow || bytes.size() < 4) pieces_[result] = bytes;
  return result;
}

ValueId PrivateMemory::part_of(ValueId whole, std::uint32_t first, Value seen) {
  Value& source = graph_[whole];
  if (first != 0 && seen.type.bytes > 1) graph_[graph_.behind_names(whole)].is_split = true;
  if (source.operation == Operation::loaded) {
    // A struct is fetched in pieces that ignore its members.
    Value part = source;
    part.type = seen.type;
    part.bits = seen.bits;
    part.origin += first;
    return graph_.add(std::move(part));
  }
  const bool is_low_part = first == 0 && source.type.is_integer() && seen.type.is_integer();
  seen.operation = is_low_part ? Operation::narrow : Operation::pieces;
  seen.inputs = {whole};
  return graph_.add(std::move(seen));
}

ValueId PrivateMemory::parameter_at(std::uint32_t offset, Value seen) {
  seen.operation = Operation::parameter;
  seen.origin = offset;
  const std::vector<ParameterSlot>& slots = launch_.kernel->parameters;
  const auto slot = std::find_if(slots.begin(), slots.end(), [&](const ParameterSlot& candidate) {
    return candidate.offset == offset;
  });
  if (slot == slots.end() || offset + slot->size > launch_.parameters.size())
    return graph_.add(seen);

  // The optimiser turns a cast of a 64-bit parameter into a load of its lower half.
  const ptx::Type declared = slot->type;
  if (declared.bytes != slot->size || declared.bytes <= seen.type.bytes) return graph_.add(seen);
  Value whole = seen;
  whole.type = declared;
  std::memcpy(&whole.bits, &launch_.parameters[offset], declared.bytes);
  return part_of(graph_.add(whole), 0, std::move(seen));
}

}  // namespace casebook::simulator::tracer
