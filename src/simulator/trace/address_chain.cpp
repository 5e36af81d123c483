#include "simulator/trace/address_chain.hpp"

#include <algorithm>

#include "simulator/trace/data_flow.hpp"
#include "simulator/trace/slicer.hpp"
#include "simulator/trace/source_names.hpp"

namespace casebook::simulator::trace {

AddressChain::AddressChain(const Tracer& tracer, const Warp& warp, unsigned lane)
    : warp_(warp), address_(follow_address(tracer.tape_of(warp), warp, lane, graph_)) {}

evidence::facts::ValueSlice AddressChain::slice(const Blame& blame,
                                                const Symbolize& symbolize) const {
  return cut_slice(graph_, address_, blame, warp_, symbolize);
}

std::vector<ValueId> AddressChain::pointer_path() const {
  std::vector<ValueId> path{address_};
  while (true) {
    const std::vector<ValueId>& inputs = graph_[path.back()].inputs;
    const auto pointer = std::find_if(inputs.begin(), inputs.end(),
                                      [&](ValueId id) { return graph_[id].is_address; });
    if (pointer == inputs.end()) return path;
    path.push_back(*pointer);
  }
}

const Value* AddressChain::base_pointer() const {
  const Value& base = graph_[pointer_path().back()];
  return base.is_address ? &base : nullptr;
}

std::string AddressChain::base_name() const {
  const Value& base = graph_[pointer_path().back()];
  if (base.operation != Operation::parameter) return "";
  SourceText source;
  return parameter_name(source, *warp_.block().launch().kernel, base.origin, base.type.bytes);
}

std::optional<evidence::Frame> AddressChain::where_taken() const {
  const std::vector<ValueId> path = pointer_path();
  const Value& base = graph_[path.back()];
  if (base.operation != Operation::frame) return std::nullopt;
  for (auto id = path.rbegin(); id != path.rend(); ++id) {
    const Value& value = graph_[*id];
    if (value.place.instruction == nullptr || value.place.instruction->opcode != Opcode::add ||
        value.place.call != base.place.call)
      continue;
    const evidence::Frames frames = value.place.frames();
    if (frames.front().line != 0) return frames.front();
  }
  return std::nullopt;
}

}  // namespace casebook::simulator::trace
