// Graphs, built by hand and captured; pools; and cooperative launches.
#include <cooperative_groups.h>
#include <pthread.h>

#include "check.h"

__global__ void append(int *number, int digit, int cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) continue;
  *number = *number * 10 + digit;
}

__global__ void raise_flag(volatile int *flag) { *flag = 1; }

__global__ void await_flag(volatile int *flag) {
  while (!*flag) continue;
}

__device__ int symbol;

static int *number;  // managed
static cudaStream_t one, two;

static void append_five(void *) { *number = *number * 10 + 5; }

static int run(cudaGraphExec_t executable) {
  *number = 0;
  OK(cudaGraphLaunch(executable, one));
  OK(cudaStreamSynchronize(one));
  return *number;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

static size_t node_count(cudaGraph_t graph) {
  size_t count;
  OK(cudaGraphGetNodes(graph, NULL, &count));
  return count;
}

struct Append {
  int digit, cycles;
  void *arguments[3] = {&number, &digit, &cycles};
  cudaKernelNodeParams params = {(void *)append, 1, 1, 0, arguments, NULL};
};

static cudaGraphNode_t add_append(cudaGraph_t graph, cudaGraphNode_t *before, int digit) {
  cudaGraphNode_t node;
  Append call = {digit, 1000 * (9 - digit)};
  OK(cudaGraphAddKernelNode(&node, graph, before, before != NULL, &call.params));
  return node;
}

static void by_hand() {
  cudaGraph_t graph, clone, outer;
  cudaGraphNode_t host, found, nodes[3];
  OK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t second = add_append(graph, NULL, 2), first = add_append(graph, NULL, 1);
  cudaHostNodeParams function = {append_five, NULL};
  OK(cudaGraphAddHostNode(&host, graph, &second, 1, &function));
  OK(cudaGraphAddDependencies(graph, &first, &second, NULL, 1));
  INVALID(cudaGraphAddDependencies(graph, &first, &second, NULL, 1));
  INVALID(cudaGraphRemoveDependencies(graph, &first, &host, NULL, 1));
  size_t count = 3;
  OK(cudaGraphGetRootNodes(graph, nodes, &count));
  CHECK(count == 1 && nodes[0] == first && !nodes[1]);
  OK(cudaGraphGetEdges(graph, NULL, NULL, NULL, &count));
  CHECK(count == 2);
  cudaGraphExec_t executable = instantiate(graph), unmade;
  CHECK(run(executable) == 125);

  // Launches of one executable follow each other, and keep the parameters that they began with.
  Append seven = {7};
  *number = 0;
  OK(cudaGraphLaunch(executable, one));
  OK(cudaGraphExecKernelNodeSetParams(executable, second, &seven.params));
  OK(cudaGraphNodeSetEnabled(executable, first, false));
  OK(cudaGraphLaunch(executable, two));
  OK(cudaDeviceSynchronize());
  CHECK(*number == 12575);
  INVALID(cudaGraphNodeSetEnabled(executable, host, false));

  cudaKernelNodeParams params;
  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&found, second, clone));
  OK(cudaGraphKernelNodeGetParams(found, &params));
  CHECK(params.func == append && *(int *)params.kernelParams[1] == 2);
  INVALID(cudaGraphKernelNodeGetParams(host, &params));
  OK(cudaGraphKernelNodeSetParams(found, &seven.params));
  INVALID(cudaGraphAddEmptyNode(nodes, clone, &first, 1));  // a node of another graph
  OK(cudaGraphCreate(&outer, 0));
  OK(cudaGraphAddChildGraphNode(nodes, outer, NULL, 0, clone));
  OK(cudaGraphDestroy(clone));
  add_append(outer, nodes, 3);
  CHECK(run(instantiate(outer)) == 1753);

  OK(cudaGraphAddDependencies(graph, &host, &first, NULL, 1));
  INVALID(cudaGraphInstantiate(&unmade, graph, 0));  // a circle
  OK(cudaGraphDestroyNode(second));
  CHECK(run(instantiate(graph)) == 51);
  OK(cudaGraphExecDestroy(executable));
  INVALID(cudaGraphLaunch(executable, one));
}

static void copies_and_events() {
  cudaGraph_t graph;
  cudaGraphNode_t nodes[5];
  cudaEvent_t start, end;
  int result = 0;
  float milliseconds;
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaGraphCreate(&graph, 0));
  cudaMemsetParams fill = {number, 0, 0x1234, 2, 2, 1};
  OK(cudaGraphAddEventRecordNode(nodes, graph, NULL, 0, start));
  OK(cudaGraphAddMemsetNode(nodes + 1, graph, nodes, 1, &fill));
  OK(cudaGraphAddMemcpyNodeToSymbol(nodes + 2, graph, nodes + 1, 1, symbol, number, 4, 0,
                                    cudaMemcpyDefault));
  OK(cudaGraphAddMemcpyNodeFromSymbol(nodes + 3, graph, nodes + 2, 1, &result, symbol, 4, 0,
                                      cudaMemcpyDeviceToHost));
  OK(cudaGraphAddEventRecordNode(nodes + 4, graph, nodes + 3, 1, end));
  fill.elementSize = 3;
  INVALID(cudaGraphMemsetNodeSetParams(nodes[1], &fill));
  OK(cudaGraphLaunch(instantiate(graph), one));
  OK(cudaEventSynchronize(end));
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(result == 0x12341234 && milliseconds > 0);
}

static cudaGraph_t capture_fork(int digit, bool has_tail) {
  cudaGraph_t graph;
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  OK(cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal));
  OK(cudaEventRecord(event, one));
  OK(cudaStreamWaitEvent(two, event));
  await_flag<<<1, 1, 0, one>>>(number);  // so the branches must run side by side
  raise_flag<<<1, 1, 0, two>>>(number);
  OK(cudaEventRecord(event, two));
  OK(cudaStreamWaitEvent(one, event));
  append<<<1, 1, 0, one>>>(number, digit, 0);
  if (has_tail) OK(cudaLaunchHostFunc(one, append_five, NULL));
  OK(cudaStreamEndCapture(one, &graph));
  return graph;
}

static void captured() {
  *number = 0;
  cudaGraph_t graph = capture_fork(2, true);
  OK(cudaDeviceSynchronize());
  CHECK(*number == 0 && node_count(graph) == 4);
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  CHECK(run(executable) == 125);

  cudaGraphExecUpdateResultInfo why;
  OK(cudaGraphExecUpdate(executable, capture_fork(3, true), &why));
  CHECK(why.result == cudaGraphExecUpdateSuccess && run(executable) == 135);
  GIVES(cudaErrorGraphExecUpdateFailure,
        cudaGraphExecUpdate(executable, capture_fork(4, false), &why));
  CHECK(why.result == cudaGraphExecUpdateErrorTopologyChanged && run(executable) == 135);
}

#define SPOILS(status, call)                                                      \
  do {                                                                            \
    OK(cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal));                 \
    OK(cudaEventRecord(inside, one));                                             \
    GIVES(status, call);                                                          \
    OK(cudaStreamIsCapturing(one, &state));                                       \
    CHECK(state == cudaStreamCaptureStatusInvalidated);                           \
    GIVES(cudaErrorStreamCaptureInvalidated, cudaMemsetAsync(number, 0, 4, one)); \
    GIVES(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(one, &graph));  \
    CHECK(!graph);                                                                \
  } while (0)

static void *end_elsewhere(void *status) {
  cudaGraph_t graph;
  *(cudaError_t *)status = cudaStreamEndCapture(one, &graph);
  return NULL;
}

static void what_a_capture_forbids() {
  cudaGraph_t graph;
  cudaEvent_t inside, outside;
  cudaStreamCaptureStatus state;
  void *memory;
  OK(cudaEventCreate(&inside));
  OK(cudaEventCreate(&outside));
  OK(cudaEventRecord(outside, two));
  SPOILS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(one));
  SPOILS(cudaErrorStreamCaptureUnsupported, cudaStreamQuery(one));
  SPOILS(cudaErrorStreamCaptureUnsupported, cudaDeviceSynchronize());
  SPOILS(cudaErrorStreamCaptureUnsupported, cudaMalloc(&memory, 4));
  SPOILS(cudaErrorStreamCaptureImplicit, cudaMemsetAsync(number, 0, 4, cudaStreamLegacy));
  SPOILS(cudaErrorStreamCaptureIsolation, cudaStreamWaitEvent(one, outside));
  SPOILS(cudaErrorCapturedEvent, cudaEventQuery(inside));
  GIVES(cudaErrorStreamCaptureUnsupported,
        cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  GIVES(cudaErrorIllegalState, cudaStreamEndCapture(one, &graph));

  OK(cudaStreamBeginCapture(one, cudaStreamCaptureModeRelaxed));
  GIVES(cudaErrorIllegalState, cudaStreamBeginCapture(one, cudaStreamCaptureModeRelaxed));
  GIVES(cudaErrorStreamCaptureImplicit, cudaStreamIsCapturing(cudaStreamLegacy, &state));
  OK(cudaMalloc(&memory, 4));
  OK(cudaEventRecord(inside, one));
  OK(cudaStreamWaitEvent(two, inside));
  raise_flag<<<1, 1, 0, two>>>(number);
  GIVES(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(one, &graph));

  pthread_t thread;
  cudaError_t status;
  OK(cudaStreamBeginCapture(one, cudaStreamCaptureModeThreadLocal));
  pthread_create(&thread, NULL, end_elsewhere, &status);
  pthread_join(thread, NULL);
  CHECK(status == cudaErrorStreamCaptureWrongThread);
  GIVES(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(one, &graph));
}

static unsigned long long count_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  unsigned long long count;
  OK(cudaMemPoolGetAttribute(pool, attribute, &count));
  return count;
}

static void pools() {
  int *first, *again, *other;
  OK(cudaMallocAsync(&first, 4, one));
  append<<<1, 1, 0, one>>>(first, 1, 20000);
  OK(cudaMemcpyAsync(number, first, 4, cudaMemcpyDefault, one));
  OK(cudaFreeAsync(first, one));
  INVALID(cudaFreeAsync(first, one));
  OK(cudaMallocAsync(&other, 4, two));
  OK(cudaMallocAsync(&again, 4, one));
  CHECK(again == first && other != first);  // only its own stream comes after the free
  OK(cudaFree(other));
  OK(cudaFreeAsync(again, one));
  OK(cudaStreamSynchronize(one));
  CHECK(*number == 1);

  cudaMemPool_t pool, usual;
  cudaMemPoolProps kind = {cudaMemAllocationTypePinned};
  kind.location.type = cudaMemLocationTypeDevice;
  kind.maxSize = 4 << 20;
  unsigned long long all = ~0ULL;
  OK(cudaMemPoolCreate(&pool, &kind));
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all));
  INVALID(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &all));
  OK(cudaMallocFromPoolAsync(&first, 3 << 20, pool, one));
  GIVES(cudaErrorMemoryAllocation, cudaMallocFromPoolAsync(&other, 3 << 20, pool, one));
  CHECK(count_of(pool, cudaMemPoolAttrUsedMemCurrent) == 3 << 20);
  OK(cudaFreeAsync(first, one));
  OK(cudaStreamSynchronize(one));
  CHECK(!count_of(pool, cudaMemPoolAttrUsedMemCurrent));
  CHECK(count_of(pool, cudaMemPoolAttrReservedMemCurrent) >= 3 << 20);
  OK(cudaMemPoolTrimTo(pool, 0));
  CHECK(!count_of(pool, cudaMemPoolAttrReservedMemCurrent));
  OK(cudaDeviceSetMemPool(0, pool));
  OK(cudaMemPoolDestroy(pool));
  OK(cudaDeviceGetMemPool(&pool, 0));
  OK(cudaDeviceGetDefaultMemPool(&usual, 0));
  CHECK(pool == usual);
  INVALID(cudaMemPoolDestroy(usual));
}

static void memory_of_graphs() {
  int *own;
  cudaGraph_t graph;
  size_t before, after, total;
  OK(cudaMemGetInfo(&before, &total));
  OK(cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&own, 4, one));
  OK(cudaMemsetAsync(own, 0, 4, one));
  append<<<1, 1, 0, one>>>(own, 6, 0);
  OK(cudaMemcpyAsync(number, own, 4, cudaMemcpyDefault, one));
  OK(cudaStreamEndCapture(one, &graph));
  cudaGraphExec_t executable = instantiate(graph);
  CHECK(run(executable) == 6);
  INVALID(cudaGraphLaunch(executable, one));  // its memory has not been freed
  OK(cudaFreeAsync(own, one));
  CHECK(run(executable) == 6);
  OK(cudaGraphExecDestroy(executable));
  executable = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  CHECK(run(executable) == 6 && run(executable) == 6);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaFree(own));
  OK(cudaMemGetInfo(&after, &total));
  CHECK(after == before);
}

// Each round, every block takes its neighbour's value.
__global__ void rotate(int *values, int rounds) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int i = 0; i < rounds; i++) {
    int next = values[(blockIdx.x + 1) % gridDim.x];
    grid.sync();
    if (threadIdx.x == blockDim.x - 1) values[blockIdx.x] = next;
    grid.sync();
  }
}

static void cooperative() {
  enum { THREADS = 256 };
  int *values[2], rounds = 3, each, sms;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, THREADS, 0));
  OK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  int blocks = each * sms;
  for (int *&own : values) {
    OK(cudaMallocManaged(&own, blocks * sizeof(int)));
    for (int i = 0; i < blocks; i++) own[i] = i;
  }
  void *arguments[] = {values, &rounds};
  GIVES(cudaErrorCooperativeLaunchTooLarge,
        cudaLaunchCooperativeKernel(rotate, blocks + 1, THREADS, arguments));
  OK(cudaLaunchCooperativeKernel(rotate, blocks, THREADS, arguments, 0, one));
  cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  cudaLaunchConfig_t config = {blocks, THREADS, 0, two, &attribute, 1};
  OK(cudaLaunchKernelEx(&config, rotate, values[1], rounds));
  OK(cudaDeviceSynchronize());
  for (int *own : values)
    for (int i = 0; i < blocks; i++) CHECK(own[i] == (i + rounds) % blocks);

  rotate<<<2, THREADS>>>(values[0], 1);  // not cooperative
  GIVES(cudaErrorLaunchFailure, cudaDeviceSynchronize());
}

int main() {
  OK(cudaMallocManaged(&number, sizeof(int)));
  OK(cudaStreamCreate(&one));
  OK(cudaStreamCreate(&two));
  by_hand();
  copies_and_events();
  captured();
  what_a_capture_forbids();
  pools();
  memory_of_graphs();
  cooperative();
  puts("ok");
}
