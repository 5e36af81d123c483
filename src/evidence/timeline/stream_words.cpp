#include "evidence/timeline/stream_words.hpp"

#include <fmt/format.h>

#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::timeline {
namespace {

using OperationKind = recording::Operation::Kind;

std::string name_in_full(const recording::Operation& operation) {
  return printable_line(ellipsize(operation.name, 100));
}

std::string short_label(const recording::Operation& operation, std::size_t longest) {
  switch (operation.kind) {
    case OperationKind::launch:
      return ellipsize(name_in_full(operation), longest);
    case OperationKind::copy_to_device:
      return "copy HtoD";
    case OperationKind::copy_to_host:
      return "copy DtoH";
    case OperationKind::copy:
      return "copy";
    case OperationKind::memset:
      return "memset";
    case OperationKind::allocation:
      return "malloc";
    case OperationKind::free:
      return "free";
    case OperationKind::host_function:
      return "callback";
    case OperationKind::event_record:
      return fmt::format("record e{}", operation.subject);
    case OperationKind::event_wait:
      return operation.subject != 0 ? fmt::format("wait e{}", operation.subject) : "wait, none";
    case OperationKind::synchronisation:
      return "waits";
    case OperationKind::host_access:
      break;
  }
  return "host";
}

/// "kernel append on stream 3 (broken.cu:28)"
std::string operation_phrase(const Telling& telling, recording::Id id) {
  const recording::Operation& operation = telling.recorded.streams.operations[id];
  std::string phrase = operation.kind == OperationKind::host_access ? "the host"
                       : operation.kind == OperationKind::launch
                           ? "kernel " + name_in_full(operation)
                           : name_in_full(operation);
  if (operation.stream != recording::on_host) {
    phrase += operation.stream == recording::default_stream ? " on the default stream"
                                                            : " on " + lane_name(operation.stream);
  }
  const std::string place = telling.place(operation.issued_at).text;
  return place.empty() ? phrase : fmt::format("{} ({})", phrase, place);
}

std::string_view deed_of(const Telling& telling, const recording::MissingEdge::End& end) {
  if (end.access) return story::phrases::verb(end.access);
  return telling.recorded.streams.operations[end.operation].kind == OperationKind::free ? "frees"
                                                                                        : "makes";
}

}  // namespace

std::string lane_name(std::uint32_t stream) {
  if (stream == recording::on_host) return "host";
  return stream == recording::default_stream ? "default" : fmt::format("stream {}", stream);
}

Box operation_box(const Telling& telling, recording::Id id, std::span<const Clash> clashes,
                  bool is_here, std::size_t longest) {
  const recording::Operation& operation = telling.recorded.streams.operations[id];
  const bool is_work = operation.kind <= OperationKind::host_function;
  Box box{.lines = {short_label(operation, longest)},
          .ink = is_work ? Ink::plain : Ink::quiet,
          .detail = operation_phrase(telling, id)};
  if (operation.kind == OperationKind::launch &&
      operation.subject < telling.recorded.launches.size()) {
    box.target.launch = static_cast<recording::Id>(operation.subject);
  }
  if (operation.kind == OperationKind::event_wait && operation.subject == 0) {
    box.detail += ": its event has not been recorded, so it waits for nothing";
  }
  for (const Clash& clash : clashes) {
    for (const recording::MissingEdge::End& end : {clash.ends.first, clash.ends.second}) {
      if (end.operation != id || box.ink == Ink::fault) continue;
      box.ink = Ink::fault;
      if (operation.kind == OperationKind::host_access) box.lines.clear();
      if (end.access)
        box.lines.emplace_back(end.access == Access::atomic ? "updates" : deed_of(telling, end));
    }
  }
  if (box.lines.empty()) box.lines.emplace_back("host");
  if (is_here) {
    box.ink = Ink::here;
    box.lines.emplace_back("you are here");
  }
  box.width = box_width(box.lines);
  return box;
}

std::vector<std::string> clash_sentences(const Telling& telling, std::span<const Clash> clashes) {
  std::vector<std::string> sentences;
  for (const auto& [ends, lacks_an_edge] : clashes) {
    const std::string place = telling.place(ends.allocated_at).text;
    const std::string memory =
        !ends.first.access || place.empty() ? "an allocation" : "the allocation from " + place;
    const std::string first = operation_phrase(telling, ends.first.operation);
    const std::string second = operation_phrase(telling, ends.second.operation);
    sentences.push_back(
        lacks_an_edge ? fmt::format("Missing: an edge from {}, which {} {}, to {}, which {} it.",
                                    first, deed_of(telling, ends.first), memory, second,
                                    deed_of(telling, ends.second))
                      : fmt::format("In the wrong order: {} frees {} before {} {} it.", second,
                                    memory, first, deed_of(telling, ends.first)));
  }
  return sentences;
}

std::string stream_caption(const StreamRows& chosen) {
  std::string caption =
      "Work waits for what is above it in its own lane and in the host's, and for what an arrow "
      "brings.";
  if (chosen.streams_left_out != 0) {
    caption += fmt::format(" It leaves out {}.", counted(chosen.streams_left_out, "more stream"));
  }
  return caption;
}

}  // namespace casebook::evidence::timeline
