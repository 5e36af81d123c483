#include <algorithm>
#include <utility>
#include <vector>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/edge_data.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

using namespace casebook::simulator;

namespace {

struct CaptureInfo {
  cudaStreamCaptureStatus* status;
  unsigned long long* id = nullptr;
  cudaGraph_t* graph = nullptr;
  const cudaGraphNode_t** ends = nullptr;
  size_t* count = nullptr;
  const EdgeData** edges = nullptr;
};

cudaError_t describe_capture(const char* call, cudaStream_t stream, const CaptureInfo& info) {
  return device_call(
      [&](Runtime& runtime) {
        const Capture* const capture = runtime.graphs->captures.asked_about(stream);
        output(info.status) = capture == nullptr ? cudaStreamCaptureStatusNone
                              : capture->invalidated_by == nullptr
                                  ? cudaStreamCaptureStatusActive
                                  : cudaStreamCaptureStatusInvalidated;
        if (*info.status != cudaStreamCaptureStatusActive) return;
        const NodeList& ends = capture->ends.at(runtime.stream(stream).id);
        thread_local std::vector<EdgeData> plain_edges;
        if (plain_edges.size() < ends.size()) plain_edges.resize(ends.size());
        if (info.id != nullptr) *info.id = capture->id;
        if (info.graph != nullptr) *info.graph = capture->graph;
        if (info.ends != nullptr) *info.ends = ends.data();
        if (info.count != nullptr) *info.count = ends.size();
        if (info.edges != nullptr) *info.edges = plain_edges.data();
      },
      call);
}

cudaError_t update_capture_ends(const char* call, cudaStream_t stream, const cudaGraphNode_t* nodes,
                                const EdgeData* edges, size_t count, unsigned flags) {
  return device_call(
      [&](Runtime& runtime) {
        Captures& captures = runtime.graphs->captures;
        const StreamId id = runtime.stream(stream).id;
        require(flags <= cudaStreamSetCaptureDependencies, "The flags are invalid.");
        require(captures.takes_work(id), "The stream is not being captured.",
                cudaErrorIllegalState);
        require_plain_edges(edges, count);
        Capture& capture = *captures.of(id);
        const NodeList given = runtime.graphs->store.checked_nodes(capture.graph, nodes, count);
        NodeList& ends = capture.ends.at(id);
        if (flags == cudaStreamSetCaptureDependencies) ends.clear();
        for (const cudaGraphNode_t node : given) {
          if (std::ranges::find(ends, node) == ends.end()) ends.push_back(node);
        }
      },
      call);
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return device_call(
      [&](Runtime& runtime) { runtime.graphs->captures.begin(stream, mode, nullptr, {}); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return device_call([&](Runtime& runtime) {
    output(graph) = nullptr;
    *graph = runtime.graphs->captures.end(stream);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return host_call([&](Runtime&) {
    require(static_cast<unsigned>(output(mode)) <= cudaStreamCaptureModeRelaxed,
            "There is no such mode.");
    std::swap(*mode, Captures::thread_mode);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return describe_capture(__func__, stream, {status});
}

#if CUDART_VERSION < 13000
cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** ends, size_t* count) {
  return describe_capture(__func__, stream, {status, id, graph, ends, count});
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                size_t count, unsigned flags) {
  return update_capture_ends(__func__, stream, nodes, nullptr, count, flags);
}
#endif

#if CUDART_VERSION >= 12030
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* nodes, const EdgeData* edges,
                                          size_t count, cudaStreamCaptureMode mode) {
  return device_call([&](Runtime& runtime) {
    require_plain_edges(edges, count);
    runtime.graphs->captures.begin(stream, mode, graph,
                                   runtime.graphs->store.checked_nodes(graph, nodes, count));
  });
}

cudaError_t WITH_EDGE_DATA(cudaStreamGetCaptureInfo,
                           _v3)(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                unsigned long long* id, cudaGraph_t* graph,
                                const cudaGraphNode_t** ends, const EdgeData** edges,
                                size_t* count) {
  return describe_capture(__func__, stream, {status, id, graph, ends, count, edges});
}

cudaError_t WITH_EDGE_DATA(cudaStreamUpdateCaptureDependencies,
                           _v2)(cudaStream_t stream, cudaGraphNode_t* nodes, const EdgeData* edges,
                                size_t count, unsigned flags) {
  return update_capture_ends(__func__, stream, nodes, edges, count, flags);
}
#endif
