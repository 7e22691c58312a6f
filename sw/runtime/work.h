/* Work: a task with its place in the order. It becomes ready when all that it comes after is done.
 *
 *   Work *work = work_create(task, route);
 *   work_follow(work, earlier);
 *   work_submit(work);
 *   work_release(work);
 *
 * A mark is done as soon as it is ready. The rest waits in a list for whatever does such work. */
#pragma once

#include "sw/runtime/task.h"
#include "sw/session/flight.h"

typedef struct {
  uint32_t stream;
  int priority;
} Route;

typedef struct Work Work;
struct Work {
  Task task;
  Passage passage;
  Ticket ticket;     /* of a kernel */
  uint64_t sequence; /* the order of making, which decides among work that is ready together */
  bool is_done;
  unsigned polls; /* queries that found it not done */
  Work *sequel;   /* of a kernel: it is submitted as the grid ends, and sees to finishing this */

  /* Private. */
  unsigned references, waits;
  Work **followers; /* stb_ds array */
  Work *older, *newer;
};

/* It takes over the task's bytes, and the caller holds a reference. `parent` is the kernel that
 * launches it, or NULL. */
Work *work_create(Task task, Route route, const Work *parent);
void work_follow(Work *work, Work *earlier); /* which may be NULL, or done */
void work_submit(Work *work);
void work_finish(Work *work);

/* References. `work` may be NULL. */
void work_release(Work *work);
void work_keep(Work **slot, Work *work);

static inline bool work_is_pending(const Work *work) { return work && !work->is_done; }

/* Of all that is not done: how much there is, the bytes that it owns, and the lowest sequence. */
size_t work_count(void);
size_t work_bytes(void);
uint64_t work_oldest(void); /* UINT64_MAX if there is none */
uint64_t work_newest(void); /* the last sequence that was given out */

uint64_t work_watched_ends(void); /* how often work that was polled for has ended */

/* Each takes out the ready work with the lowest sequence, or gives NULL. */
Work *work_next_for_host(void);
Work *work_next_for_device(void);
bool work_is_ready_for_host(void);
bool work_has_been_for_host(void); /* ready or not */
