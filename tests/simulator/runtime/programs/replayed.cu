// Graphs, declared pools and many streams, where only the simulator has something to say.
#include "graph.cuh"
#include "pool.cuh"
#include "scenario.cuh"

__global__ void put(int* cell, int value) { *cell = value; }  // the store
__global__ void get(int* to, const int* from) { *to = *from; }
__global__ void clear_at(int* cells) { cells[cells[0]] = 0; }

SCENARIO(stale_argument) {
  const Stream stream;
  int* cell;
  cudaMalloc(&cell, sizeof(int));  // the stale allocation
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, global);
  put<<<1, 1, 0, stream>>>(cell, 1);  // the stale capture
  cudaStreamEndCapture(stream, &graph);
  const cudaGraphExec_t exec = executable(graph);
  cudaFree(cell);                 // the stale free
  cudaGraphLaunch(exec, stream);  // the stale replay
}

SCENARIO(overrun) {
  const Stream stream;
  const Buffer<int> cells(2);
  const int index = 2;
  cudaMemcpy(cells, &index, sizeof index, cudaMemcpyDefault);  // the bad index
  const cudaGraphExec_t exec = executable(captured(stream, [&] {
    clear_at<<<1, 1, 0, stream>>>(cells);  // the overrun's capture
  }));
  cudaGraphLaunch(exec, stream);  // the overrun's replay
}

SCENARIO(bad_update) {
  const Buffer<int> cell(1);
  const cudaGraph_t graph = new_graph();
  const Node node = kernel_node(graph, {}, {put, cell, 1});
  const cudaGraphExec_t exec = executable(graph);
  replay(exec);
  cudaGraphExecKernelNodeSetParams(exec, node, Call(put, cell + 1, 1));  // the update
  cudaGraphLaunch(exec, nullptr);                                        // the updated replay
  cudaDeviceSynchronize();
}

SCENARIO(missing_edge) {
  const Buffer<int> cells(2);
  const Stream main, side;
  const Event forked, joined;
  const cudaGraphExec_t exec = executable(captured(main, [&] {
    cudaEventRecord(forked, main);
    cudaStreamWaitEvent(side, forked);
    put<<<1, 1, 0, side>>>(cells, 7);  // the producer
    cudaEventRecord(joined, side);
    get<<<1, 1, 0, main>>>(cells + 1, cells);  // the consumer
    cudaStreamWaitEvent(main, joined);
  }));
  cudaGraphLaunch(exec, main);  // the racing replay
  print("cells", cells.read());
}

SCENARIO(copy_from_freed_memory) {
  const Buffer<int> cell(1);
  const Stream stream;
  int* source;
  cudaMallocHost(&source, sizeof(int));
  const cudaGraphExec_t exec = executable(captured(stream, [&] {
    cudaMemcpyAsync(cell, source, sizeof(int), cudaMemcpyDefault, stream);  // the orphaned copy
  }));
  cudaFreeHost(source);
  cudaGraphLaunch(exec, stream);  // the orphaned replay
}

SCENARIO(source_refilled) {
  const Buffer<int> cell(1);
  const Stream stream;
  int* source;
  cudaMallocHost(&source, sizeof(int));
  const cudaGraphExec_t exec = executable(captured(stream, [&] {
    cudaMemcpyAsync(cell, source, sizeof(int), cudaMemcpyDefault, stream);  // the refilled copy
  }));
  *source = 1;
  cudaGraphLaunch(exec, stream);  // the refilled replay
  *source = 2;
  cudaFreeHost(source);
}

void capture_a_local(int* cell, cudaStream_t stream) {
  const int value = 1;
  cudaMemcpyAsync(cell, &value, sizeof value, cudaMemcpyHostToDevice, stream);  // the local's copy
}

SCENARIO(source_has_returned) {
  const Buffer<int> cell(1);
  const Stream stream;
  const cudaGraphExec_t exec = executable(captured(stream, [&] { capture_a_local(cell, stream); }));
  cudaGraphLaunch(exec, stream);  // the local's replay
}

/// The second launch skips the write, and must not find the first one's.
SCENARIO(memory_is_fresh_at_each_launch) {
  const Buffer<int> cell(1);
  const Stream stream;
  const cudaGraph_t graph = captured(stream, [&] {
    int* scratch;
    cudaMallocAsync(&scratch, sizeof(int), stream);
    put<<<1, 1, 0, stream>>>(scratch, 1);
    get<<<1, 1, 0, stream>>>(cell, scratch);  // the fresh read
    cudaFreeAsync(scratch, stream);
  });
  Node nodes[2];
  size_t count = 2;
  cudaGraphGetNodes(graph, nodes, &count);
  const cudaGraphExec_t exec = executable(graph);
  cudaGraphLaunch(exec, stream);
  cudaGraphNodeSetEnabled(exec, nodes[1], 0);
  cudaGraphLaunch(exec, stream);  // the fresh replay
}

void use_memory_of_a_graph(bool launches, bool frees, bool uses) {
  const Stream stream;
  int* scratch;
  const cudaGraphExec_t exec = executable(captured(stream, [&] {
    cudaMallocAsync(&scratch, sizeof(int), stream);
    if (frees) cudaFreeAsync(scratch, stream);
  }));
  if (launches) replay(exec, stream);
  if (uses) put<<<1, 1>>>(scratch, 1);
}

SCENARIO(memory_before_any_launch) { use_memory_of_a_graph(false, false, true); }
SCENARIO(memory_after_its_free) { use_memory_of_a_graph(true, true, true); }
SCENARIO(memory_never_freed) { use_memory_of_a_graph(true, false, false); }

SCENARIO(device_launch) { executable(new_graph(), cudaGraphInstantiateFlagDeviceLaunch); }

/// In each graph two nodes write one cell. Prints the cells whose two nodes no path joins.
SCENARIO(random_graphs) {
  constexpr unsigned rounds = 80, size = 12;
  const Buffer<int> cells(rounds * size);
  Random random;
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned second = 1 + random.next() % (size - 1), first = random.next() % second;
    const cudaGraph_t graph = new_graph();
    std::vector<Node> nodes(size);
    std::vector<unsigned> ancestors(size);
    for (unsigned node = 0; node < size; ++node) {
      std::vector<Node> after;
      for (unsigned other = 0; other < node; ++other) {
        if (random.next() % 4 != 0) continue;
        after.push_back(nodes[other]);
        ancestors[node] |= ancestors[other] | 1U << other;
      }
      const Call call(put, cells + round * size + (node == second ? first : node), 1);
      if (random.next() % 3 != 0) {
        nodes[node] = kernel_node(graph, after, call);
      } else {
        const cudaGraph_t child = new_graph();
        if (node == first || node == second) kernel_node(child, {}, call);
        cudaGraphAddChildGraphNode(&nodes[node], graph, after.data(), after.size(), child);
      }
    }
    replay(executable(graph));
    if ((ancestors[second] >> first & 1) == 0) std::printf("%p\n", cells + round * size + first);
  }
}

/// Each stream has a cell of its own, but some also read another's. Prints those.
SCENARIO(crowd_of_streams) {
  constexpr unsigned count = 600;
  const Buffer<int> cells(count);
  const std::vector<Stream> streams(count);
  cudaMemsetAsync(cells, 0, cells.bytes());
  for (unsigned i = 0; i < count; ++i) put<<<1, 1, 0, streams[i]>>>(cells + i, 1);
  for (unsigned i = 0; i < count; ++i) {
    const unsigned source = i % 100 == 7 ? (i + 250) % count : i;
    get<<<1, 1, 0, streams[i]>>>(cells + i, cells + source);
    if (source != i) std::printf("%p\n", cells + source);
  }
  cudaDeviceSynchronize();
}

/// So long that its clocks are cut back. Only the last link is missing.
SCENARIO(chain_of_streams) {
  constexpr unsigned count = 700;
  const Buffer<int> cell(1);
  const std::vector<Stream> streams(count);
  const Event done;
  for (unsigned i = 0; i < count; ++i) {
    if (i + 1 < count) cudaStreamWaitEvent(streams[i], done);
    put<<<1, 1, 0, streams[i]>>>(cell, 1);
    cudaEventRecord(done, streams[i]);
  }
  cudaDeviceSynchronize();
}

SCENARIO(past_a_block) {
  Pool pool;
  int* const first = pool.take(0, 8);
  pool.take(8, 8);
  put<<<1, 1>>>(first + 16, 1);
  cudaDeviceSynchronize();
}

SCENARIO(block_given_back) {
  Pool pool;
  int* const block = pool.take(0, 8);
  pool.give_back(block);
  put<<<1, 1>>>(block, 1);
  cudaDeviceSynchronize();
}

/// The later launch runs first, and each must see the blocks of its own time.
SCENARIO(blocks_at_two_times) {
  Pool pool;
  const Stream first, second;
  int* const early = pool.take(0, 8);
  put<<<1, 1, 0, first>>>(early, 1);
  pool.give_back(early);
  put<<<1, 1, 0, second>>>(pool.take(8, 8), 1);
  cudaDeviceSynchronize();
}

SCENARIO(block_reused_by_another_stream) {
  Pool pool;
  const Stream first, second;
  int* const early = pool.take(0, 8);
  put<<<1, 1, 0, first>>>(early, 1);
  pool.give_back(early);
  put<<<1, 1, 0, second>>>(pool.take(0, 8), 2);
  cudaDeviceSynchronize();
}

SCENARIO(bad_declarations) {
  Pool pool;
  pool.take(1020, 8);
  pool.give_back(pool.cells);
  SHOW(cudaGetLastError());
}
