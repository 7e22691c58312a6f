#include "sw/runtime/graph_content.h"

#include "sw/runtime/array.h"
#include "sw/runtime/copy.h"
#include "sw/runtime/event.h"
#include "sw/runtime/function.h"
#include "sw/runtime/launch.h"
#include "sw/runtime/module.h"
#include "sw/runtime/pool.h"

static cudaError_t plan_kernel(Task *task, const cudaKernelNodeParams *params, KernelTask shape) {
  if (params->extra) runtime_unsupported("a kernel node whose arguments are in `extra`");
  shape.host = params->func;
  shape.grid = (Dim3){params->gridDim.x, params->gridDim.y, params->gridDim.z};
  shape.block = (Dim3){params->blockDim.x, params->blockDim.y, params->blockDim.z};
  Error why = {0};
  cudaError_t status = launch_plan(task, shape, params->sharedMemBytes, params->kernelParams, &why);
  error_clear(&why);
  return status;
}

static cudaError_t plan_fill(Task *task, const cudaMemsetParams *params) {
  static const uint32_t repeats[] = {[1] = 0x01010101, [2] = 0x00010001, [4] = 1};
  unsigned size = params->elementSize;
  cudaExtent extent = {0, params->height, 1};
  if (size >= COUNT_OF(repeats) || !repeats[size] || (uintptr_t)params->dst % size ||
      __builtin_mul_overflow(params->width, size, &extent.width) || !extent.width || !extent.height)
    return cudaErrorInvalidValue;
  uint32_t value = params->value & (UINT32_MAX >> (32 - 8 * size));
  return copy_fill(task, (Box){params->dst, params->pitch, params->height}, value * repeats[size],
                   extent);
}

static cudaError_t adopt_child(NodeContent *content) {
  cudaChildGraphNodeParams *child = &content->params.graph;
  if (child->ownership) runtime_unsupported("a child graph that is moved into its node");
  if (!graph_is(child->graph)) return cudaErrorInvalidValue;
  if (graph_has_memory(child->graph)) return cudaErrorNotSupported;
  *content = content_clone(content);
  return cudaSuccess;
}

static cudaError_t reserve(NodeContent *content, cudaMemAllocNodeParams *params) {
  const cudaMemPoolProps *kind = &params->poolProps;
  if (kind->allocType != cudaMemAllocationTypePinned || kind->handleTypes || !params->bytesize ||
      kind->location.type != cudaMemLocationTypeDevice || kind->location.id)
    return cudaErrorInvalidValue;
  cudaError_t status = lease_create(&params->dptr, params->bytesize, pool_of_graphs(), NO_STREAM);
  content->params.alloc =
      (cudaMemAllocNodeParams){*kind, .bytesize = params->bytesize, .dptr = params->dptr};
  return status;
}

static cudaError_t make(NodeContent *content, const Graph *graph, cudaGraphNodeParams *params,
                        KernelTask attributes) {
  if (!params) return cudaErrorInvalidValue;
  *content = (NodeContent){.params = *params};
  Task *task = &content->task;
  switch (params->type) {
    case cudaGraphNodeTypeKernel: return plan_kernel(task, &params->kernel, attributes);
    case cudaGraphNodeTypeMemcpy: return copy_3d(task, &params->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return plan_fill(task, &params->memset);
    case cudaGraphNodeTypeHost:
      *task = (Task){TASK_HOST, .host = {params->host.fn, .data = params->host.userData}};
      return valid_if(params->host.fn);
    case cudaGraphNodeTypeGraph: return adopt_child(content);
    case cudaGraphNodeTypeEmpty: return cudaSuccess;
    case cudaGraphNodeTypeWaitEvent:
    case cudaGraphNodeTypeEventRecord: return valid_if(event_is(params->eventRecord.event));
    case cudaGraphNodeTypeMemAlloc: return reserve(content, &params->alloc);
    case cudaGraphNodeTypeMemFree:
      if (!graph_may_free(graph, params->free.dptr)) return cudaErrorInvalidValue;
      lease_hold(params->free.dptr);
      return cudaSuccess;
    case cudaGraphNodeTypeConditional: runtime_unsupported("a conditional node in a graph");
    default: return cudaErrorInvalidValue;
  }
}

cudaError_t content_make(NodeContent *content, const Graph *graph, cudaGraphNodeParams *params) {
  return make(content, graph, params, (KernelTask){0});
}

cudaError_t content_remake(NodeContent *content, const Node *node, cudaGraphNodeParams *params) {
  cudaGraphNodeType type = node_type(node);
  if (!params || params->type != type) return cudaErrorInvalidValue;
  if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree)
    return cudaErrorNotSupported;
  const Task *old = &node->content.task;
  return make(content, node->graph, params,
              old->kind == TASK_KERNEL ? old->kernel : (KernelTask){0});
}

void content_refresh(NodeContent *content) {
  if (content->task.kind != TASK_KERNEL) return;
  KernelTask *task = &content->task.kernel;
  const Function *function = module_held_function(task->host);
  task->kernel = function->kernel;
  task->info = function->info;
  task->info.registers = function_registers(function, (uint32_t)dim3_count(task->block));
}

const cudaGraphNodeParams *content_params(NodeContent *content) {
  if (content->task.kind != TASK_KERNEL) return &content->params;
  content_refresh(content);
  const Kernel *kernel = content->task.kernel.kernel;
  for (size_t i = arrlenu(content->arguments); i < kernel->parameter_count; i++)
    arrput(content->arguments, content->task.bytes + kernel->parameters[i].offset);
  content->params.kernel.kernelParams = content->arguments;
  return &content->params;
}
