/* The inside of an SM, for the files that make it up:
 *
 *   sm.c          the cycle, and the port          scoreboard.h  when an instruction is ready
 *   residents.c   blocks, warps and their events   fetch.c       instruction buffers and cache
 *   issue.c       execution                        units.c       the pipelines and sub-cores
 *   account.c     stalls, samples and the observer lsu.h         the load/store unit
 *   plan.h        instructions, as they need them  foresight.h   passing barriers at once
 */
#pragma once
#include "base/alloc.h"
#include "base/bits.h"
#include "csim/sm/chip.h"
#include "csim/sm/coalesce.h"
#include "csim/sm/tag_cache.h"

/* One line of the host's cache, since hundreds of warps take turns. */
typedef struct {
  _Alignas(64) Warp *exec;
  uint64_t *written_at; /* by scoreboard slot: the cycle from which it can be read, or PENDING_* */
  uint64_t drained_at;  /* when the last of its results of known time is written */
  uint64_t resume_at;   /* after its last branch */
  const OpPlan *plan;   /* of its next instruction */
  uint32_t pc;          /* a copy of exec->pc */
  uint32_t code_line;   /* the number of the one that it last fetched from, or waits for; or 0 */
  uint32_t line_end;    /* the PC up to which it can fetch from that line with no look-up; or 0 */
  uint32_t pending;     /* instructions that the load/store unit has not completed */
  uint8_t buffered;     /* instructions in its buffer, from pc on */
  uint8_t block, slot, seat;
  uint8_t group;        /* of `groups`, in which it is */
  bool is_mispredicted; /* its next fetch is down the wrong path */
} SmWarp;

/* A warp's asynchronous copies that are not complete, by the age of their group. */
typedef struct {
  uint32_t commits;
  uint16_t pending[COPY_GROUPS];
} Copies;

typedef struct {
  Block *exec;
  uint64_t *scoreboards; /* of its warps; like `exec`, kept for the kernel's next block */
  BlockRun run;
  WarpMask warps;
  uint64_t barriers; /* those of the SM's pool that it owns */
  uint8_t seat;
  uint32_t unfinished;  /* warps that have not exited, and instructions in the load/store unit */
  uint64_t phase_start; /* its start, or its last barrier's release */
} SmBlock;

typedef struct {
  Sm *sm;
  Launch *launch; /* the whole, or the SM's part */
} SmKernel;

enum { PIPES_MAX_UNITS = 4, PIPES_MAX_QUEUE = 32 };

typedef struct {
  uint64_t started_at, free_at; /* when it began its last instruction, and can begin the next */
  uint64_t finishes;            /* bit k: a result is due k cycles after started_at */
} Pipe;

/* The units of one class, and the queue in front of them. */
typedef struct {
  uint32_t units, depth;
  Pipe unit[PIPES_MAX_UNITS];
  uint64_t starts[PIPES_MAX_QUEUE]; /* a ring: when the latest instructions leave the queue */
  uint32_t issued;
  uint64_t open_at; /* from when the queue has room for `units` more */
} Pipes;

/* Each slot's own units. That of class c in slot s is number c * WARP_MAX_SLOTS + s. */
typedef struct {
  uint64_t busy;    /* those whose free_at may lie ahead */
  WarpMask held[2]; /* from the integer and FP32 units, for the cycle after an issue only */
  uint64_t free_at[(WARP_UNIT_MEMORY + 1) * WARP_MAX_SLOTS];
  uint64_t addressed_at[WARP_MAX_SLOTS]; /* when its queued memory instructions have addresses */
} SubCores;

enum { LSU_FEW_LINES = 4 };

/* A memory instruction or a fence, from its issue until it is complete and reported. */
typedef struct LsuOp {
  const OpTiming *timing;
  uint64_t earliest; /* for its result, given its sub-core's queue */
  uint32_t token, warp, pc;
  bool is_fence, is_reported; /* the scheduler awaits its load_done */
  bool is_answered;           /* its warp waits for it no longer */
  uint8_t demand;             /* the misses that the scheduler predicted */
  uint32_t line_count, lines_sent, lines_open;
  uint32_t hits, misses;
  uint32_t commits; /* of a copy: its warp's, when it issued */
  struct LsuOp *next_spare;
  Line *lines;       /* few_lines, or else more_lines */
  Line *more_lines;  /* which stays with the record, and grows */
  uint8_t line_room; /* in more_lines */
  bool has_operands;
  Line few_lines[LSU_FEW_LINES];
  uint16_t sets[WARP_LANES];
  Access access; /* tens of thousands of loads can be under way, so theirs end before `operands` */
} LsuOp;

/* One line on its way to the L1. An instruction with no line takes one stage all the same. */
typedef struct {
  LsuOp *op;
  uint64_t due;
  uint32_t line;
  uint32_t words; /* these two are that line's, or 0, for prefetching */
  uint64_t address;
} LsuStage;

enum { LSU_MAX_QUEUE = CONFIG_MAX_LSU_QUEUE };

typedef struct {
  LsuOp *queue[LSU_MAX_QUEUE]; /* a ring, as is `stages` */
  uint32_t queue_head, queue_count;
  uint8_t queued[WARP_MAX_SLOTS]; /* those from each slot */
  WarpMask crowded;               /* the warps of the slots that have lsu.queue of them */
  uint64_t front_free_at; /* when the head of the queue can go on; NEVER during a constant miss */
  uint32_t access_ticks[3], carried_ticks; /* see hold_data_path */
  uint64_t texture_free_at;
  LsuStage *stages;
  uint32_t stage_head, stage_count, stage_mask;
  bool is_blocked;                /* the last stage waits for the memory system */
  bool is_refused;                /* because the L1 refused it */
  bool lacks_mshr;                /* for want of an MSHR or a line */
  uint32_t open_lines;            /* misses that have not come back */
  uint64_t load_lines, load_hits; /* that the L1 has accepted */
  LsuOp **acquired;               /* stb_ds array: accesses that are done, and whose fence is due */
  LsuOp **ops;                    /* stb_ds array, by token */
  LsuOp *spare[2];                /* lists of those not in use, by has_operands */
  uint64_t wake;
  TagCache constants;
  uint64_t missed_constant;
} Lsu;

enum { WHEEL_CYCLES = 64 };

/* Where issue slots go. A state holds from one cycle that the SM runs until the next. */
typedef struct {
  uint64_t since;
  uint64_t next_sample; /* the SM runs that cycle if it has any warp */
  uint64_t slot_states[WARP_MAX_SLOTS];
  uint32_t barrier_warps;
  bool lacks_mshr, is_occluding;
  uint64_t slot_cycles[STATE_COUNT], settled[STATE_COUNT]; /* so far, and those charged */

  /* The seat that is charged. While the SM holds several kernels, it goes by slot and by warp. */
  uint8_t payer, slot_payers[WARP_MAX_SLOTS];
  bool is_shared;
  WarpMask at_barrier;

  WarpMask observed[STATE_COUNT]; /* as the observer last heard */
} Account;

struct Sm {
  const Chip *chip;
  Books *books;
  unsigned index, slots;
  WarpPort *port;
  InputSet reads;   /* the chip's warp_reads */
  uint64_t horizon; /* the cycle that `in` describes */
  bool has_events;  /* some event of `in` is high */
  bool has_sub_cores;
  bool has_ideal_fetch;
  uint32_t fetch_width, fetch_depth;

  /* Until then, only its load/store unit has work. Whatever could change that sets it to 0. */
  uint64_t rests_until;

  WarpMask live;     /* from its launch until it issues its last instruction */
  WarpMask buffered; /* the instruction buffer is not empty */
  WarpMask ready;    /* and its operands are there; in.ready lacks those that a sub-core blocks */
  WarpMask parked;   /* it may not go on until its event or its fence is through */
  WarpMask awaiting_lsu; /* its next instruction needs a result whose time is not known */
  WarpMask events;       /* it has an exit or an arrival to tell the scheduler */
  WarpMask arriving;     /* it is in the wheel, on its way to a barrier */
  WarpMask fetch_missed;
  WarpMask has_issued; /* since sm_starves_a_warp */
  WarpMask slot_warps[WARP_MAX_SLOTS];
  WarpMask groups[PLAN_GROUPS]; /* by their next instruction */

  /* The warps that become ready in each of the next cycles, by cycle % WHEEL_CYCLES. */
  uint64_t wheel_used; /* a bit for each entry that is not empty */
  WarpMask distant;    /* in the wheel, but not due when it comes round */
  WarpMask wheel[WHEEL_CYCLES];

  WarpOut out;
  WarpIn in;
  SubCores sub_cores;
  Lsu lsu;
  LsuOp *demander; /* the load that has the scheduler's latest prediction */
  uint64_t demanded_at;
  TagCache code;
  uint64_t last_code_line; /* the most recently used, so looking it up again changes nothing */
  uint64_t prefetched_line;
  uint64_t *code_requests; /* stb_ds array: the lines that are on their way */
  Account account;
  SmFeedback fed_back;                       /* the running totals at the last report */
  uint64_t quiet_inputs[sizeof(WarpIn) / 8]; /* packed: what the port saw when it said `quiet` */

  WarpMask taken_warps, launching; /* the second are those of the newest block still to launch */
  uint64_t taken_blocks, taken_barriers;
  uint64_t seats; /* those of which it has had a block */
  SmKernel kernels[CHIP_SEATS];
  SmNote **notes;
  struct Foresight *foresights;        /* by warp */
  WarpMask outrunning;                 /* parked by foresight_next */
  uint64_t arrived_at[WARP_MAX_WARPS]; /* at its barrier, */
  uint32_t event_pcs[WARP_MAX_WARPS];  /* which is here */
  Pipes sp, sfu;
  SmBlock blocks[WARP_MAX_BLOCKS];
  SmWarp warps[WARP_MAX_WARPS];
  Copies copies[WARP_MAX_WARPS]; /* none is pending once its block has finished */
};

/* Whether the warp scheduler is given an optional input, which is otherwise not worth driving. */
#define SM_DRIVES(sm, name) ((sm)->reads & WARP_READS(name))

static inline const ChipKernel *kernel_of(const Sm *sm, unsigned warp) {
  return &sm->chip->kernels[sm->warps[warp].seat];
}

static inline Counters *counters_of(const Sm *sm, unsigned warp) {
  return &sm->books->counters[sm->warps[warp].seat];
}

/* The low bits of a token say what the memory system has completed; the rest, for whom. */
typedef enum {
  TOKEN_LINE,
  TOKEN_FENCE,
  TOKEN_RELEASE,
  TOKEN_CONSTANT,
  TOKEN_CODE,
  TOKEN_FLUSH
} TokenKind;
enum { TOKEN_KINDS = 8 };

static inline uint32_t make_token(TokenKind kind, uint32_t owner) {
  return owner * TOKEN_KINDS + kind;
}

/* residents.c: these two follow the port's step, and prepare its next inputs. */
void residents_retire_events(Sm *sm);
void residents_raise_events(Sm *sm);
void residents_note_release(Sm *sm, uint64_t now);
void residents_forget(Sm *sm, unsigned seat);
void block_work_done(Sm *sm, SmBlock *block);
void residents_open_books(Sm *sm, unsigned seat);

/* fetch.c */
void fetch_start(Sm *sm, unsigned warp);
void fetch_for(Sm *sm, unsigned warp);
void fetch_advance(Sm *sm, unsigned warp);  /* it has issued, and goes on to the next PC */
void fetch_redirect(Sm *sm, unsigned warp); /* or elsewhere, or nowhere */
void fetch_filled(Sm *sm, uint32_t line_number);

/* issue.c */
bool issue_for(Sm *sm, unsigned warp, uint64_t now); /* false after a fault */

/* units.c */
uint64_t units_accept(Sm *sm, unsigned slot, const OpPlan *plan, uint64_t now); /* its start */
uint64_t units_update(Sm *sm); /* tells the port; returns when that may next change, or NEVER */

/* account.c */
void account_cycle(Sm *sm, uint64_t now); /* after the port's step, before its picks are taken */
void account_settle(Sm *sm,
                    uint64_t now); /* charges all up to then; call it as kernels come and go */
