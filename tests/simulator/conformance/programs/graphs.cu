// Graphs, by capture and by nodes. A comment `scenario: kind` marks the line of the first finding.
#include <functional>
#include <thread>

#include "graph.cuh"
#include "scenario.cuh"

__device__ int table[4];

__global__ void add(int* cell, int amount) { *cell += amount; }
__global__ void scale(int* cell, int factor) { *cell *= factor; }
__global__ void sum(int* total, const int* a, const int* b) { *total = *a + *b; }
__global__ void fill(int* cells) { cells[threadIdx.x] = 1; }  // overrun_at_replay: out_of_bounds
__global__ void put(int* cell) { *cell = 1; }  // stale_argument: use_after_free, out_of_bounds on a GPU
__global__ void get(int* to, const int* from) { *to = *from; }  // missing_edge: race, simulator only

std::vector<Node> nodes_of(cudaGraph_t graph) {
  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  std::vector<Node> nodes(count);
  if (count != 0) cudaGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

/// Each node's type, and the nodes that it depends on.
void print_shape(cudaGraph_t graph) {
  const std::vector<Node> nodes = nodes_of(graph);
  std::printf("shape:");
  for (const Node node : nodes) {
    cudaGraphNodeType type;
    cudaGraphNodeGetType(node, &type);
    Node before[8];
    size_t count = 8;
    cudaGraphNodeGetDependencies(node, before, NO_EDGE_DATA & count);
    std::printf(" %d(", type);
    for (size_t other = 0; other < nodes.size(); ++other) {
      for (size_t i = 0; i < count; ++i) {
        if (before[i] == nodes[other]) std::printf(" %zu", other);
      }
    }
    std::printf(" )");
  }
  std::printf("\n");
}

int status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(stream, &status);
  return status;
}

void print_update(const char* label, cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
  std::printf("%s: %s, result %d, nodes %d %d\n", label, cudaGetErrorName(error), info.result,
              info.errorNode != nullptr, info.errorFromNode != nullptr);
}

SCENARIO(frozen_arguments_and_live_sources) {
  const Buffer<int> cells(3);
  const Stream stream;
  int* pinned;
  cudaMallocHost(&pinned, 2 * sizeof(int));
  int amount = 5, pageable = 1, result = 0;
  *pinned = 10;
  const cudaGraph_t graph = captured(stream, [&] {
    cudaMemcpyAsync(cells + 1, pinned, sizeof(int), cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(cells + 2, &pageable, sizeof(int), cudaMemcpyHostToDevice, stream);
    add<<<1, 1, 0, stream>>>(cells, amount);
    cudaMemcpyAsync(&result, cells, sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaLaunchHostFunc(stream, [](void* count) { ++*static_cast<int*>(count); }, pinned + 1);
  });
  pinned[1] = 0;
  print("after the capture", cells.read());
  print_shape(graph);
  const cudaGraphExec_t exec = executable(graph);
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaGraphUpload(exec, stream));
  for (int round = 0; round < 2; ++round) {
    amount += 100, *pinned += 10, pageable += 1;
    replay(exec, stream);
    print("cells", cells.read());
    std::printf("result %d, host calls %d\n", result, pinned[1]);
  }
  cudaGraphLaunch(exec, stream);
  SHOW(cudaGraphExecDestroy(exec));
  print("destroyed in flight", cells.read());
  cudaFreeHost(pinned);
}

SCENARIO(fork_and_join) {
  const Buffer<int> cells(3);
  const Stream main, side(cudaStreamNonBlocking), other(cudaStreamNonBlocking);
  const Event forked, joined;
  const cudaGraph_t graph = captured(main, [&] {
    cudaMemsetAsync(cells + 2, 0, sizeof(int), main);
    cudaEventRecord(forked, main);
    cudaStreamWaitEvent(side, forked);
    add<<<1, 1, 0, main>>>(cells, 1);
    add<<<1, 1, 0, side>>>(cells + 1, 10);
    cudaEventRecord(joined, side);
    cudaStreamWaitEvent(main, joined);
    cudaStreamCaptureStatus status;
    unsigned long long main_id, side_id;
    size_t count;
    cudaStreamGetCaptureInfo(main, &status, &main_id, nullptr, nullptr, NO_EDGE_DATA & count);
    cudaStreamGetCaptureInfo(side, &status, &side_id);
    std::printf("status %d, same id %d, %zu ends\n", status, main_id == side_id, count);
    sum<<<1, 1, 0, main>>>(cells + 2, cells, cells + 1);
  });
  std::printf("afterwards %d %d\n", status_of(main), status_of(side));
  print_shape(graph);
  const cudaGraphExec_t exec = executable(graph);
  // The launches of one executable graph take turns, whatever their streams.
  for (const cudaStream_t stream : {main.handle, side.handle, other.handle}) {
    cudaGraphLaunch(exec, stream);
  }
  cudaStreamSynchronize(other);
  print("cells", cells.read());
}

SCENARIO(nodes_added_during_a_capture) {
  const Buffer<int> cell(1);
  const Stream stream;
  const cudaGraph_t graph = captured(stream, [&] {
    add<<<1, 1, 0, stream>>>(cell, 1);
    cudaStreamCaptureStatus status;
    cudaGraph_t growing;
    const Node* ends;
    size_t count;
    cudaStreamGetCaptureInfo(stream, &status, nullptr, &growing, &ends, NO_EDGE_DATA & count);
    Node node = kernel_node(growing, {ends, ends + count}, {scale, cell, 7});
    SHOW(cudaStreamUpdateCaptureDependencies(stream, &node, NO_EDGE_DATA 1, cudaStreamSetCaptureDependencies));
    add<<<1, 1, 0, stream>>>(cell, 2);
  });
  print_shape(graph);
  replay(executable(graph));
  print("cell", cell.read());
}

SCENARIO(every_kind_of_node) {
  const Buffer<int> cells(12);
  const cudaGraph_t graph = new_graph(), child = new_graph();
  int source[4] = {1, 2, 3, 4}, copied[4] = {}, seen = 0;
  Node words, halves, to_symbol, from_symbol, both, nested, back, host;
  const cudaMemsetParams word_fill{cells, 16, 0x01020304, 4, 2, 2};
  const cudaMemsetParams half_fill{cells + 2, 0, 0x0506, 2, 3, 1};
  SHOW(cudaGraphAddMemsetNode(&words, graph, nullptr, 0, &word_fill));
  SHOW(cudaGraphAddMemsetNode(&halves, graph, nullptr, 0, &half_fill));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&to_symbol, graph, nullptr, 0, table, source, 16, 0, cudaMemcpyHostToDevice));
  SHOW(cudaGraphAddMemcpyNodeFromSymbol(&from_symbol, graph, &to_symbol, 1, cells + 8, table, 12, 4, cudaMemcpyDeviceToDevice));
  const Node ends[] = {words, halves, from_symbol};
  SHOW(cudaGraphAddEmptyNode(&both, graph, ends, 3));
  kernel_node(child, {kernel_node(child, {}, {add, cells + 8, 1})}, {scale, cells + 8, 10});
  SHOW(cudaGraphAddChildGraphNode(&nested, graph, &both, 1, child));
  kernel_node(child, {}, {add, cells + 11, 1});  // too late: the child was copied
  SHOW(cudaGraphAddMemcpyNode1D(&back, graph, &nested, 1, copied, cells + 8, 16, cudaMemcpyDeviceToHost));
  int* pair[] = {copied, &seen};
  const cudaHostNodeParams call{[](void* data) { *static_cast<int**>(data)[1] = **static_cast<int**>(data); }, pair};
  SHOW(cudaGraphAddHostNode(&host, graph, &back, 1, &call));
  print_shape(graph);
  replay(executable(graph));
  print("cells", cells.read());
  std::printf("the host saw %d\n", seen);

  cudaGraph_t embedded;
  cudaGraphChildGraphNodeGetGraph(nested, &embedded);
  cudaKernelNodeParams kernel;
  SHOW(cudaGraphKernelNodeGetParams(nodes_of(embedded)[1], &kernel));
  std::printf("%d %u %d\n", kernel.func == reinterpret_cast<void*>(scale), kernel.gridDim.x, *static_cast<int*>(kernel.kernelParams[1]));
  int factor = 100;
  void* arguments[] = {kernel.kernelParams[0], &factor};
  kernel.kernelParams = arguments;
  SHOW(cudaGraphKernelNodeSetParams(nodes_of(embedded)[1], &kernel));
  replay(executable(graph));
  std::printf("the host saw %d\n", seen);
  cudaMemsetParams fill;
  cudaGraphMemsetNodeGetParams(words, &fill);
  std::printf("%zu %x %u %zu %zu\n", fill.pitch, fill.value, fill.elementSize, fill.width, fill.height);
  cudaMemcpy3DParms copy;
  cudaGraphMemcpyNodeGetParams(back, &copy);
  std::printf("%d %zu %zu %zu\n", copy.dstPtr.ptr == copied, copy.extent.width, copy.extent.height, copy.extent.depth);
  copy.extent.width = 8;
  SHOW(cudaGraphMemcpyNodeSetParams(back, &copy));
}

SCENARIO(edges_and_clones) {
  const Buffer<int> cell(1);
  const cudaGraph_t graph = new_graph();
  Node last = kernel_node(graph, {}, {scale, cell, 10});
  Node first = kernel_node(graph, {}, {add, cell, 1});
  Node extra = kernel_node(graph, {last}, {add, cell, 5});
  SHOW(cudaGraphAddDependencies(graph, &first, &last, NO_EDGE_DATA 1));
  Node from[4], to[4];
  size_t count = 4;
  SHOW(cudaGraphGetEdges(graph, from, to, NO_EDGE_DATA & count));
  std::printf("%zu edges, then %d\n", count, from[3] == nullptr && to[2] == nullptr);
  count = 4;
  cudaGraphGetRootNodes(graph, from, &count);
  std::printf("%zu root: %d\n", count, from[0] == first);
  count = 4;
  cudaGraphNodeGetDependentNodes(last, to, NO_EDGE_DATA & count);
  std::printf("%zu dependent: %d\n", count, to[0] == extra);
  count = 1;
  SHOW(cudaGraphGetNodes(graph, from, &count));
  std::printf("%zu asked for\n", count);

  cudaGraph_t clone;
  Node twin;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&twin, extra, clone));
  SHOW(cudaGraphDestroyNode(twin));
  print_shape(clone);
  replay(executable(clone));
  replay(executable(graph));
  replay(executable(new_graph()));
  print("cell", cell.read());
  SHOW(cudaGraphRemoveDependencies(graph, &last, &extra, NO_EDGE_DATA 1));
  print_shape(graph);
}

SCENARIO(updates) {
  const Buffer<int> cells(4);
  const Stream stream;
  const int sources[] = {7, 8};
  const auto record = [&](int amount, int byte) {
    return captured(stream, [&] {
      cudaMemsetAsync(cells + 1, byte, 1, stream);
      add<<<1, 1, 0, stream>>>(cells, amount);
      cudaMemcpyAsync(cells + 2, sources, sizeof(int), cudaMemcpyHostToDevice, stream);
    });
  };
  const cudaGraph_t graph = record(1, 1);
  const std::vector<Node> nodes = nodes_of(graph);
  const cudaGraphExec_t exec = executable(graph);
  const auto show = [&](const char* label) {
    replay(exec, stream);
    print(label, cells.read());
  };
  cudaGraphKernelNodeSetParams(nodes[1], Call(add, cells, 1000));
  show("only the graph changed");
  cudaGraphLaunch(exec, stream);
  print_update("whole", exec, record(10, 2));
  show("one launch before the update, one after");
  SHOW(cudaGraphExecKernelNodeSetParams(exec, nodes[1], Call(scale, cells, 2)));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, nodes[2], cells + 3, sources + 1, 4, cudaMemcpyHostToDevice));
  const cudaMemsetParams fill{cells + 1, 0, 3, 1, 1, 1};
  SHOW(cudaGraphExecMemsetNodeSetParams(exec, nodes[0], &fill));
  show("each node");
  SHOW(cudaGraphNodeSetEnabled(exec, nodes[1], 0));
  print_update("while disabled", exec, record(100, 4));
  unsigned is_enabled;
  cudaGraphNodeGetEnabled(exec, nodes[1], &is_enabled);
  show(is_enabled ? "enabled" : "disabled");
  SHOW(cudaGraphNodeSetEnabled(exec, nodes[1], 1));
  show("enabled again");
}

SCENARIO(graphs_within_graphs) {
  const Buffer<int> cell(1);
  const auto adding = [&](int amount) {
    const cudaGraph_t graph = new_graph();
    kernel_node(graph, {}, {add, cell, amount});
    return graph;
  };
  const cudaGraph_t parent = new_graph();
  Node child;
  cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, adding(1));
  kernel_node(parent, {child}, {scale, cell, 2});
  const cudaGraphExec_t exec = executable(parent);
  replay(exec);
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, child, adding(10)));
  replay(exec);
  print("cell", cell.read());
}

SCENARIO(event_nodes) {
  const Buffer<int> cells(3);
  const Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  const Event start, produced;
  const cudaGraph_t producer = captured(first, [&] {
    cudaEventRecordWithFlags(start, first, cudaEventRecordExternal);
    add<<<1, 1, 0, first>>>(cells, 3);
    cudaEventRecordWithFlags(produced, first, cudaEventRecordExternal);
  });
  const cudaGraph_t consumer = captured(second, [&] {
    cudaStreamWaitEvent(second, produced, cudaEventWaitExternal);
    sum<<<1, 1, 0, second>>>(cells + 1, cells, cells);
  });
  print_shape(producer);
  print_shape(consumer);
  cudaGraphLaunch(executable(producer), first);
  replay(executable(consumer), second);
  SHOW(cudaEventSynchronize(produced));
  float time = -1;
  SHOW(cudaEventElapsedTime(&time, start, produced));
  std::printf("timed %d\n", time > 0);
  print("cells", cells.read());
}

SCENARIO(memory_of_graphs) {
  const Buffer<int> cell(1);
  const Stream stream;
  int* scratch;
  const auto use_scratch = [&] {
    cudaMallocAsync(&scratch, sizeof(int), stream);
    cudaMemsetAsync(scratch, 0, sizeof(int), stream);
    add<<<1, 1, 0, stream>>>(scratch, 4);
    sum<<<1, 1, 0, stream>>>(cell, cell, scratch);
  };
  const cudaGraph_t whole = captured(stream, [&] {
    use_scratch();
    cudaFreeAsync(scratch, stream);
  });
  print_shape(whole);
  const cudaGraphExec_t exec = executable(whole);
  for (int round = 0; round < 3; ++round) cudaGraphLaunch(exec, stream);
  print("freed within", cell.read());

  const cudaGraphExec_t keeping = executable(captured(stream, use_scratch));
  replay(keeping, stream);
  SHOW(cudaFree(scratch));
  cudaGraphLaunch(keeping, stream);
  int value = 0;
  SHOW(cudaMemcpyAsync(&value, scratch, sizeof value, cudaMemcpyDeviceToHost, stream));
  SHOW(cudaFreeAsync(scratch, stream));
  cudaGraphLaunch(keeping, stream);
  const cudaGraph_t freeing = new_graph();
  Node node;
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, scratch));
  replay(executable(freeing), stream);
  std::printf("kept %d\n", value);

  const cudaGraphExec_t again = executable(captured(stream, use_scratch), cudaGraphInstantiateFlagAutoFreeOnLaunch);
  SHOW(cudaGraphLaunch(again, stream));
  SHOW(cudaGraphLaunch(again, stream));
  SHOW(cudaFreeAsync(scratch, stream));
  print("cell", cell.read());
  cudaGraphDestroy(captured(stream, use_scratch));  // never launched, so no leak
  SHOW(cudaDeviceGraphMemTrim(0));
}

SCENARIO(pageable_memory_holds_up_the_launch) {
  const Buffer<int> cell(1);
  const Stream stream;
  int source = 1, result = 0;
  const cudaGraphExec_t exec = executable(captured(stream, [&] {
    cudaMemcpyAsync(cell, &source, sizeof source, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(&result, cell, sizeof result, cudaMemcpyDeviceToHost, stream);
  }));
  source = 2;
  cudaGraphLaunch(exec, stream);
  source = 3;
  cudaStreamSynchronize(stream);
  std::printf("result %d\n", result);
}

SCENARIO(the_newer_calls) {
#if CUDART_VERSION < 13000
  std::printf("The calls are written as CUDA 13 has them.\n");
  std::exit(77);
#else
  const Buffer<int> cell(1);
  const Stream stream;
  const cudaGraph_t graph = new_graph();
  Call call(add, cell, 2);
  cudaGraphNodeParams kernel = {cudaGraphNodeTypeKernel};
  kernel.kernel = {call.parameters.func, 1, 1, 0, call.arguments};
  Node first;
  SHOW(cudaGraphAddNode(&first, graph, nullptr, nullptr, 0, &kernel));
  SHOW(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, global));
  scale<<<1, 1, 0, stream>>>(cell, 3);
  cudaGraph_t same;
  SHOW(cudaStreamEndCapture(stream, &same));
  print_shape(same);
  cudaGraphInstantiateParams how{cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority, stream};
  cudaGraphExec_t exec;
  SHOW(cudaGraphInstantiateWithParams(&exec, graph, &how));
  unsigned long long flags;
  cudaGraphExecGetFlags(exec, &flags);
  std::printf("same %d, result %d, flags %llu\n", same == graph, how.result_out, flags);
  replay(exec);
  call.value = 4;
  SHOW(cudaGraphExecNodeSetParams(exec, first, &kernel));
  replay(exec);
  print("cell", cell.read());
  cudaLaunchAttributeValue value{};
  value.cooperative = 1;
  const Node second = nodes_of(graph)[1];
  SHOW(cudaGraphKernelNodeSetAttribute(first, cudaLaunchAttributeCooperative, &value));
  SHOW(cudaGraphKernelNodeCopyAttributes(second, first));
  for (const Node node : {first, second}) {
    cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeCooperative, &value);
    std::printf("cooperative %d\n", value.cooperative);
  }
#endif
}

/// Makes a call during a capture. Prints its error, the capture's status, and how the capture ends.
void try_in_capture(const char* text, const std::function<cudaError_t(cudaStream_t)>& call) {
  std::printf("%s:", text);
  for (const auto& [flags, mode] : {std::pair(cudaStreamDefault, global), {cudaStreamNonBlocking, global},
                                    {cudaStreamDefault, relaxed}}) {
    const Stream stream(flags);
    cudaStreamBeginCapture(stream, mode);
    const cudaError_t error = call(stream);
    const int status = status_of(stream);
    cudaGraph_t graph = nullptr;
    const cudaError_t end = cudaStreamEndCapture(stream, &graph);
    std::printf("  %d %d %d %d", error, status, end, graph != nullptr);
    cudaDeviceSynchronize();
    cudaGetLastError();
  }
  std::printf("\n");
}
#define TRY(...) try_in_capture(#__VA_ARGS__, [&](cudaStream_t stream) { return __VA_ARGS__; })

cudaError_t launch_in(cudaStream_t stream, int* cell, unsigned threads = 1) {
  add<<<1, threads, 0, stream>>>(cell, 1);
  return cudaGetLastError();
}

cudaError_t from_another_thread(const std::function<cudaError_t()>& call) {
  cudaError_t error;
  std::thread([&] { error = call(); }).join();
  return error;
}

FAULT(memcheck, calls_during_a_capture) {
  const Buffer<int> cell(1);
  const Stream idle(cudaStreamNonBlocking);
  const Event done, inner;
  launch_in(idle, cell);
  cudaEventRecord(done, idle);
  cudaDeviceSynchronize();
  const cudaGraphExec_t exec = executable(captured(idle, [&] { launch_in(idle, cell); }));
  static int host[1024];
  void *device = nullptr, *pinned = nullptr, *pooled = nullptr;
  size_t size;
  float time;
  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  TRY(cudaMalloc(&device, 4));  // calls_during_a_capture: api_error
  TRY(cudaFree(device));
  TRY(cudaFree(nullptr));
  TRY(cudaMallocHost(&pinned, 4));
  TRY(cudaFreeHost(pinned));
  TRY(cudaHostRegister(host, sizeof host, 0));
  TRY(cudaHostUnregister(host));
  TRY(cudaMallocAsync(&pooled, 4, idle));
  TRY(cudaFreeAsync(pooled, stream));
  TRY(cudaFreeAsync(pooled, idle));
  TRY(cudaMemGetInfo(&size, &size));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 1024));
  TRY(cudaMemcpy(host, cell, 4, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpyToSymbol(table, host, 4));
  TRY(cudaMemset(cell, 0, 4));
  TRY(cudaMemcpyAsync(host, cell, 4, cudaMemcpyDeviceToHost, idle));
  TRY(cudaMemcpyAsync(host, cell, 8, cudaMemcpyDeviceToHost, stream));
  TRY(cudaMemcpyAsync(host, host + 1, 4, cudaMemcpyHostToHost, stream));
  TRY(launch_in(nullptr, cell));
  TRY(launch_in(idle, cell));
  TRY(launch_in(stream, cell, 2000));
  TRY(cudaDeviceSynchronize());
  TRY(cudaStreamSynchronize(stream));
  TRY(cudaStreamSynchronize(idle));
  TRY(cudaStreamSynchronize(nullptr));
  TRY(cudaStreamQuery(stream));
  TRY(cudaStreamQuery(idle));
  TRY(cudaEventSynchronize(done));
  TRY(cudaEventQuery(done));
  TRY(cudaEventElapsedTime(&time, done, done));
  TRY(cudaStreamWaitEvent(stream, done));
  TRY(cudaEventRecord(inner, nullptr));
  TRY(cudaEventRecord(inner, stream), cudaEventQuery(inner));
  TRY(cudaEventRecord(inner, stream), cudaEventSynchronize(inner));
  TRY(cudaEventRecord(inner, stream), cudaEventElapsedTime(&time, inner, inner));
  TRY(cudaEventRecord(inner, stream), cudaStreamWaitEvent(nullptr, inner));
  TRY(cudaEventRecord(inner, stream), cudaStreamWaitEvent(idle, inner));
  TRY(cudaEventRecord(inner, stream), cudaStreamWaitEvent(idle, inner), launch_in(idle, cell));
  TRY(cudaEventRecord(inner, stream), cudaStreamWaitEvent(idle, inner), cudaStreamEndCapture(idle, &graph));
  TRY(cudaStreamWaitEvent(stream, inner));
  SHOW(cudaEventQuery(inner));
  SHOW(cudaEventSynchronize(inner));
  SHOW(cudaEventElapsedTime(&time, inner, inner));
  SHOW(cudaStreamWaitEvent(idle, inner));
  cudaGetLastError();
  TRY(cudaStreamIsCapturing(nullptr, &status));
  TRY(cudaStreamBeginCapture(stream, global));
  TRY(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  TRY(cudaGraphLaunch(exec, stream));
  TRY(cudaGraphLaunch(exec, idle));
  TRY(cudaStreamQuery(stream), cudaGetLastError(), launch_in(stream, cell));
  TRY(cudaStreamQuery(stream), cudaEventRecord(inner, stream));
  TRY(cudaStreamQuery(stream), cudaStreamSynchronize(stream));
  TRY(cudaStreamQuery(stream), cudaStreamSynchronize(idle));
  TRY(from_another_thread([&] { return cudaStreamSynchronize(idle); }));
  TRY(from_another_thread([&] {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeThreadLocal;
    cudaThreadExchangeStreamCaptureMode(&mode);
    return cudaStreamSynchronize(idle);
  }));
  TRY(from_another_thread([&] { return cudaStreamEndCapture(stream, &graph); }));
  SHOW(cudaStreamBeginCapture(nullptr, global));
  SHOW(cudaStreamEndCapture(idle, &graph));
  SHOW(cudaStreamBeginCapture(idle, static_cast<cudaStreamCaptureMode>(7)));
  SHOW(cudaStreamUpdateCaptureDependencies(idle, nullptr, NO_EDGE_DATA 0, 0));
  cudaGetLastError();
  launch_in(idle, cell);
  cudaEventRecord(done, idle);
  TRY(cudaStreamWaitEvent(stream, done));
  TRY(cudaEventRecord(inner, stream), cudaStreamBeginCapture(idle, relaxed), cudaStreamWaitEvent(idle, inner),
      cudaStreamEndCapture(idle, &graph));
  cudaStreamBeginCapture(idle, relaxed);
  cudaEventRecord(inner, idle);
  TRY(cudaStreamWaitEvent(stream, inner));
  SHOW(cudaStreamEndCapture(idle, &graph));
}

FAULT(memcheck, bad_nodes) {
  const Buffer<int> cells(4);
  const cudaGraph_t graph = new_graph(), other = new_graph();
  Node node, a = kernel_node(graph, {}, {add, cells, 1}), b = kernel_node(graph, {a}, {add, cells, 1});
  Node foreign = kernel_node(other, {}, {add, cells, 1});
  const Node twice[] = {a, a};
  int host[8];
  SHOW(cudaGraphAddEmptyNode(&node, graph, &foreign, 1));  // bad_nodes: api_error
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&node, nullptr, nullptr, 0));
  cudaGraph_t unmade;
  SHOW(cudaGraphCreate(&unmade, 1));
  SHOW(cudaGraphAddDependencies(graph, &a, &b, NO_EDGE_DATA 1));
  SHOW(cudaGraphAddDependencies(graph, &a, &a, NO_EDGE_DATA 1));
  SHOW(cudaGraphRemoveDependencies(graph, &b, &a, NO_EDGE_DATA 1));
  Call wide(add, cells, 1);
  wide.parameters.blockDim = 2000;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, wide));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host, cells, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaGraphAddMemcpyNode1D(&node, other, nullptr, 0, host, cells, 0, cudaMemcpyDeviceToHost));
  cudaMemsetParams fill{cells, 0, 0, 3, 1, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill = {cells, 0, 0, 4, 5, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill = {cells, 0, 0, 4, 0, 1};
  SHOW(cudaGraphAddMemsetNode(&node, other, nullptr, 0, &fill));
  fill = {cells, 0, 0x1234, 1, 1, 1};
  SHOW(cudaGraphAddMemsetNode(&node, other, nullptr, 0, &fill));
  SHOW(cudaGraphMemsetNodeGetParams(a, &fill));
  SHOW(cudaGraphNodeFindInClone(&node, a, other));
  SHOW(cudaGraphLaunch(nullptr, nullptr));

  const cudaGraphExec_t exec = executable(graph);
  SHOW(cudaGraphExecKernelNodeSetParams(exec, foreign, Call(add, cells, 2)));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, a, host, cells, 4, cudaMemcpyDeviceToHost));
  const auto pair = [&](bool is_chain, bool ends_empty) {
    const cudaGraph_t made = new_graph();
    Node first = kernel_node(made, {}, {add, cells, 1});
    if (ends_empty) cudaGraphAddEmptyNode(&node, made, &first, 1);
    if (!ends_empty) kernel_node(made, std::vector<Node>(is_chain, first), {scale, cells, 1});
    return made;
  };
  print_update("fewer nodes", exec, new_graph());
  print_update("no edge", exec, pair(false, false));
  print_update("another type", exec, pair(true, true));
  print_update("another kernel", exec, pair(true, false));
  const cudaGraph_t with_empty = pair(true, true);
  SHOW(cudaGraphNodeSetEnabled(executable(with_empty), node, 0));
  const auto copying = [&](void* to, size_t size) {
    const cudaGraph_t made = new_graph();
    cudaGraphAddMemcpyNode1D(&node, made, nullptr, 0, to, cells, size, cudaMemcpyDefault);
    return made;
  };
  const cudaGraphExec_t copy = executable(copying(cells + 2, 4));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(copy, node, host, cells, 4, cudaMemcpyDefault));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(copy, node, cells + 2, cells, 0, cudaMemcpyDefault));
  print_update("a longer copy", copy, copying(cells + 2, 8));
  print_update("a copy to the host", copy, copying(host, 4));

  SHOW(cudaGraphAddDependencies(graph, &b, &a, NO_EDGE_DATA 1));
  cudaGraphExec_t second;
  SHOW(cudaGraphInstantiateWithFlags(&second, graph, 0));
  SHOW(cudaGraphInstantiateWithFlags(&second, with_empty, 1 << 20));

  const cudaGraph_t owner = new_graph();
  cudaMemAllocNodeParams memory{};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location.type = cudaMemLocationTypeDevice;
  memory.bytesize = 64;
  Node allocation;
  SHOW(cudaGraphAddMemAllocNode(&allocation, owner, nullptr, 0, &memory));
  SHOW(cudaGraphAddMemFreeNode(&node, owner, &allocation, 1, cells));
  SHOW(cudaGraphClone(&unmade, owner));
  SHOW(cudaGraphDestroyNode(allocation));
  SHOW(cudaGraphAddChildGraphNode(&node, other, nullptr, 0, owner));
  const cudaGraphExec_t allocating = executable(owner);
  SHOW(cudaGraphInstantiateWithFlags(&second, owner, 0));
  SHOW(cudaFree(memory.dptr));
  SHOW(cudaGraphLaunch(allocating, nullptr));
  SHOW(cudaGraphLaunch(allocating, nullptr));
  cudaDeviceSynchronize();
  SHOW(cudaFree(memory.dptr));
  SHOW(cudaGraphAddMemFreeNode(&node, owner, &allocation, 1, memory.dptr));
  SHOW(cudaGraphAddMemFreeNode(&node, owner, &allocation, 1, memory.dptr));
  SHOW(cudaGraphAddMemFreeNode(&node, other, nullptr, 0, memory.dptr));
}

FAULT(memcheck, overrun_at_replay) {
  const Buffer<int> cells(8);
  const Stream stream;
  replay(executable(captured(stream, [&] { fill<<<1, 9, 0, stream>>>(cells); })), stream);
}

FAULT(memcheck, stale_argument) {
  const Stream stream;
  int* cell;
  cudaMalloc(&cell, sizeof(int));
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, global);
  put<<<1, 1, 0, stream>>>(cell);
  cudaStreamEndCapture(stream, &graph);
  const cudaGraphExec_t exec = executable(graph);
  cudaFree(cell);
  cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);
}

FAULT(memcheck, missing_edge) {
  const Buffer<int> cells(2);
  const Stream main, side;
  const Event forked, joined;
  const cudaGraphExec_t exec = executable(captured(main, [&] {
    cudaEventRecord(forked, main);
    cudaStreamWaitEvent(side, forked);
    add<<<1, 1, 0, side>>>(cells, 1);
    cudaEventRecord(joined, side);
    get<<<1, 1, 0, main>>>(cells + 1, cells);
    cudaStreamWaitEvent(main, joined);
  }));
  cudaGraphLaunch(exec, main);
  cudaStreamSynchronize(main);
}

FAULT(memcheck, update_falls_back) {
  const Buffer<int> cell(1);
  const cudaGraph_t graph = new_graph();
  const Node first = kernel_node(graph, {}, {add, cell, 1});
  cudaGraphExec_t exec = executable(graph);
  kernel_node(graph, {first}, {add, cell, 1});
  cudaGraphExecUpdateResultInfo info;
  if (cudaGraphExecUpdate(exec, graph, &info) != cudaSuccess) {  // update_falls_back: api_error
    cudaGraphExecDestroy(exec);
    exec = executable(graph);
  }
  replay(exec);
  print("cell", cell.read());
}
