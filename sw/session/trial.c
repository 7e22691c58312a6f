#include "sw/session/trial.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"

/* In memory that the fork shares. */
typedef struct {
  const Kernel *kernel;
  uint64_t limit;  /* of warp instructions */
  uint64_t cycles; /* of a timed launch that ended */
  bool is_done;
  BranchCount branches[];
} Trial;

static void copy_page(int signal, siginfo_t *fault, void *context) {
  (void)signal, (void)context;
  size_t size = (size_t)getpagesize();
  char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % size;
  void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fault->si_code != SEGV_ACCERR || copy == MAP_FAILED ||
      mremap(memcpy(copy, page, size), size, size, MREMAP_MAYMOVE | MREMAP_FIXED, page) != page)
    _exit(1);
}

/* A fork does not copy MAP_SHARED memory, such as a mapped file that the program has registered. So
 * that is made read-only, and each page is copied at its first write. */
static bool unshare_memory(const Trial *trial) {
  FILE *maps = fopen("/proc/self/maps", "re");
  char *line = NULL;
  bool ok = maps;
  for (size_t size = 0; ok && getline(&line, &size, maps) > 0;) {
    char *at;
    uintptr_t start = strtoull(line, &at, 16), end = strtoull(at + 1, &at, 16);
    if (at[2] == 'w' && at[4] == 's' && start != (uintptr_t)trial)
      ok = mprotect((void *)start, end - start, PROT_READ) == 0;
  }
  free(line);
  if (maps) fclose(maps);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = copy_page, .sa_flags = SA_SIGINFO}, NULL);
  return ok;
}

static _Noreturn void finish(Trial *trial) {
  memcpy(trial->branches, trial->kernel->branches, trial->kernel->op_count * sizeof(BranchCount));
  trial->is_done = true;
  _exit(0);
}

/* Each runs apart from the GPU, which may hold other kernels. */
static void count_branches(Trial *trial, Gpu *gpu, const GpuParts *parts, KernelRun run) {
  enum { STRIDE = 1 << 22 }; /* warp instructions */
  Launch *launch = run.launch;
  launch->memory = parts->memory;
  launch->sm_count = parts->config->gpu_sms;
  launch->warps_per_sm = parts->config->sm_warps;
  gpu_host(gpu, MEM_HOST_TAKE, 0, MEM_UNBACKED);
  Occupancy room = gpu_occupancy(gpu, launch->kernel, (uint32_t)dim3_count(launch->block),
                                 run.registers, launch->dynamic_shared_bytes);
  Functional *engine = functional_create(launch, room.blocks * launch->sm_count);
  while (functional_run(engine, STRIDE) == FUNCTIONAL_PAUSED)
    if (launch->warp_instructions > trial->limit) break;
}

static void count_cycles(Trial *trial, Gpu *busy, KernelRun run) {
  enum { STRIDE = 10000 }; /* cycles */
  Gpu *gpu = gpu_create_alike(busy);
  KernelRun *ended = NULL;
  Error error = {0};
  if (gpu_submit(gpu, &run, &error) != GPU_DONE) return;
  while (gpu_advance(gpu, gpu_moment(gpu)->cycle + STRIDE, &ended, &error) == GPU_PAUSED)
    if (run.launch->warp_instructions > trial->limit) return;
  if (ended) trial->cycles = run.end - run.start;
}

static _Noreturn void try_launch(Trial *trial, Gpu *gpu, const GpuParts *parts, KernelRun run) {
  if (!unshare_memory(trial)) _exit(1);
  memset(trial->kernel->branches, 0, trial->kernel->op_count * sizeof(BranchCount));
  run.launch->print = NULL;
  run.launch->serve = NULL;
  run.launch->checker = NULL;
  if (run.timed)
    count_cycles(trial, gpu, run);
  else
    count_branches(trial, gpu, parts, run);
  finish(trial);
}

/* The program is not to hear of a child that it did not start. */
static void reap(pid_t pid, const sigset_t *usual) {
  sigset_t mask = *usual, child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  sigaddset(&mask, SIGCHLD);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  (void)TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
  siginfo_t other = {0};
  waitid(P_ALL, 0, &other, WEXITED | WNOHANG | WNOWAIT);
  if (!other.si_pid) sigtimedwait(&child, NULL, &(struct timespec){0});
}

/* Returns NULL, or the cause of a failure. Untimed, it sets the kernel's branch counts. */
static const char *try_in_fork(Gpu *gpu, const GpuParts *parts, KernelRun run, uint64_t limit,
                               uint64_t *cycles) {
  const Kernel *kernel = run.launch->kernel;
  size_t bytes = kernel->op_count * sizeof(BranchCount);
  Trial *trial =
      mmap(NULL, sizeof *trial + bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (trial == MAP_FAILED) return strerror(errno);
  trial->kernel = kernel;
  trial->limit = limit;

  sigset_t all, usual; /* none of the program's handlers may run in the fork */
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  pid_t parent = getpid(), pid = fork();
  const char *cause = pid < 0 ? strerror(errno) : "its copy of the process crashed or was killed";
  if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) _exit(1);
  if (pid == 0) try_launch(trial, gpu, parts, run);
  if (pid > 0) reap(pid, &usual);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);

  bool is_done = trial->is_done;
  if (!run.timed) memcpy(kernel->branches, trial->branches, bytes);
  *cycles = trial->cycles;
  munmap(trial, sizeof *trial + bytes);
  return is_done ? NULL : cause;
}

bool trial_run(Gpu *gpu, const GpuParts *parts, KernelRun run, uint64_t limit, Error *error) {
  run.timed = false;
  const char *cause = try_in_fork(gpu, parts, run, limit, &(uint64_t){0});
  return !cause ||
         fail(error, "--opt cannot take a profile of %s: %s", run.launch->kernel->name, cause);
}

uint64_t trial_time(Gpu *gpu, const GpuParts *parts, KernelRun run) {
  enum { PATIENCE = 1 << 22 }; /* warp instructions, for one that may be counting its polls */
  uint64_t cycles = 0;
  try_in_fork(gpu, parts, run, run.launch->kernel->may_wait ? PATIENCE : UINT64_MAX, &cycles);
  return cycles;
}
