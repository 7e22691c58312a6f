/* Launches from the device: CUDA's device runtime, as it has been since CUDA 12.
 *
 * A grid is done when it and all that it has launched are. Its streams and events are its own. */
#include "base/file.h"
#include "sw/runtime/copy.h"
#include "sw/runtime/device.h"
#include "sw/runtime/engines.h"
#include "sw/runtime/launch.h"
#include "sw/runtime/memory.h"
#include "sw/runtime/module.h"

enum { PER_THREAD_STREAM = 2, TAIL_STREAM, FIRE_AND_FORGET_STREAM, FIRST_HANDLE = 16 };

/* A stream's last work, or an event's. */
typedef struct {
  uint64_t key;
  Work *last;
} Strand;

/* A launch whose parameters are being written. */
typedef struct {
  void *key;
  KernelTask shape;
} Draft;

typedef struct {
  Work *parent;
  Work *close;    /* after the grid, all that it launched, and then its tail launches */
  Work *tail;     /* the last of those */
  Strand *named;  /* stb_ds maps: by handle, */
  Strand *blocks; /* stream 0 of each block, */
  Strand *own;    /* and each thread's own stream */
  uint64_t handles;
  Draft *drafts;
  struct {
    uint64_t key;
    cudaError_t value;
  } *errors; /* each thread's last */
} Family;

static size_t pending; /* launches of all families that are not done */

static uint64_t thread_of(const DeviceCall *call) {
  return call->block * LAUNCH_MAX_THREADS + call->thread;
}

static void *pointer_at(const DeviceCall *call, unsigned i) {
  return (void *)call->arguments[i].number;
}

static cudaError_t answer(DeviceCall *call, uint64_t value, unsigned bytes) {
  call->answer = value;
  call->answer_bytes = pointer_at(call, 0) ? bytes : 0;
  return valid_if(call->answer_bytes);
}

/* A family's life. */

static Work *create(const Family *family, Task task) {
  const Passage *passage = &family->parent->passage;
  return work_create(task, (Route){passage->stream, passage->priority}, family->parent);
}

static void free_strands(Strand *strands) {
  for (size_t i = 0; i < hmlenu(strands); i++) work_release(strands[i].last);
  hmfree(strands);
}

static void close_family(void *data) {
  Family *family = data;
  Work *sequel = family->parent->sequel;
  work_finish(family->parent);
  work_release(sequel);
  work_release(family->close);
  free(family);
}

static void end_body(void *data) {
  Family *family = data;
  free_strands(family->named);
  free_strands(family->blocks);
  free_strands(family->own);
  for (size_t i = 0; i < hmlenu(family->drafts); i++)
    memory_free(family->drafts[i].key, MEMORY_DEVICE);
  hmfree(family->drafts);
  hmfree(family->errors);
  work_follow(family->close, family->tail);
  work_release(family->tail);
  work_submit(family->close);
}

static Family *family_of(Work *parent) {
  if (parent->sequel) return parent->sequel->task.action.data;
  Family *family = xcalloc(1, sizeof *family);
  family->parent = parent;
  parent->sequel = create(family, (Task){TASK_ACTION, .action = {end_body, family}});
  family->close = create(family, (Task){TASK_ACTION, .action = {close_family, family}});
  return family;
}

/* Streams and events. */

static Work **strand_in(Strand **strands, uint64_t key) {
  if (hmgeti(*strands, key) < 0) hmputs(*strands, (Strand){.key = key});
  return &hmgetp(*strands, key)->last;
}

static Work **named(Family *family, uint64_t handle) {
  return hmgeti(family->named, handle) < 0 ? NULL : strand_in(&family->named, handle);
}

static Work **last_in(Family *family, const DeviceCall *call, uint64_t stream) {
  if (stream == PER_THREAD_STREAM || (!stream && has_suffix(call->name, "_ptsz")))
    return strand_in(&family->own, thread_of(call));
  if (stream < PER_THREAD_STREAM) return strand_in(&family->blocks, call->block);
  return stream == TAIL_STREAM ? &family->tail : named(family, stream);
}

static void count_off(void *unused) {
  (void)unused;
  pending--;
}

/* The work also follows `also`, and is left in `kept`. Either may be NULL. */
static cudaError_t add(Family *family, const DeviceCall *call, uint64_t stream, Task task,
                       Work *also, Work **kept) {
  Work **last = last_in(family, call, stream), *body = family->parent->sequel;
  if (!last && stream != FIRE_AND_FORGET_STREAM)
    return free(task.bytes), cudaErrorInvalidResourceHandle;
  Work *work = create(family, task);
  work_follow(work, also);
  if (last) work_follow(work, *last);
  if (last) work_keep(last, work);
  if (kept) work_keep(kept, work);
  if (stream == TAIL_STREAM)
    work_follow(work, body);
  else
    work_follow(body, work);
  if (task.kind == TASK_KERNEL) {
    Work *after = create(family, (Task){TASK_ACTION, .action = {count_off, NULL}});
    pending++;
    work_follow(after, work);
    work_submit(after);
    work_release(after);
  }
  work_submit(work);
  work_release(work);
  gpu_interrupt(runtime.session->gpu);
  return cudaSuccess;
}

static cudaError_t create_handle(Family *family, DeviceCall *call, unsigned needed_flags) {
  if ((uint32_t)call->arguments[1].number != needed_flags) return cudaErrorInvalidValue;
  uint64_t handle = FIRST_HANDLE + family->handles++;
  strand_in(&family->named, handle);
  return answer(call, handle, sizeof(void *));
}

static cudaError_t create_stream(Family *family, DeviceCall *call) {
  return create_handle(family, call, cudaStreamNonBlocking);
}

static cudaError_t create_event(Family *family, DeviceCall *call) {
  return create_handle(family, call, cudaEventDisableTiming);
}

static cudaError_t destroy_handle(Family *family, DeviceCall *call) {
  uint64_t handle = call->arguments[0].number;
  if (!named(family, handle)) return cudaErrorInvalidResourceHandle;
  work_release(*named(family, handle));
  (void)hmdel(family->named, handle);
  return cudaSuccess;
}

static cudaError_t use_event(Family *family, DeviceCall *call, uint64_t stream, uint64_t event,
                             bool records) {
  Work **mark = named(family, event);
  if (!mark) return cudaErrorInvalidResourceHandle;
  if (stream == TAIL_STREAM || stream == FIRE_AND_FORGET_STREAM) return cudaErrorInvalidValue;
  return add(family, call, stream, (Task){0}, records ? NULL : *mark, records ? mark : NULL);
}

static cudaError_t record_event(Family *family, DeviceCall *call) {
  return use_event(family, call, call->arguments[1].number, call->arguments[0].number, true);
}

static cudaError_t wait_for_event(Family *family, DeviceCall *call) {
  return use_event(family, call, call->arguments[0].number, call->arguments[1].number, false);
}

/* Launches. */

static Dim3 dim3_of(DeviceArgument argument) {
  return (Dim3){argument.words[0], argument.words[1], argument.words[2]};
}

static cudaError_t refuse(cudaError_t status, Error *why) {
  if (!why->message)
    fail(why, "a launch from the device is refused with %s", cudaGetErrorName(status));
  session_note_refusal(runtime.session, why->message);
  error_clear(why);
  return status;
}

static cudaError_t draft_launch(Family *family, DeviceCall *call) {
  const DeviceArgument *arguments = call->arguments;
  KernelTask shape = {module_host_of(family->parent->task.kernel.info.program, arguments[0].number),
                      .grid = dim3_of(arguments[1]), .block = dim3_of(arguments[2]),
                      .shared_bytes = arguments[3].words[0]};
  void *buffer;
  cudaError_t status =
      !shape.host
          ? cudaErrorInvalidDeviceFunction
          : memory_allocate(&buffer, module_function(shape.host)->kernel->parameter_bytes + 1,
                            MEMORY_DEVICE);
  if (status) return refuse(status, &(Error){0});
  hmputs(family->drafts, ((Draft){buffer, shape}));
  call->result = (uintptr_t)buffer;
  return cudaSuccess;
}

static cudaError_t plan(Task *task, const Draft *draft, Error *why) {
  if (pending >= device_limit(cudaLimitDevRuntimePendingLaunchCount))
    return cudaErrorLaunchPendingCountExceeded;
  const Kernel *kernel = module_function(draft->shape.host)->kernel;
  void **arguments = NULL;
  for (unsigned i = 0; i < kernel->parameter_count; i++)
    arrput(arguments, (char *)draft->key + kernel->parameters[i].offset);
  memory_touch(MEM_HOST_READ, draft->key, kernel->parameter_bytes);
  cudaError_t status = launch_plan(task, draft->shape, draft->shape.shared_bytes, arguments, why);
  arrfree(arguments);
  return status;
}

static cudaError_t launch(Family *family, DeviceCall *call) {
  void *buffer = pointer_at(call, 0);
  const Draft *draft = hmgetp_null(family->drafts, buffer);
  Error why = {0};
  Task task;
  cudaError_t status = draft ? plan(&task, draft, &why) : cudaErrorInvalidValue;
  if (draft) memory_free(buffer, MEMORY_DEVICE);
  (void)hmdel(family->drafts, buffer);
  if (!status) status = add(family, call, call->arguments[1].number, task, NULL, NULL);
  return status ? refuse(status, &why) : cudaSuccess;
}

/* Memory. */

static cudaError_t copy(Family *family, DeviceCall *call) {
  const DeviceArgument *arguments = call->arguments;
  Task task;
  cudaMemcpyKind kind = arguments[3].words[0];
  if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  cudaError_t status = copy_linear(&task, pointer_at(call, 0), pointer_at(call, 1),
                                   arguments[2].number, cudaMemcpyDeviceToDevice);
  return status ? status : add(family, call, arguments[4].number, task, NULL, NULL);
}

static cudaError_t fill(Family *family, DeviceCall *call) {
  const DeviceArgument *arguments = call->arguments;
  Task task;
  cudaError_t status =
      copy_fill(&task, (Box){pointer_at(call, 0), 0, 1}, (uint8_t)arguments[1].number * 0x01010101U,
                make_cudaExtent(arguments[2].number, 1, 1));
  return status ? status : add(family, call, arguments[3].number, task, NULL, NULL);
}

static cudaError_t allocate(Family *family, DeviceCall *call) {
  (void)family;
  uint64_t address =
      device_allocate_flagged(runtime.session->memory, call->arguments[1].number, DEVICE_HEAP);
  return address ? answer(call, address, sizeof(void *)) : cudaErrorMemoryAllocation;
}

static cudaError_t release(Family *family, DeviceCall *call) {
  (void)family;
  return memory_free(pointer_at(call, 0), DEVICE_HEAP);
}

/* Questions. */

static cudaError_t peek_at_error(Family *family, DeviceCall *call) {
  uint64_t thread = thread_of(call);
  call->result = hmget(family->errors, thread);
  return cudaSuccess;
}

static cudaError_t take_error(Family *family, DeviceCall *call) {
  uint64_t thread = thread_of(call);
  peek_at_error(family, call);
  (void)hmdel(family->errors, thread);
  return cudaSuccess;
}

/* The text is put in device memory once, and stays. */
static cudaError_t describe_error(Family *family, DeviceCall *call) {
  static struct {
    const char *key;
    uint64_t value;
  } *texts; /* stb_ds map */
  (void)family;
  cudaError_t error = call->arguments[0].words[0];
  const char *text =
      has_suffix(call->name, "Name") ? cudaGetErrorName(error) : cudaGetErrorString(error);
  call->result = hmget(texts, text);
  if (call->result) return cudaSuccess;
  call->result = device_allocate(runtime.session->memory, strlen(text) + 1);
  if (call->result) memcpy((void *)call->result, text, strlen(text) + 1);
  hmput(texts, text, call->result);
  return cudaSuccess;
}

static cudaError_t name_device(Family *family, DeviceCall *call) {
  (void)family;
  return answer(call, has_suffix(call->name, "Count"), sizeof(int));
}

static cudaError_t get_attribute(Family *family, DeviceCall *call) {
  (void)family;
  int value;
  cudaError_t status = call->arguments[2].words[0]
                           ? cudaErrorInvalidDevice
                           : device_attribute(call->arguments[1].words[0], &value);
  return status ? status : answer(call, (uint32_t)value, sizeof value);
}

static const struct {
  const char *name; /* which may have the suffix _ptsz */
  cudaError_t (*serve)(Family *family, DeviceCall *call);
} services[] = {
    {"GetParameterBufferV2", draft_launch},
    {"LaunchDeviceV2", launch},
    {"StreamCreateWithFlags", create_stream},
    {"StreamDestroy", destroy_handle},
    {"StreamWaitEvent", wait_for_event},
    {"EventCreateWithFlags", create_event},
    {"EventDestroy", destroy_handle},
    {"EventRecord", record_event},
    {"MemcpyAsync", copy},
    {"MemsetAsync", fill},
    {"Malloc", allocate},
    {"Free", release},
    {"GetLastError", take_error},
    {"PeekAtLastError", peek_at_error},
    {"GetErrorName", describe_error},
    {"GetErrorString", describe_error},
    {"GetDevice", name_device},
    {"GetDeviceCount", name_device},
    {"DeviceGetAttribute", get_attribute},
};

static void serve(void *context, DeviceCall *call) {
  Family *family = family_of(((Flight *)context)->owner);
  size_t i = 0, length = strcspn(call->name, "_");
  while (i < COUNT_OF(services) &&
         (strncmp(services[i].name, call->name, length) != 0 || services[i].name[length]))
    i++;
  if (i == COUNT_OF(services)) runtime_unsupported(xasprintf("cuda%s in a kernel", call->name));
  cudaError_t status = services[i].serve(family, call);
  if (!status) return;
  uint64_t thread = thread_of(call);
  hmput(family->errors, thread, status);
  if (services[i].serve != draft_launch) call->result = status;
}

__attribute__((constructor)) static void offer(void) { engines_set_server(serve); }
