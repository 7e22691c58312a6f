#include "sw/probes/probes.h"

#include <math.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "csim/ptx/ptx.h"
#include "sw/probes/kernels.h"

enum {
  CARD_REPEATS = 7,
  CARD_EFFORT = 64,             /* times as many trips as on a model */
  CARD_STREAM_BYTES = 1 << 26,  /* of each array, so that events time it to within 1% */
  LEAST_STREAM_BYTES = 1 << 19, /* on a model, however small */
  FRONT_BYTES = 1 << 14,        /* before the buffers, for the blocks' cycles */
  L1_KB_AT_MOST = 512,
};

struct Prober {
  Accelerator *gpu;
  const DeviceAttributes *device;
  Error error;
  unsigned effort;
  double clock_mhz; /* 0 until it is measured */
  Stream streamed;  /* whose data fills the L2, or STREAM_COUNT */
  size_t streamed_bytes;
};

const char *const stream_names[] = {"init", "read", "scale", "triad", "stencil3", "stencil5"};
static const unsigned stream_arrays[] = {1, 1, 2, 4, 2, 2};

Prober *prober_open(Accelerator *gpu, Error *error) {
  if (!gpu) return NULL;
  Prober *prober = xmalloc(sizeof *prober);
  *prober = (Prober){gpu, &gpu->attributes, .effort = gpu->is_noisy ? CARD_EFFORT : 1,
                     .streamed = STREAM_COUNT};
  char *path = install_path("share/heddle/probes/kernels.ptx");
  char *ptx = file_read(path, PTX_MAX_TEXT_BYTES, NULL, &prober->error);
  bool ok = ptx && gpu->load(gpu, ptx, &prober->error);
  free(ptx);
  free(path);
  if (ok) return prober;
  prober_close(prober, error);
  return NULL;
}

bool prober_close(Prober *prober, Error *error) {
  bool ok = !prober->error.message ||
            fail(error, "cannot probe %s: %s", prober->gpu->name, prober->error.message);
  error_clear(&prober->error);
  prober->gpu->close(prober->gpu);
  free(prober);
  return ok;
}

const Accelerator *prober_gpu(const Prober *prober) { return prober->gpu; }

typedef struct {
  const char *kernel;
  unsigned blocks, threads, shared_bytes;
  ProbeArguments in;
} Job;

/* A job of one block, with `arrays` buffers of `bytes` each. With one, they are all the same. */
static Job new_job(Prober *prober, const char *kernel, unsigned threads, size_t bytes,
                   unsigned arrays) {
  uint64_t base = 0;
  if (!prober->error.message)
    prober->gpu->reserve(prober->gpu, FRONT_BYTES + bytes * arrays + FRONT_BYTES, &base,
                         &prober->error);
  double *at[4];
  for (unsigned i = 0; i < COUNT_OF(at); i++)
    at[i] = (double *)(base + FRONT_BYTES + i % arrays * bytes);
  prober->streamed = STREAM_COUNT;
  return (Job){kernel, 1, threads,
               .in = {at[0], at[1], at[2], at[3], (long long *)base, .warm = 1, .lead = 1}};
}

static double run_for_seconds(Prober *prober, const Job *job) {
  AcceleratorJob launch = {job->kernel,       job->blocks, job->threads,
                           job->shared_bytes, &job->in,    sizeof job->in};
  if (prober->error.message || !prober->gpu->run(prober->gpu, &launch, &prober->error)) return NAN;
  return prober->gpu->seconds;
}

/* The mean of what the blocks report. */
static double run_for_cycles(Prober *prober, const Job *job) {
  long long cycles[FRONT_BYTES / sizeof(long long)];
  size_t count = job->in.is_alone ? 1 : MIN(job->blocks, COUNT_OF(cycles));
  if (isnan(run_for_seconds(prober, job)) ||
      !prober->gpu->read(prober->gpu, cycles, (uint64_t)job->in.cycles, count * sizeof *cycles,
                         &prober->error))
    return NAN;
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += (double)cycles[i];
  return sum / (double)count;
}

static int by_value(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static size_t repeats(const Prober *prober) { return prober->gpu->is_noisy ? CARD_REPEATS : 1; }

static double middle(double *values, size_t count) {
  qsort(values, count, sizeof *values, by_value);
  return values[count / 2];
}

static double median(Prober *prober, const Job *job, double run(Prober *, const Job *)) {
  double values[CARD_REPEATS];
  for (size_t i = 0; i < repeats(prober); i++) values[i] = run(prober, job);
  return middle(values, repeats(prober));
}

static double cycles_per_trip(Prober *prober, Job *job, unsigned trips) {
  job->in.trips = trips * prober->effort;
  return median(prober, job, run_for_cycles) / job->in.trips;
}

/* The first spins load the code, and wake a card from its idle clock. */
double probe_clock(Prober *prober) {
  if (prober->clock_mhz) return prober->clock_mhz;
  Job job = new_job(prober, "spin", 1, 0, 1);
  double cycles[2], seconds[2];
  for (unsigned i = 0; i < 2; i++) {
    job.in.trips = (prober->gpu->is_noisy ? 30000000 : 20000) * (i + 1);
    run_for_seconds(prober, &job);
    cycles[i] = median(prober, &job, run_for_cycles);
    seconds[i] = median(prober, &job, run_for_seconds);
  }
  double mhz = (cycles[1] - cycles[0]) / (seconds[1] - seconds[0]) / 1e6;
  double stated = prober->device->clock_mhz;
  return prober->clock_mhz = fabs(mhz / stated - 1) < 0.01 ? stated : round(mhz);
}

/* The first launch of a kernel also loads its code. */
static double launch_cycles(Prober *prober, const Job *job) {
  double hertz = probe_clock(prober) * 1e6;
  run_for_seconds(prober, &(Job){job->kernel, prober->device->sms, 32, .in = job->in});
  return median(prober, job, run_for_seconds) * hertz;
}

double probe_launch(Prober *prober) {
  Job job = new_job(prober, "empty", 32, 0, 1);
  return launch_cycles(prober, &job);
}

/* Shared memory that leaves room for just so many blocks, with what a driver adds to each. */
static unsigned bytes_to_hold(const Prober *prober, unsigned resident) {
  return resident ? prober->device->shared_bytes / (resident + 1) + 256 : 0;
}

static unsigned wave_blocks(const Prober *prober, unsigned threads, unsigned resident) {
  unsigned room = MIN(prober->device->blocks, prober->device->warps / ((threads + 31) / 32));
  return prober->device->sms * (resident ? MIN(resident, room) : room);
}

double probe_blocks(Prober *prober, unsigned resident) {
  Job job = new_job(prober, "empty", 32, 0, 1);
  unsigned wave = wave_blocks(prober, 32, resident), waves = 8 * prober->effort;
  job.shared_bytes = bytes_to_hold(prober, resident);
  job.blocks = 2 * wave;
  double lead = launch_cycles(prober, &job);
  job.blocks += waves * wave;
  return (launch_cycles(prober, &job) - lead) * prober->device->sms / (waves * wave);
}

/* Near the golden section, any stretch of the chain is spread evenly over the buffer. */
static uint32_t stride_through(uint32_t lines) {
  for (uint32_t stride = (uint32_t)(lines * 0.618) + 1;; stride++) {
    uint32_t a = lines, b = stride;
    for (uint32_t rest; b; a = b, b = rest) rest = a % b;
    if (a == 1) return stride % lines;
  }
}

/* Twice the L2's lines leave nothing in it of what went before. */
static double chase(Prober *prober, const char *kernel, uint32_t lines, uint32_t offset,
                    uint32_t warm, uint32_t trips) {
  Job job = new_job(prober, kernel, 32, (size_t)lines * PROBE_LINE_BYTES, 1);
  job.in.warm = warm;
  job.in.trips = trips;
  job.in.count = lines;
  job.in.stride = stride_through(lines);
  job.in.offset = offset;
  job.in.linked = MIN(lines, (job.in.warm + 2 * job.in.lead + trips) * CHASE_LOADS);
  job.in.touched = MIN(lines, 2 * prober->device->l2_kb * (1024 / PROBE_LINE_BYTES));
  run_for_seconds(prober, &(Job){"link_chain", job.in.linked / 32 + 1, 32, .in = job.in});
  /* SMs differ in their distance to the L2. A card gives a lone block the same one each time, and
   * the model's dispatcher moves on. */
  job.in.is_alone = true;
  if (!prober->gpu->is_noisy) job.blocks = prober->device->sms;
  return median(prober, &job, run_for_cycles) / (trips * CHASE_LOADS);
}

/* Past the L1 a load's latency depends on its bank and its row, so it takes more of them. */
double probe_chase(Prober *prober, double kb) {
  uint32_t trips = kb > L1_KB_AT_MOST || 4 * kb > prober->device->l2_kb ? 96 : 16;
  return chase(prober, "chase", (uint32_t)(kb * 1024 / PROBE_LINE_BYTES), 0, 1,
               trips * prober->effort);
}

/* The four trips visit each line once. The first chase brings the lines into the L2. */
double probe_other_sector(Prober *prober) {
  chase(prober, "chase", 4 * CHASE_LOADS, PROBE_LINE_BYTES - 32, 1, 1);
  return chase(prober, "chase", 4 * CHASE_LOADS, PROBE_LINE_BYTES - 32, 1, 1);
}

double probe_chase_atomic(Prober *prober) {
  return chase(prober, "chase_atomic", 16 * CHASE_LOADS, 0, 16, 16 * prober->effort);
}

double probe_chase_shared(Prober *prober) {
  Job job = new_job(prober, "chase_shared", 1, 0, 1);
  return cycles_per_trip(prober, &job, 4) / CHASE_LOADS;
}

double probe_l1_size(Prober *prober) {
  double hit = probe_chase(prober, 1);
  unsigned fits = 1, spills = L1_KB_AT_MOST + 1;
  while (spills - fits > 1) {
    unsigned kb = MIN(2 * fits, (fits + spills) / 2);
    *(probe_chase(prober, kb) < 1.25 * hit ? &fits : &spills) = kb;
  }
  return isnan(hit) ? NAN : (double)fits;
}

/* The kernels' launch bounds allow a thread 64 registers. */
static unsigned most_warps(const Prober *prober) {
  unsigned warps = MIN(32, MIN(prober->device->warps, prober->device->registers / (32 * 64)));
  return warps < 4 ? MAX(warps, 1) : warps / 4 * 4;
}

double probe_read(Prober *prober, const char *kernel, unsigned width) {
  unsigned warps = most_warps(prober), warp_bytes = READ_LOADS * 32 * width;
  Job job = new_job(prober, kernel, 32 * warps, warp_bytes, 1);
  job.in.lead = 2;
  return warps * warp_bytes / cycles_per_trip(prober, &job, 16);
}

/* Runs a stream over `bytes` of each of the job's buffers. */
static double run_stream(Prober *prober, Job job, size_t bytes) {
  job.in.count = (uint32_t)(bytes / sizeof(double));
  job.blocks = (job.in.count + job.threads - 1) / job.threads;
  return run_for_seconds(prober, &job);
}

/* A buffer that no L1 could hold need not be swept whole. Reading it first leaves its start in the
 * L2 only if it fits. */
double probe_sweep(Prober *prober, unsigned kb, unsigned sms) {
  unsigned parts = (kb + PROBE_SWEEP_UNIT_KB - 1) / PROBE_SWEEP_UNIT_KB;
  size_t part_bytes = PROBE_SWEEP_UNIT_KB << 10;
  double mhz = probe_clock(prober);
  Job job = new_job(prober, "read", SWEEP_THREADS, parts * part_bytes, 1);
  run_stream(prober, job, (size_t)MIN(kb, prober->device->l2_kb * 3 / 2) << 10);
  bool may_hit = kb <= L1_KB_AT_MOST;
  job.kernel = "sweep";
  job.blocks = sms;
  job.in.count = parts;
  job.in.warm = may_hit ? (parts + 1) / SWEEP_PARTS : 1;
  double cycles = cycles_per_trip(prober, &job, MAX(job.in.warm, 4 + 64 / sms));
  return (double)(sms * part_bytes * SWEEP_PARTS) / cycles * mhz / 1e3;
}

/* Each launch goes on where the last one ended, round buffers much larger than the L2. */
static double stream_on(Prober *prober, Job job, size_t bytes, size_t buffer_bytes) {
  if (prober->streamed_bytes + bytes > buffer_bytes) prober->streamed_bytes = 0;
  size_t first = prober->streamed_bytes / sizeof(double);
  job.in.a += first, job.in.b += first, job.in.c += first, job.in.d += first;
  prober->streamed_bytes += (bytes + 4095) / 4096 * 4096;
  return run_stream(prober, job, bytes);
}

/* A short and a long launch differ by a stretch of steady streaming, once the L2 is as dirty as the
 * stream keeps it. */
double probe_stream(Prober *prober, Stream stream, unsigned threads, unsigned resident) {
  size_t l2_bytes = (size_t)prober->device->l2_kb << 10;
  size_t wave_bytes = sizeof(double) * threads * wave_blocks(prober, threads, resident);
  size_t least = MAX((size_t)prober->device->sms << 13, LEAST_STREAM_BYTES);
  size_t full_wave = sizeof(double) * 32 * prober->device->warps * prober->device->sms;
  size_t lead = 2 * wave_bytes, timed = MAX(4 * wave_bytes, least), most = 6 * full_wave + least;
  if (prober->gpu->is_noisy) lead = timed = CARD_STREAM_BYTES, most = lead + timed;
  timed = timed / wave_bytes * wave_bytes;
  size_t buffer_bytes = (2 * l2_bytes + 2 * most + 65535) / 65536 * 65536;
  bool is_warm = prober->streamed == stream;
  Job job = new_job(prober, stream_names[stream], 256, buffer_bytes, 4);
  if (!is_warm) stream_on(prober, job, l2_bytes * 3 / 2 / stream_arrays[stream], buffer_bytes);
  prober->streamed = stream;
  job.threads = threads;
  job.shared_bytes = bytes_to_hold(prober, resident);

  double seconds[CARD_REPEATS];
  for (size_t i = 0; i < repeats(prober); i++) {
    seconds[i] = -stream_on(prober, job, lead, buffer_bytes);
    seconds[i] += stream_on(prober, job, lead + timed, buffer_bytes);
  }
  return (double)(timed * stream_arrays[stream]) / middle(seconds, repeats(prober)) / 1e9;
}

double probe_pipe(Prober *prober, Pipe pipe, unsigned warps, bool fills) {
  static const struct {
    const char *kernels[2];
    unsigned steps;
  } pipes[] = {
#define PIPE(name, type, steps, ...) {{"chain_" #name, "fill_" #name}, steps},
#include "sw/probes/pipes.def"
  };
  if (!warps) warps = most_warps(prober);
  Job job = new_job(prober, pipes[pipe].kernels[fills], 32 * warps, 0, 1);
  job.in.lead = 2;
  return cycles_per_trip(prober, &job, MAX(4, 64 / pipes[pipe].steps)) /
         (warps * pipes[pipe].steps);
}
