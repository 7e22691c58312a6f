#include "sw/runtime/work.h"

static Work *oldest, *newest;
static size_t count, bytes;
static uint64_t sequence, watched_ends;

static bool has_been_for_host;

static Work **for_host, **for_device; /* stb_ds arrays: heaps, with the lowest sequence first */

static void heap_add(Work ***heap, Work *work) {
  arrput(*heap, work);
  Work **at = *heap;
  size_t i = arrlenu(at) - 1;
  for (; i && at[(i - 1) / 2]->sequence > work->sequence; i = (i - 1) / 2) at[i] = at[(i - 1) / 2];
  at[i] = work;
}

static Work *heap_take(Work **at) {
  if (!arrlenu(at)) return NULL;
  Work *first = at[0], *last = arrpop(at);
  size_t i = 0, size = arrlenu(at);
  for (size_t child; (child = 2 * i + 1) < size; i = child) {
    child += child + 1 < size && at[child + 1]->sequence < at[child]->sequence;
    if (at[child]->sequence > last->sequence) break;
    at[i] = at[child];
  }
  at[i] = last;
  return first;
}

Work *work_next_for_host(void) { return heap_take(for_host); }
Work *work_next_for_device(void) { return heap_take(for_device); }
bool work_is_ready_for_host(void) { return arrlenu(for_host); }

bool work_has_been_for_host(void) { return has_been_for_host; }

/* It is in the list of what is not done, which holds a reference too. */
Work *work_create(Task task, Route route, const Work *parent) {
  Work *work = xmalloc(sizeof *work);
  *work = (Work){.task = task,
                 .passage = {route.stream, route.priority, .queued = runtime.session->now},
                 .sequence = ++sequence,
                 .references = 2,
                 .waits = 1,
                 .older = newest};
  if (task.kind == TASK_KERNEL) {
    work->ticket = flight_queue(runtime.session, parent ? parent->ticket.index : 0, route.stream);
    if (task.kernel.has_priority) work->passage.priority = task.kernel.priority;
  }
  *(newest ? &newest->newer : &oldest) = work;
  newest = work;
  count++;
  has_been_for_host |= task.kind == TASK_HOST;
  bytes += task.byte_count;
  return work;
}

void work_follow(Work *work, Work *earlier) {
  if (!work_is_pending(earlier)) return;
  arrput(earlier->followers, work);
  work->waits++;
}

/* Returns whether the work has become ready and is only a mark. */
static bool end_one_wait(Work *work) {
  if (--work->waits) return false;
  work->passage.ready = runtime.session->now;
  if (work->task.kind == TASK_MARK) return true;
  heap_add(work->task.kind == TASK_HOST ? &for_host : &for_device, work);
  return false;
}

void work_submit(Work *work) {
  if (end_one_wait(work)) work_finish(work);
}

static void retire(Work *work) {
  *(work->older ? &work->older->newer : &oldest) = work->newer;
  *(work->newer ? &work->newer->older : &newest) = work->older;
  count--;
  bytes -= work->task.byte_count;
  watched_ends += work->polls > 0;
  free(work->task.bytes);
  work->task.bytes = NULL;
  arrfree(work->followers);
  work->is_done = true;
  work_release(work);
}

/* A graph may have a chain of marks too long for recursion. */
void work_finish(Work *work) {
  static Work **marks; /* stb_ds array */
  for (; work; work = arrlenu(marks) ? arrpop(marks) : NULL) {
    for (size_t i = 0; i < arrlenu(work->followers); i++)
      if (end_one_wait(work->followers[i])) arrput(marks, work->followers[i]);
    retire(work);
  }
}

void work_release(Work *work) {
  if (work && !--work->references) free(work);
}

void work_keep(Work **slot, Work *work) {
  if (work) work->references++;
  work_release(*slot);
  *slot = work;
}

size_t work_count(void) { return count; }
size_t work_bytes(void) { return bytes; }
uint64_t work_oldest(void) { return oldest ? oldest->sequence : UINT64_MAX; }
uint64_t work_newest(void) { return sequence; }
uint64_t work_watched_ends(void) { return watched_ends; }
