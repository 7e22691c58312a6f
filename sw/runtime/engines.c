#include "sw/runtime/engines.h"

#include "sw/runtime/copy_engines.h"
#include "sw/runtime/memory.h"

enum { GRID_BARRIER_BYTES = 8 };

/* Two cooperative kernels could each get part of their room and wait for the rest. So they go one
 * at a time, and share a barrier. */
static Work **cooperative; /* stb_ds array; the first is under way */
static uint64_t grid_barrier;

/* The kernels have all been seen to wait. They are parked if they did so twice over the same shared
 * memory, since the host may have written just after their last poll. */
static struct {
  Error complaint;
  uint64_t digest;
  bool is_parked;
} stall;

static void (*serve)(void *context, DeviceCall *call);

void engines_set_server(void (*server)(void *context, DeviceCall *call)) { serve = server; }

static void end_stall(void) {
  error_clear(&stall.complaint);
  stall.is_parked = false;
}

const char *engines_complaint(void) { return stall.complaint.message; }

void engines_stop(Error *error) {
  for (Flight *flight; (flight = flights_abort(runtime.session));) free(flight);
  runtime_stop(error);
}

static uint64_t barrier_address(void) {
  if (!grid_barrier)
    grid_barrier =
        device_allocate_flagged(runtime.session->memory, GRID_BARRIER_BYTES, MEMORY_DEVICE);
  if (!grid_barrier) runtime_unsupported("a cooperative launch with no memory left for a barrier");
  return grid_barrier;
}

void engines_reset(void) { grid_barrier = 0; }

static void start_kernel(Work *work) {
  const KernelTask *task = &work->task.kernel;
  Flight *flight = xcalloc(1, sizeof *flight);
  flight->launch.kernel = task->kernel;
  flight->launch.grid = task->grid;
  flight->launch.block = task->block;
  flight->launch.dynamic_shared_bytes = task->shared_bytes;
  flight->launch.parameters = work->task.bytes;
  flight->launch.grid_barrier = task->is_cooperative ? barrier_address() : 0;
  flight->launch.serve = serve;
  flight->info = task->info;
  flight->ticket = work->ticket;
  flight->passage = work->passage;
  flight->owner = work;
  memory_before_launch();
  Error error = {0};
  if (!flight_start(runtime.session, flight, &error)) engines_stop(&error);
}

static void drop(Work *work) {
  if (work->task.kind == TASK_KERNEL) {
    char *reason =
        xasprintf("a launch of %s was dropped after a fault", work->task.kernel.info.name);
    flight_drop(runtime.session, reason);
    free(reason);
  }
  work_finish(work);
}

static void end_kernel(Flight *flight) {
  Work *work = flight->owner;
  free(flight);
  memory_after_launch();
  if (work->task.kernel.is_cooperative) {
    arrdel(cooperative, 0);
    if (arrlenu(cooperative) && !runtime.sticky) start_kernel(cooperative[0]);
  }
  if (work->sequel)
    work_submit(work->sequel);
  else
    work_finish(work);
}

static void start(Work *work) {
  const Task *task = &work->task;
  if (task->kind == TASK_ACTION) {
    task->action.run(task->action.data);
    work_finish(work);
  } else if (runtime.sticky) {
    drop(work);
  } else if (task->kind == TASK_COPY) {
    copy_engines_add(work);
  } else {
    if (task->kernel.is_cooperative) arrput(cooperative, work);
    if (!task->kernel.is_cooperative || arrlenu(cooperative) == 1) start_kernel(work);
  }
}

/* Returns whether there was anything to do in the present cycle. */
static bool do_what_is_due(Error *error) {
  bool any = false;
  while (!error->message && copy_engines_finish_one(error)) any = true;
  for (Work *work; !error->message && (work = work_next_for_device()); any = true) start(work);
  return any;
}

static cudaError_t fault_status(FaultKind kind) {
  switch (kind) {
    case FAULT_ILLEGAL_ADDRESS: return cudaErrorIllegalAddress;
    case FAULT_MISALIGNED: return cudaErrorMisalignedAddress;
    case FAULT_ASSERT: return cudaErrorAssert;
    case FAULT_STACK_OVERFLOW: return cudaErrorHardwareStackError;
    case FAULT_ILLEGAL_INSTRUCTION: return cudaErrorIllegalInstruction;
    default: return cudaErrorLaunchFailure;
  }
}

/* As on a GPU, a fault ends everything, and is the error of every later call. */
static void fail_all(Error *error, cudaError_t status) {
  fflush(stdout);
  error_report(error);
  runtime.sticky = status;
  for (Flight *flight; (flight = flights_abort(runtime.session));) {
    if (!runtime.sticky) runtime.sticky = fault_status(flight->launch.fault.kind);
    end_kernel(flight);
  }
  for (size_t i = 0; i < arrlenu(cooperative); i++) drop(cooperative[i]);
  arrfree(cooperative);
  while (do_what_is_due(error)) continue;
}

static void note_stall(Error *complaint) {
  memory_after_launch();
  uint64_t digest = memory_shared_digest();
  bool is_repeat = stall.complaint.message && digest == stall.digest;
  end_stall();
  stall.complaint = *complaint;
  stall.digest = digest;
  stall.is_parked = is_repeat || !memory_is_shared();
}

static Progress run_kernels(uint64_t until) {
  Session *session = runtime.session;
  uint64_t from = session->now;
  Flight *ended;
  Error error = {0};
  GpuOutcome outcome = flights_advance(session, until, &ended, &error);
  if (outcome == GPU_DONE || outcome == GPU_FAULT) end_stall();
  switch (outcome) {
    case GPU_DONE: end_kernel(ended); break;
    case GPU_PAUSED:
      return (Progress){true, session->now > from ? session->now - from : until - from};
    case GPU_WAITING: note_stall(&error); break;
    case GPU_FAULT: fail_all(&error, cudaSuccess); break;
    default: engines_stop(&error);
  }
  return (Progress){true, session->now - from};
}

Progress engines_advance(uint64_t most) {
  Session *session = runtime.session;
  if (runtime.sticky == cudaErrorCudartUnloading) return (Progress){0};
  Error error = {0};
  if (do_what_is_due(&error)) {
    end_stall();
    if (!error.message) return (Progress){.has_moved = true};
    session_record(session, &(Record){.kind = RECORD_FAILED_CALL, "cudaErrorIllegalAddress"});
    fail_all(&error, cudaErrorIllegalAddress);
    return (Progress){.has_moved = true};
  }
  uint64_t copy_end = copy_engines_next_end(), until = MIN(copy_end, session->now + most);
  if (copy_end != UINT64_MAX && !flights_are_timed(session)) { /* untimed kernels can wait */
    uint64_t cycles = until - session->now;
    session->now = until;
    return (Progress){true, cycles};
  }
  if (!arrlenu(session->flights)) return (Progress){0};
  if (stall.is_parked && copy_end == UINT64_MAX) {
    if (!memory_is_shared() || memory_shared_digest() == stall.digest) return (Progress){0};
    end_stall();
    memory_before_launch();
  }
  return run_kernels(until);
}
