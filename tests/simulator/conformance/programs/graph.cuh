#pragma once

// Short ways to build and launch graphs.
#include <functional>
#include <vector>

// CUDA 13 gave these calls an argument for the edges' data.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#undef cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2
#endif

using Node = cudaGraphNode_t;
constexpr auto global = cudaStreamCaptureModeGlobal;
constexpr auto relaxed = cudaStreamCaptureModeRelaxed;

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) { cudaStreamCreateWithFlags(&handle, flags); }
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }
  cudaStream_t handle;
};

struct Event {
  Event() { cudaEventCreate(&handle); }
  ~Event() { cudaEventDestroy(handle); }
  operator cudaEvent_t() const { return handle; }
  cudaEvent_t handle;
};

cudaGraph_t new_graph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}

cudaGraph_t captured(cudaStream_t stream, const std::function<void()>& work) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, global);
  work();
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

cudaGraphExec_t executable(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiateWithFlags(&exec, graph, flags);
  return exec;
}

void replay(cudaGraphExec_t exec, cudaStream_t stream = nullptr) {
  cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);
}

struct Call {
  Call(void (*kernel)(int*, int), int* cell, int value) : cell(cell), value(value) {
    parameters = {reinterpret_cast<void*>(kernel), 1, 1, 0, arguments, nullptr};
  }
  operator const cudaKernelNodeParams*() const { return &parameters; }
  int* cell;
  int value;
  void* arguments[2] = {&cell, &value};
  cudaKernelNodeParams parameters;
};

Node kernel_node(cudaGraph_t graph, const std::vector<Node>& after, const Call& call) {
  Node node = nullptr;
  cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), call);
  return node;
}
