/* The memory system: an L1 for each SM, the network, the banked L2 and DRAM.
 *
 * Values are real. An L1 holds copies with a valid bit per word, device memory is the value store
 * behind the L2, and a load takes its value from the level that serves it.
 *
 * Time is in core cycles and never goes back, not even between kernels. Each cycle that is not
 * skipped starts with mem_advance(); every other call happens at that time.
 *
 * A request reaches mem_offer() at the end of the L1's pipeline: the load/store unit has already
 * spent l1.latency cycles on it, and offers an SM's requests in program order.
 *
 * The files are layers, each of which uses only those before it:
 *
 *   state          request.h, state.h, system.h; line, spread, tags, wheel, read_only
 *   arrays, wires  l1_array, l2, dram, network
 *   transactions   packet, fence, delivery
 *   the L1's steps store_buffer, l1
 *   protocols      gpu_coherence.c, denovo.c, private.c
 *   these calls    mem.c, apart.c, host.c, energy.c */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "csim/exec/arena.h"
#include "csim/mem/dram.h"
#include "csim/mem/request.h"
#include "csim/sched/block_port.h"

typedef struct Counters Counters;
typedef struct DeviceMemory DeviceMemory;
typedef struct GpuConfig GpuConfig;

/* The arguments must outlive the result. Events are added to counters[their request's payer], which
 * the caller may clear at any time; the host's, to counters[0]. `dram` stays the caller's; NULL
 * selects the built-in model. */
Mem *mem_create(const GpuConfig *config, DeviceMemory *memory, Arena *arena, Counters *counters,
                MemClient client, Dram *dram);
void mem_destroy(Mem *mem);

/* Runs everything due up to and including cycle `now`. */
void mem_advance(Mem *mem, uint64_t now);

/* The cycle of the next event, or MEM_NEVER when nothing is under way. */
uint64_t mem_next_event(const Mem *mem);

/* Grows when a store changes a value at the L2. Every other change is counted through its Access.
 */
uint64_t mem_changes(const Mem *mem);

/* Asks the host's caches for what an offer of these words will need. */
void mem_expect(const Mem *mem, int sm, uint64_t line, uint32_t words);

MemReply mem_offer(Mem *mem, int sm, const MemRequest *request);

/* A device-wide fence: makes the SM's accepted writes visible, then drops its copies that may be
 * stale. The warp's earlier requests must have been accepted, and its loads and atomics be done.
 * Returns true if that is all over; otherwise done() follows. An acquire is an access and then a
 * fence, a release the reverse. A block-wide fence needs no call, since an L1 keeps order. */
bool mem_fence(Mem *mem, int sm, uint32_t token);

/* The first half of a fence: it drops no copy. */
bool mem_flush(Mem *mem, int sm, uint32_t token);

int mem_free_mshrs(const Mem *mem, int sm);

/* A kernel is: mem_begin_kernel(); its blocks; a mem_flush() on each of its SMs, or mem_drain() for
 * all; and mem_advance() to each mem_next_event() until there is none. After a fault or a stop,
 * mem_abandon() takes the place of the drain: accepted stores land, no Access is touched again and
 * no callback comes. */
void mem_begin_kernel(Mem *mem);
void mem_drain(Mem *mem);
void mem_abandon(Mem *mem);

/* Straight after mem_begin_kernel(): the shared memory that an SM's blocks can need together. A
 * unified L1 gives up whole ways for it, but never its last. */
void mem_set_shared(Mem *mem, uint32_t bytes);

/* In place of those two, for a kernel that starts while others run. */
void mem_join_kernel(Mem *mem, uint32_t shared_bytes);

/* For a new memory system: starts its L2 with the lines that another of the same shape holds. */
void mem_copy_l2(Mem *mem, const Mem *from);

/* Works out a kernel's energy from its other counters, the SMs' among them. */
void mem_add_energy(const GpuConfig *config, Counters *counters);

/* No request reaches the L2 in fewer cycles than the look-ahead. For so long, each L1 can therefore
 * run apart from the others and from the rest, on any thread, with the same result. It is 0 if they
 * never can. Between mem_part() and mem_rejoin(), time passes in rounds of at most MEM_MOST_APART
 * cycles and half the look-ahead:
 *
 * - mem_run_ahead() sends the last round's requests, and runs the L2 through the next round.
 * - Meanwhile mem_attend() gives an L1 its clock and counters, and mem_receive() completes what is
 *   due by that clock. Each returns when more is, or MEM_NEVER. The SM's own calls work as usual.
 * - With all at rest, mem_exchange() passes on the requests of the L1s that were attended, and
 *   returns those that have answers due in the next round. */
enum { MEM_MOST_APART = 256 };
uint32_t mem_lookahead(const Mem *mem);
bool mem_can_part(const Mem *mem); /* at present */
void mem_part(Mem *mem);
void mem_run_ahead(Mem *mem, uint64_t end, Counters *counters);
uint64_t mem_attend(Mem *mem, int sm, const uint64_t *cycle, Counters *counters);
uint64_t mem_receive(Mem *mem, int sm);
SmMask mem_exchange(Mem *mem, const SmMask *attended);
void mem_rejoin(Mem *mem);

/* After a failure: the answers that the SMs have not received are as if abandoned. */
void mem_drop_answers(Mem *mem);

/* What the host does to a range of device memory. */
typedef enum {
  MEM_HOST_READ,  /* brings device memory up to date with the L1s, which keep their copies */
  MEM_HOST_WRITE, /* a copy or fill: that too, then drops the copies and leaves the range in the L2
                   */
  /* That too, but the L2 is left alone. For a free; and for all of memory (0, MEM_UNBACKED) before
     a kernel that runs untimed. */
  MEM_HOST_TAKE,
  MEM_HOST_ALLOCATE,    /* a new allocation, read-only until written if l1.read_only says so */
  MEM_HOST_READ_MOSTLY, /* its copies survive launches and fences, until it is written */
  MEM_HOST_READ_WRITE,  /* withdraws that advice */
  /* These two are for all that the host uses with no warning: DEVICE_SHARED allocations, and
   * mappings. Give them all of memory. */
  MEM_HOST_RESUME, /* after a kernel: takes back the words that the L1s own */
  MEM_HOST_YIELD,  /* before one: withdraws the advice where a surviving copy is out of date */
} MemHostAction;

/* Call it before the host touches the range. It takes no simulated time. */
void mem_host(Mem *mem, MemHostAction action, uint64_t address, uint64_t size);

/* For sampling. The first leaves in the L2 what an access to a line would, in no time and with no
 * count; no L1 may own a word. */
void mem_warm(Mem *mem, uint64_t line, unsigned sectors, bool writes);
bool mem_l2_holds(const Mem *mem, uint64_t line);
bool mem_l1s_outlive_kernels(const Mem *mem);
