#include "evidence/inspect/memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

std::int64_t stride_of(const Playback& playback, Id object) {
  return playback.types[playback.buffers[object].element].size;
}

bool overlaps(const Touch& touch, Offset where, std::int64_t size) {
  return touch.where.object == where.object && touch.where.bytes < where.bytes + size &&
         where.bytes < touch.where.bytes + touch.size;
}

/// As the object's own type reads them, where they are whole scalars of it.
std::string bytes_text(const Playback& playback, Offset where, std::span<const std::byte> bytes) {
  const Types& types = playback.types;
  const Id element = playback.buffers[where.object].element;
  const auto stride = static_cast<std::uint64_t>(stride_of(playback, where.object));
  const auto first = static_cast<std::uint64_t>(where.bytes);
  std::vector<std::string> texts;
  for (std::uint64_t start = first - first % stride; start < first + bytes.size();
       start += stride) {
    types.for_each_scalar({"", element, start}, first, bytes.size(), [&](const Part& part) {
      const std::uint32_t size = types[part.type].size;
      if (part.offset < first || part.offset + size > first + bytes.size()) return true;
      texts.push_back(
          types.text_of(part.type, number_from(bytes.subspan(part.offset - first, size))));
      return true;
    });
  }
  if (texts.empty()) return format_address(number_from(bytes));
  return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::span<const std::byte> bytes_of(const Playback& playback, Id id, Thread thread) {
  const recording::MemoryAccess& access = playback.recording.accesses[id];
  return std::span(playback.recording.bytes)
      .subspan(access.bytes + thread.rank_in(access.lanes) * access.size, access.size);
}

std::string refusal_text(const Playback& playback, const Touch& touch) {
  if (touch.where.object == none) return "in no allocation";
  if (playback.buffers.is_far(touch.where)) {
    // The index is still worth having: 4294967295 tells of an unsigned -1.
    return fmt::format("in no allocation; nearest: {}", element_name(playback, touch.where));
  }
  const recording::Object& object = playback.recording.objects[touch.where.object];
  const auto offset = static_cast<std::uint64_t>(touch.where.bytes);
  if (!object.memory.holds(object.memory.base + offset, touch.size)) {
    return fmt::format(
        "outside its {}",
        counted(static_cast<std::uint64_t>(element_count(playback, touch.where.object)),
                "element"));
  }
  if (object.memory.is_freed) return "freed";
  const std::uint64_t address = object.address + offset;
  if (touch.size == 0 || address % touch.size == 0) return "refused";
  return fmt::format("{} is no multiple of {}", format_address(address), touch.size);
}

std::string place_text(const Playback& playback, const Touch& touch) {
  if (touch.where.object == none || playback.buffers.is_far(touch.where)) {
    return counted(touch.size, "byte");
  }
  std::string first = element_name(playback, touch.where);
  const std::int64_t stride = stride_of(playback, touch.where.object);
  if (touch.size > stride) {
    return fmt::format("{} elements from {}", (touch.size - 1) / stride + 1, first);
  }
  if (touch.size == stride || touch.where.bytes % stride != 0) return first;
  // The first member has the address of the whole.
  std::string member;
  playback.types.for_each_scalar({.type = playback.buffers[touch.where.object].element}, 0, 1,
                                 [&](const Part& part) {
                                   member = part.suffix;
                                   return false;
                                 });
  return first + member;
}

}  // namespace

Offset offset_of(const Path& path, Id access) {
  const Recording& recording = path.playback().recording;
  const recording::MemoryAccess& made = recording.accesses[access];
  return {made.object, recording.offsets[made.offsets + path.thread().rank_in(made.lanes)]};
}

std::vector<Touch> touches_of(const Path& path, std::size_t step) {
  const Playback& playback = path.playback();
  std::vector<Touch> touches;
  for (const Id id : path.accesses(step)) {
    const recording::MemoryAccess& access = playback.recording.accesses[id];
    const Offset where = offset_of(path, id);
    Touch& touch = touches.emplace_back(Touch{access.access, where, access.size, id});
    touch.place = place_text(playback, touch);
    if (access.is_refused || access.object == none) {
      touch.value = {refusal_text(playback, touch), ValueText::Look::wrong};
    } else if (access.access == Access::read &&
               playback.history.writer(where.object, where.bytes, access.size, id).state ==
                   Reading::State::unwritten) {
      touch.value = {"<never written>", ValueText::Look::wrong};
    } else {
      touch.value = {bytes_text(playback, where, bytes_of(playback, id, path.thread()))};
    }
  }
  return touches;
}

std::vector<MemoryCell> memory_cells(const Path& path, std::size_t step, Id object,
                                     std::int64_t first, std::size_t count) {
  const Playback& playback = path.playback();
  const Recording& recording = playback.recording;
  const std::int64_t stride = stride_of(playback, object);
  const std::vector<Touch> touches = touches_of(path, step);
  std::vector<MemoryCell> cells(count);
  for (std::size_t i = 0; i < count; ++i) {
    MemoryCell& cell = cells[i];
    cell.index = first + static_cast<std::int64_t>(i);
    const Offset where{object, cell.index * stride};
    cell.name = element_name(playback, where);
    Moment moment = Moment::before(path, step);
    for (auto touch = touches.rbegin(); touch != touches.rend(); ++touch) {
      if (!overlaps(*touch, where, stride)) continue;
      if (cell.access.value_or(Access::read) == Access::read) cell.access = touch->access;
      cell.is_refused |= recording.accesses[touch->id].is_refused;
      // Another warp may write it after this step has begun.
      moment = Moment(playback, path.thread(), playback.history.visit_of_access(touch->id));
    }
    cell.state =
        playback.history.writer(object, where.bytes, std::uint32_t(stride), moment.memory_time())
            .state;
    if (cell.state == Reading::State::outside) continue;
    const Value value =
        Value::in_memory(playback.buffers[object].element,
                         recording.objects[object].address + std::uint64_t(where.bytes));
    cell.value = text_of(moment, value);
    cell.rounded = text_of(moment, value, cell_text).text;
    if (cell.access.value_or(Access::read) != Access::read && !cell.is_refused) {
      cell.written = text_of(Moment::after(path, step), value).text;
    }
  }

  for (const Id visit : path.visits(step)) {
    for (Id id = playback.accesses_before(visit); id < playback.accesses_before(visit + 1); ++id) {
      const recording::MemoryAccess& access = recording.accesses[id];
      for (int lane = 0; access.object == object && lane < std::popcount(access.lanes); ++lane) {
        const std::int64_t offset = recording.offsets[access.offsets + Id(lane)];
        const std::int64_t last = element_index(playback, {object, offset + access.size - 1});
        for (std::int64_t at = element_index(playback, {object, offset}); at <= last; ++at) {
          const auto i = static_cast<std::size_t>(at - first);
          if (i < count) cells[i].is_touched_by_warp = true;
        }
      }
    }
  }
  return cells;
}

std::int64_t element_count(const Playback& playback, Id object) {
  return static_cast<std::int64_t>(playback.recording.objects[object].memory.size) /
         stride_of(playback, object);
}

std::int64_t element_index(const Playback& playback, Offset where) {
  const std::int64_t stride = stride_of(playback, where.object);
  return where.bytes / stride - (where.bytes % stride < 0 ? 1 : 0);
}

std::string buffer_caption(const Playback& playback, Id object) {
  const facts::MemoryObject& memory = playback.recording.objects[object].memory;
  std::string_view type = playback.types[playback.buffers[object].element].name;
  if (type.starts_with("const ")) type.remove_prefix(6);
  const bool is_constant = memory.kind == facts::MemoryObject::Kind::constant_variable;
  return fmt::format(
      "{} of {} in {} memory{}",
      counted(static_cast<std::uint64_t>(element_count(playback, object)), "element"), type,
      memory.is_shared() ? "shared"
      : is_constant      ? "constant"
                         : "global",
      memory.is_freed ? ", freed" : "");
}

Origin origin_of(const Path& path, std::size_t step, Offset where, std::uint32_t size) {
  const Playback& playback = path.playback();
  Id time = Moment::before(path, step).memory_time();
  for (const Touch& touch : touches_of(path, step)) {
    if (!overlaps(touch, where, size)) continue;
    time = touch.id;
    break;
  }
  const Writer writer = playback.history.writer(where.object, where.bytes, size, time);
  const std::string name = element_name(playback, where);
  if (writer.state == Reading::State::outside) return {name + " lies outside the allocation."};
  if (writer.state == Reading::State::unwritten) return {"Nothing has written " + name + "."};
  if (writer.state == Reading::State::unrecorded) {
    return {name + " is far from what the block touches, so it was not recorded."};
  }
  if (writer.access != none) {
    const recording::Spot spot{playback.history.visit_of_access(writer.access),
                               static_cast<std::uint8_t>(writer.lane), writer.access};
    return {fmt::format("Thread {} wrote {} at {}.",
                        format_index(playback.index_of(playback.thread_at(spot))), name,
                        playback.text_of(playback.recording.visits[spot.visit].line)),
            spot};
  }
  if (writer.outside == none) return {name + " was written before this recording begins."};

  const recording::OutsideWrite& write = playback.recording.outside_writes[writer.outside];
  if (write.launch == none || !write.call.empty()) {
    return {fmt::format("The host's {} wrote {}{}.", printable_line(write.call), name,
                        write.line.file != none ? " at " + playback.text_of(write.line) : "")};
  }
  if (write.launch == playback.recording.launch && write.block == playback.recording.block) {
    return {fmt::format("Thread {} wrote {} at {}, in an earlier window.",
                        format_index(write.thread), name, playback.text_of(write.line))};
  }
  return {.text = fmt::format("Thread {} of block {} wrote {} at {}, in launch {}.",
                              format_index(write.thread), format_index(write.block), name,
                              playback.text_of(write.line), write.launch + 1),
          .block = BlockRequest{.launch = write.launch,
                                .block = write.block,
                                .thread = write.thread,
                                .line = write.line.number}};
}

}  // namespace casebook::evidence::inspect
