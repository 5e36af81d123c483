#include "simulator/runtime/graphs/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

namespace casebook::simulator {
namespace {

constexpr const char* default_stream_would_wait =
    "The default stream would have to wait for a stream that is being captured. Give the call "
    "that stream, or make it with cudaStreamNonBlocking.";

[[noreturn]] void fail_capture(Capture& capture, cudaError_t code, const char* reason) {
  Captures::invalidate(capture);
  throw ApiFailure{code, reason};
}

void require_valid(const Capture& capture) {
  if (capture.invalidated_by == nullptr) return;
  throw ApiFailure{cudaErrorStreamCaptureInvalidated,
                   fmt::format("An earlier call to {} failed, and spoiled the capture.",
                               written_name(capture.invalidated_by))};
}

bool is_under_way(const Capture& capture) {
  return !capture.has_ended && capture.invalidated_by == nullptr;
}

constexpr const char* event_of_old_capture =
    "The event was last recorded during a capture that is over. To have each replay record it, use "
    "cudaEventRecordWithFlags with cudaEventRecordExternal.";

}  // namespace

void Captures::begin(cudaStream_t stream, cudaStreamCaptureMode mode, cudaGraph_t graph,
                     NodeList ends) {
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed, "There is no such mode.");
  const Stream origin = runtime_.stream(stream);
  require(origin.id != legacy_stream,
          "The default stream cannot be captured. Create a stream, or use cudaStreamPerThread.",
          cudaErrorStreamCaptureUnsupported);
  require(of(origin.id) == nullptr, "The stream is being captured already.", cudaErrorIllegalState);
  GraphStore& store = runtime_.graphs->store;
  const auto capture =
      std::make_shared<Capture>(Capture{.id = ++count_,
                                        .graph = graph != nullptr ? graph : store.create(),
                                        .owns_graph = graph == nullptr,
                                        .mode = mode,
                                        .thread = std::this_thread::get_id(),
                                        .origin = origin.id,
                                        .ends = {{origin.id, std::move(ends)}},
                                        .has_blocking_stream = origin.flags == cudaStreamDefault});
  require(!std::exchange(store.graph(capture->graph).is_being_captured, true),
          "The graph is being captured already.", cudaErrorIllegalState);
  open_.push_back(capture);
  by_stream_[origin.id] = capture;
}

cudaGraph_t Captures::end(cudaStream_t stream) {
  const StreamId id = runtime_.stream(stream).id;
  require(of(id) != nullptr, "The stream is not being captured.", cudaErrorIllegalState);
  const std::shared_ptr<Capture> capture = by_stream_.at(id);
  if (id != capture->origin) {
    fail_capture(*capture, cudaErrorStreamCaptureUnmatched,
                 "The capture began in another stream, and must end there.");
  }
  close(*capture);
  try {
    require(capture->mode == cudaStreamCaptureModeRelaxed ||
                capture->thread == std::this_thread::get_id(),
            "Another thread began the capture.", cudaErrorStreamCaptureWrongThread);
    require_valid(*capture);
    require(!has_unjoined_work(*capture),
            "Another stream joined the capture, and this one has not waited for its last work. "
            "Record an event there, and wait for it here.",
            cudaErrorStreamCaptureUnjoined);
  } catch (const ApiFailure&) {
    if (capture->owns_graph) runtime_.graphs->store.destroy(capture->graph);
    throw;
  }
  return capture->graph;
}

void Captures::forget(StreamId stream) {
  if (of(stream) != nullptr && of(stream)->origin == stream)
    close(*std::shared_ptr(by_stream_.at(stream)));
}

void Captures::abandon_all() {
  while (!open_.empty()) close(*std::shared_ptr(open_.back()));
}

Capture* Captures::of(StreamId stream) const {
  const auto found = by_stream_.find(stream);
  return found != by_stream_.end() ? found->second.get() : nullptr;
}

Capture* Captures::asked_about(cudaStream_t stream) const {
  const StreamId id = runtime_.stream(stream).id;
  require(id != legacy_stream || std::ranges::none_of(open_, &Capture::has_blocking_stream),
          default_stream_would_wait, cudaErrorStreamCaptureImplicit);
  return of(id);
}

StreamId Captures::use(cudaStream_t stream) {
  const StreamId id = runtime_.stream(stream).id;
  fail_where([&](const Capture& open) { return id == legacy_stream && open.has_blocking_stream; },
             cudaErrorStreamCaptureImplicit, default_stream_would_wait);
  return id;
}

StreamId Captures::use_directly(cudaStream_t stream) {
  const StreamId id = use(stream);
  if (Capture* const capture = of(id)) {
    fail_capture(*capture, cudaErrorStreamCaptureUnsupported,
                 "The stream is being captured, so its work does not run yet, and this call cannot "
                 "be part of a graph.");
  }
  return id;
}

bool Captures::takes_work(StreamId stream) const {
  const Capture* const capture = of(stream);
  if (capture != nullptr) require_valid(*capture);
  return capture != nullptr;
}

void Captures::add(StreamId stream, NodeWork work) {
  Capture& capture = *of(stream);
  NodeList& ends = capture.ends.at(stream);
  ends = {runtime_.graphs->store.add_node(capture.graph, ends, make_task(std::move(work)))};
}

std::shared_ptr<const CapturedPoint> Captures::point(StreamId stream) const {
  const std::shared_ptr<Capture>& capture = by_stream_.at(stream);
  return std::make_shared<const CapturedPoint>(CapturedPoint{capture, capture->ends.at(stream)});
}

void Captures::wait(cudaStream_t stream, const Event& event) {
  const Stream waiter = runtime_.stream(stream);
  Capture* const own = takes_work(waiter.id) ? of(waiter.id) : nullptr;
  if (event.captured == nullptr) {
    if (own == nullptr || event.nanoseconds == nullptr) return;
    fail_capture(
        *own, cudaErrorStreamCaptureIsolation,
        "The event was recorded outside the capture. To have each replay wait for it, pass "
        "cudaEventWaitExternal.");
  }
  const std::shared_ptr<Capture>& other = event.captured->capture;
  if (!is_under_way(*other)) {
    if (own != nullptr) invalidate(*own);
    throw ApiFailure{cudaErrorInvalidValue, event_of_old_capture};
  }
  if (waiter.id == legacy_stream) {
    fail_capture(*other, cudaErrorStreamCaptureImplicit,
                 "The default stream cannot join a capture.");
  }
  if (own != nullptr && own != other.get()) {
    invalidate(*own);
    fail_capture(*other, cudaErrorStreamCaptureMerge,
                 "The event and the stream belong to two different captures.");
  }
  by_stream_[waiter.id] = other;
  other->has_blocking_stream |= waiter.flags == cudaStreamDefault;
  NodeList& ends = other->ends[waiter.id];
  for (const cudaGraphNode_t node : event.captured->ends) {
    if (std::ranges::find(ends, node) == ends.end()) ends.push_back(node);
  }
}

void Captures::refuse_unsafe_call() {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return;
  fail_where(
      [](const Capture& open) {
        if (open.thread == std::this_thread::get_id()) {
          return open.mode != cudaStreamCaptureModeRelaxed;
        }
        return open.mode == cudaStreamCaptureModeGlobal && thread_mode == open.mode;
      },
      cudaErrorStreamCaptureUnsupported,
      "A stream is being captured, and a replay would not repeat this call. Make it before "
      "cudaStreamBeginCapture, or after cudaStreamEndCapture.");
}

void Captures::refuse_during_any_capture() {
  fail_where(
      [](const Capture&) { return true; }, cudaErrorStreamCaptureUnsupported,
      "A stream is being captured, so there is no way to wait for all of the device's work.");
}

void Captures::refuse_use_of(cudaGraph_t graph) {
  fail_where([&](const Capture& open) { return open.graph == graph; },
             cudaErrorStreamCaptureUnsupported, "The graph is still being captured.");
}

void Captures::refuse_captured(const Event& event, bool invalidates) {
  if (event.captured == nullptr) return;
  Capture& capture = *event.captured->capture;
  require(is_under_way(capture), event_of_old_capture);
  if (invalidates) invalidate(capture);
  throw ApiFailure{cudaErrorCapturedEvent,
                   "The event was recorded during a capture, so it stands for work that has not "
                   "been launched."};
}

void Captures::invalidate(Capture& capture) {
  if (capture.invalidated_by == nullptr) capture.invalidated_by = Runtime::current_call;
}

template <typename Predicate>
void Captures::fail_where(Predicate is_concerned, cudaError_t code, const char* reason) {
  bool fails = false;
  for (const std::shared_ptr<Capture>& capture : open_) {
    if (!is_concerned(*capture)) continue;
    invalidate(*capture);
    fails = true;
  }
  require(!fails, reason, code);
}

bool Captures::has_unjoined_work(const Capture& capture) const {
  if (capture.ends.size() == 1) return false;
  NodeList next = capture.ends.at(capture.origin);
  std::set<cudaGraphNode_t> joined;
  while (!next.empty()) {
    const cudaGraphNode_t node = next.back();
    next.pop_back();
    if (!joined.insert(node).second) continue;
    const NodeList& before = runtime_.graphs->store.node(node).dependencies;
    next.insert(next.end(), before.begin(), before.end());
  }
  return std::ranges::any_of(capture.ends, [&](const auto& stream) {
    return std::ranges::any_of(stream.second, [&](auto node) { return !joined.contains(node); });
  });
}

void Captures::close(Capture& capture) {
  capture.has_ended = true;
  runtime_.graphs->store.graph(capture.graph).is_being_captured = false;
  for (const auto& [stream, ends] : capture.ends) by_stream_.erase(stream);
  std::erase_if(open_, [&](const auto& open) { return open.get() == &capture; });
}

}  // namespace casebook::simulator
