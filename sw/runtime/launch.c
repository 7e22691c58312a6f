#include "sw/runtime/launch.h"

#include <inttypes.h>
#include <string.h>

#include "sw/runtime/device.h"
#include "sw/runtime/function.h"
#include "sw/runtime/stream.h"

enum { MAX_NESTED_LAUNCHES = 16, MAX_PARAMETER_BYTES = 32768 };

typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
} Configuration;

/* <<<...>>> pushes its configuration before the arguments are evaluated, and they may launch. */
static _Thread_local Configuration pending[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned pending_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  if (pending_count == MAX_NESTED_LAUNCHES) runtime_unsupported("launches nested over 16 deep");
  pending[pending_count++] = (Configuration){grid, block, shared_bytes, stream};
  return 0;
}

/* clang's stubs call cudaLaunchKernel whatever the default stream is, so that is settled here. */
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                          cudaStream_t stream) {
  return __cudaPushCallConfiguration(grid, block, shared_bytes,
                                     stream ? stream : cudaStreamPerThread);
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream) {
  bool is_missing = !pending_count;
  Configuration top = is_missing ? (Configuration){0} : pending[--pending_count];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  return is_missing ? QUERY_CALL(cudaErrorMissingConfiguration) : cudaSuccess;
}

static bool is_within(Dim3 size, const int limit[3]) {
  return size.x - 1 < (unsigned)limit[0] && size.y - 1 < (unsigned)limit[1] &&
         size.z - 1 < (unsigned)limit[2];
}

static cudaError_t check_shape(const Function *function, const KernelTask *launch,
                               size_t shared_bytes, Error *why) {
  const cudaDeviceProp *device = device_properties();
  Dim3 grid = launch->grid, block = launch->block;
  if (!is_within(grid, device->maxGridSize) || !is_within(block, device->maxThreadsDim) ||
      dim3_count(block) > LAUNCH_MAX_THREADS) {
    fail(why, "a grid of %ux%ux%u blocks of %ux%ux%u threads is empty or too large", grid.x, grid.y,
         grid.z, block.x, block.y, block.z);
    return cudaErrorInvalidConfiguration;
  }
  if (dim3_count(block) > function_thread_limit(function))
    fail(why, "its launch bounds allow %" PRIu64 " threads in a block, not %" PRIu64,
         function_thread_limit(function), dim3_count(block));
  else if (shared_bytes > function_shared_limit(function))
    fail(why, "it may have %zu bytes of dynamic shared memory, not %zu",
         function_shared_limit(function), shared_bytes);
  return valid_if(!why->message);
}

/* Many programs never ask whether a launch worked, so say why it did not, once for each kernel. */
static cudaError_t refuse(Function *function, cudaError_t status, Error *why) {
  fail(why, "a launch of %s is refused with %s: %s", function->info.name, cudaGetErrorName(status),
       why->message);
  if (!function->was_refused) fprintf(stderr, "heddle: %s\n", why->message);
  function->was_refused = true;
  return status;
}

static cudaError_t check_room(const Function *function, const KernelTask *task, Error *why) {
  static Launch launch; /* too large to clear each time */
  launch.kernel = task->kernel;
  launch.grid = task->grid;
  launch.block = task->block;
  launch.dynamic_shared_bytes = task->shared_bytes;
  if (!flight_is_possible(runtime.session, &launch, &task->info, why))
    return cudaErrorLaunchOutOfResources;
  if (!task->is_cooperative) return cudaSuccess;
  int most =
      device_properties()->multiProcessorCount *
      function_resident_blocks(function, (uint32_t)dim3_count(task->block), task->shared_bytes);
  if (dim3_count(task->grid) <= (uint64_t)most) return cudaSuccess;
  fail(why, "a cooperative launch needs all %" PRIu64 " blocks resident, and the GPU holds %d",
       dim3_count(task->grid), most);
  return cudaErrorCooperativeLaunchTooLarge;
}

static void pack_parameters(Task *task, void **arguments) {
  enum { WIDEST_LOAD = 16 };
  const Kernel *kernel = task->kernel.kernel;
  if (kernel->parameter_bytes > MAX_PARAMETER_BYTES)
    runtime_unsupported("over 32 KB of kernel arguments");
  task->byte_count = kernel->parameter_bytes + WIDEST_LOAD;
  task->bytes = xcalloc(task->byte_count, 1);
  for (unsigned i = 0; i < kernel->parameter_count; i++) {
    KernelParameter parameter = kernel->parameters[i];
    memcpy(task->bytes + parameter.offset, arguments[i], parameter.bytes);
  }
}

cudaError_t launch_plan(Task *task, KernelTask shape, size_t shared_bytes, void **arguments,
                        Error *why) {
  Function *function = module_function(shape.host);
  if (!function) return cudaErrorInvalidDeviceFunction;
  if (!arguments && function->kernel->parameter_count) return cudaErrorInvalidValue;
  shape.kernel = function->kernel;
  shape.info = function->info;
  shape.shared_bytes = (unsigned)shared_bytes;
  cudaError_t status = check_shape(function, &shape, shared_bytes, why);
  if (!status)
    shape.info.registers = function_registers(function, (uint32_t)dim3_count(shape.block));
  if (!status) status = check_room(function, &shape, why);
  if (status) return refuse(function, status, why);
  function->has_run = true;
  *task = (Task){TASK_KERNEL, .kernel = shape};
  pack_parameters(task, arguments);
  return cudaSuccess;
}

/* The hints change nothing, as on a GPU of this compute capability. */
void launch_set_attribute(KernelTask *kernel, cudaLaunchAttributeID id,
                          const cudaLaunchAttributeValue *value) {
  switch (id) {
    case cudaLaunchAttributeCooperative: kernel->is_cooperative = value->cooperative; break;
    case cudaLaunchAttributePriority:
      kernel->has_priority = true;
      kernel->priority = priority_clamp(value->priority);
      break;
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeProgrammaticStreamSerialization: /* acts only from sm_90 on */
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributePreferredSharedMemoryCarveout: break;
    case cudaLaunchAttributeClusterDimension: runtime_unsupported("a launch in clusters");
    default: runtime_unsupported(xasprintf("the launch attribute numbered %d", (int)id));
  }
}

static cudaError_t launch_kernel(const void *host, const cudaLaunchConfig_t *config,
                                 void **arguments, Error *why) {
  dim3 grid = config->gridDim, block = config->blockDim;
  KernelTask shape = {host, .grid = {grid.x, grid.y, grid.z}, .block = {block.x, block.y, block.z}};
  if (config->numAttrs && !config->attrs) return cudaErrorInvalidValue;
  for (unsigned i = 0; i < config->numAttrs; i++)
    launch_set_attribute(&shape, config->attrs[i].id, &config->attrs[i].val);
  Task task;
  cudaError_t status = launch_plan(&task, shape, config->dynamicSmemBytes, arguments, why);
  return status ? status : stream_add(stream_of(config->stream), task);
}

/* Every launch comes through here, so that it is counted whatever refuses it. */
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  Error why = {0};
  cudaError_t status =
      config ? STREAM_CALL(config->stream, launch_kernel(kernel, config, arguments, &why))
             : DEVICE_CALL(cudaErrorInvalidValue);
  if (status == cudaSuccess) return status;
  if (!why.message) fail(&why, "a launch is refused with %s", cudaGetErrorName(status));
  runtime_lock();
  session_note_refusal(runtime.session, why.message);
  runtime_unlock();
  error_clear(&why);
  return status;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernelExC(&(cudaLaunchConfig_t){grid, block, shared_bytes, stream, NULL, 0},
                             kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative, .val.cooperative = true};
  return cudaLaunchKernelExC(
      &(cudaLaunchConfig_t){grid, block, shared_bytes, stream, &attribute, 1}, kernel, arguments);
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}
