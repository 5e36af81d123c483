#include "evidence/inspect/value_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

using Look = ValueText::Look;

/// " + 3" in elements, or " - 6 bytes" where that is no whole number of them.
std::string distance_text(std::int64_t bytes, std::uint32_t stride) {
  const bool is_whole = stride > 0 && bytes % stride == 0;
  const auto size = static_cast<std::uint64_t>(std::abs(is_whole ? bytes / stride : bytes));
  return fmt::format(" {} {}", bytes < 0 ? '-' : '+',
                     is_whole ? fmt::to_string(size) : counted(size, "byte"));
}

std::string absence_text(Reading::State state, Value::Home home) {
  if (state == Reading::State::outside) return "<outside any allocation>";
  if (state == Reading::State::unrecorded) return "<not recorded>";
  return home == Value::Home::memory ? "<never written>" : "<not set>";
}

class ValueWriter {
 public:
  ValueWriter(const Moment& moment, TextOptions options) : moment_(moment), options_(options) {}

  ValueText write(const Value& value) {
    return moment_.types().is_aggregate(value.type) ? aggregate(value) : scalar(value);
  }

 private:
  ValueText scalar(const Value& value) {
    const Types& types = moment_.types();
    --options_.most_scalars;
    if (types[value.type].size == 0 || types[value.type].size > 8) return {"...", Look::absent};
    const Reading reading = moment_.read(value);
    if (!reading.is_known()) return {absence_text(reading.state, value.home), Look::absent};
    if (options_.hex) return {format_address(reading.bits)};
    if (options_.rounded && types.is_floating(value.type)) {
      return {fmt::format("{:.4g}", types.number_of(value.type, reading.bits))};
    }
    if (!types.is_address(value.type)) return {types.text_of(value.type, reading.bits)};

    ValueText pointer = pointer_text(moment_, types[value.type].element, reading.bits);
    if (options_.addresses && !pointer.text.starts_with("0x")) {
      pointer.text = fmt::format("{} {}", format_address(reading.bits), pointer.text);
    }
    return pointer;
  }

  ValueText aggregate(const Value& value) {
    const Types& types = moment_.types();
    const bool is_named = options_.names && types[value.type].kind == Type::Kind::structure;
    ValueText whole{"{"};
    std::optional<ValueText> absence;  // of every part so far
    for (std::uint64_t index = 0; index < types.part_count(value.type); ++index) {
      if (index > 0) whole.text += ", ";
      if (options_.most_scalars <= 0) {
        return absence ? ValueText{"{" + absence->text + ", ...}", Look::absent}
                       : ValueText{whole.text + "...}", whole.look};
      }
      const Part part = types.part(value.type, index);
      const ValueText inner = write(value[part]);
      if (is_named && !part.suffix.empty()) whole.text += part.suffix.substr(1) + " = ";
      whole.text += inner.text;
      if (inner.look == Look::wrong) whole.look = Look::wrong;
      if (index == 0 && inner.look == Look::absent) absence = inner;
      if (absence != inner) absence.reset();
    }
    whole.text += "}";
    return absence.value_or(whole);
  }

  const Moment& moment_;
  TextOptions options_;
};

}  // namespace

ValueText text_of(const Moment& moment, const Value& value, TextOptions options) {
  return ValueWriter(moment, options).write(value);
}

ValueText pointer_text(const Moment& moment, Id element, std::uint64_t address) {
  if (address == 0) return {"nullptr"};
  const Playback& playback = moment.playback();
  const std::uint32_t stride = playback.types[element].size;
  if (const Value local = moment.at_address(element, address); local.variable != none) {
    const std::string name = printable_line(playback.recording.variables[local.variable].name);
    return {fmt::format("<{}>{}", name, distance_text(std::int64_t(local.place), stride))};
  }

  const Offset near = playback.buffers.nearest(address);
  if (near.object == none) return {format_address(address) + ", in no allocation", Look::wrong};
  const facts::MemoryObject& memory = playback.recording.objects[near.object].memory;
  const std::string text =
      fmt::format("<{}>{}", playback.buffers[near.object].name, distance_text(near.bytes, stride));
  if (memory.is_freed) return {text + ", freed", Look::wrong};
  if (static_cast<std::uint64_t>(near.bytes) < memory.size) return {text};
  if (static_cast<std::uint64_t>(near.bytes) == memory.size) return {text + ", its end"};
  const bool is_whole = stride > 0 && near.bytes % stride == 0 && memory.size % stride == 0;
  return {
      fmt::format("{}, outside its {}", text,
                  is_whole ? fmt::to_string(memory.size / stride) : counted(memory.size, "byte")),
      Look::wrong};
}

std::string element_name(const Playback& playback, Offset where) {
  const Buffer& buffer = playback.buffers[where.object];
  const std::uint32_t stride = playback.types[buffer.element].size;
  const std::int64_t within = (where.bytes % stride + stride) % stride;
  const std::int64_t index = (where.bytes - within) / stride;
  std::string name =
      buffer.row_size > 0 && index >= 0
          ? fmt::format("{}[{}][{}]", buffer.name, index / buffer.row_size, index % buffer.row_size)
          : fmt::format("{}[{}]", buffer.name, index);
  if (within == 0) return name;
  std::string member;
  playback.types.for_each_scalar({.type = buffer.element}, std::uint64_t(within), 1,
                                 [&](const Part& part) {
                                   if (part.offset == std::uint64_t(within)) member = part.suffix;
                                   return false;
                                 });
  return name + (member.empty() ? distance_text(within, 0) : member);
}

}  // namespace casebook::evidence::inspect
