#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "simulator/runtime/graphs/graph.hpp"

namespace casebook::simulator {

struct Event;

/// From cudaStreamBeginCapture to cudaStreamEndCapture.
struct Capture {
  std::uint64_t id = 0;
  cudaGraph_t graph = nullptr;
  bool owns_graph = true;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  StreamId origin = legacy_stream;
  /// For each stream that takes part, the nodes that its next work will depend on.
  std::map<StreamId, NodeList> ends;
  bool has_blocking_stream = false;
  const char* invalidated_by = nullptr;  ///< an API function
  bool has_ended = false;
};

/// What an event holds that was recorded during a capture.
struct CapturedPoint {
  std::shared_ptr<Capture> capture;
  NodeList ends;
};

/// The captures under way, and what they forbid. Its functions throw ApiFailure, and most of those
/// that do invalidate the captures concerned.
class Captures {
 public:
  explicit Captures(Runtime& runtime) : runtime_(runtime) {}

  /// With a null `graph`, it makes one.
  void begin(cudaStream_t stream, cudaStreamCaptureMode mode, cudaGraph_t graph, NodeList ends);
  cudaGraph_t end(cudaStream_t stream);
  /// The stream is destroyed, and with it a capture that began there.
  void forget(StreamId stream);
  void abandon_all();
  /// Null unless the stream is being captured.
  Capture* of(StreamId stream) const;
  /// The same, for a question that harms no capture.
  Capture* asked_about(cudaStream_t stream) const;

  /// For a call that gives the stream work, or waits for it.
  StreamId use(cudaStream_t stream);
  /// The same for a call that cannot be captured.
  StreamId use_directly(cudaStream_t stream);
  /// Returns false if the stream is not being captured.
  bool takes_work(StreamId stream) const;
  void add(StreamId stream, NodeWork work);
  std::shared_ptr<const CapturedPoint> point(StreamId stream) const;
  /// The stream waits for an event, and one of the two is of a capture.
  void wait(cudaStream_t stream, const Event& event);

  /// The current call takes effect at once, and a replay would not repeat it.
  void refuse_unsafe_call();
  void refuse_during_any_capture();
  /// A graph that is still being captured cannot be instantiated.
  void refuse_use_of(cudaGraph_t graph);
  /// The host asks about an event.
  static void refuse_captured(const Event& event, bool invalidates);
  static void invalidate(Capture& capture);

  static inline thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

 private:
  template <typename Predicate>
  void fail_where(Predicate is_concerned, cudaError_t code, const char* reason);
  bool has_unjoined_work(const Capture& capture) const;
  void close(Capture& capture);

  Runtime& runtime_;
  std::vector<std::shared_ptr<Capture>> open_;
  std::map<StreamId, std::shared_ptr<Capture>> by_stream_;
  std::uint64_t count_ = 0;
};

}  // namespace casebook::simulator
