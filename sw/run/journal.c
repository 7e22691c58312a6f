#include "sw/run/journal.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/shm.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/shared_lock.h"

enum {
  RING_BYTES = 1 << 20,
  MAX_TEXT_BYTES = RING_BYTES / 4,
  FULL_PAUSE_US = 100,
  WAIT_NS = 100000000,
  SECOND_NS = 1000000000
};

/* A System V segment has no file to outgrow a limit or to be left behind. */
struct Journal {
  Ledger ledger;
  int id;
  char name[16];
  pid_t reader;
  _Atomic(bool) is_closed;
  sem_t bell;
  pthread_mutex_t lock;           /* among writers */
  _Atomic(uint64_t) added, taken; /* bytes, since the start */
  char ring[RING_BYTES];
};

typedef struct {
  uint32_t kind, text_bytes;
} Header;

static const size_t body_bytes[] = {
    [RECORD_ARRIVAL] = sizeof(pid_t),         [RECORD_PORT] = sizeof(PortRecord),
    [RECORD_STAT] = sizeof(unsigned),         [RECORD_BLOCK] = sizeof(BlockRun),
    [RECORD_SPAN] = sizeof(SpanRecord),       [RECORD_KERNEL] = sizeof(KernelRecord),
    [RECORD_LINE] = sizeof(LineRecord),       [RECORD_SHAPE] = sizeof(ProfileRecord),
    [RECORD_BRANCH] = sizeof(ProfileRecord),  [RECORD_STOP] = sizeof(Status),
    [RECORD_COVER] = sizeof(CoverRecord),     [RECORD_COPY] = sizeof(CopyRecord),
    [RECORD_CLOCK] = sizeof(int64_t),         [RECORD_CORRECTION] = sizeof(Counters),
    [RECORD_LOWERED] = sizeof(LoweredRecord),
};

const char *span_state_name(WarpState state) {
  return state == STATE_ISSUED ? "running" : warp_state_names[state];
}

static Journal *attach(int id) {
  void *memory = shmat(id, NULL, 0);
  return (intptr_t)memory == -1 ? NULL : memory;
}

Journal *journal_create(Error *error) {
  int id = shmget(IPC_PRIVATE, sizeof(Journal), 0600);
  Journal *journal = id < 0 ? NULL : attach(id);
  if (!journal) fail(error, "cannot share memory with the program: %s", strerror(errno));
  if (id >= 0) shmctl(id, IPC_RMID, NULL); /* it goes with its last user; others may still join */
  if (!journal) return NULL;
  journal->id = id;
  snprintf(journal->name, sizeof journal->name, "%d", id);
  journal->reader = getpid();
  ledger_init(&journal->ledger);
  shared_lock_init(&journal->lock);
  sem_init(&journal->bell, true, 0);
  return journal;
}

const char *journal_name(const Journal *journal) { return journal->name; }

Journal *journal_join(const char *name) {
  int id = (int)strtol(name, NULL, 10);
  struct shmid_ds segment;
  bool is_ours = shmctl(id, IPC_STAT, &segment) == 0 && segment.shm_segsz == sizeof(Journal);
  return is_ours ? attach(id) : NULL;
}

Ledger *journal_ledger(Journal *journal) { return &journal->ledger; }

/* Each of these two returns the position after the bytes. */
static uint64_t put(Journal *journal, uint64_t at, const void *bytes, size_t count) {
  size_t first = MIN(count, RING_BYTES - at % RING_BYTES);
  memcpy(journal->ring + at % RING_BYTES, bytes, first);
  memcpy(journal->ring, (const char *)bytes + first, count - first);
  return at + count;
}

static uint64_t get(const Journal *journal, uint64_t at, void *bytes, size_t count) {
  size_t first = MIN(count, RING_BYTES - at % RING_BYTES);
  memcpy(bytes, journal->ring + at % RING_BYTES, first);
  memcpy((char *)bytes + first, journal->ring, count - first);
  return at + count;
}

static uint64_t bytes_held(const Journal *journal) { return journal->added - journal->taken; }

static void abandon(Journal *journal) {
  journal->is_closed = true;
  journal->ledger.stop = STATUS_UNABLE;
}

static bool wait_for_room(Journal *journal, size_t bytes) {
  while (!journal->is_closed && bytes_held(journal) + bytes > RING_BYTES) {
    if (kill(journal->reader, 0) != 0 && errno == ESRCH) abandon(journal);
    usleep(FULL_PAUSE_US);
  }
  return !journal->is_closed;
}

void journal_add(Journal *journal, const Record *record) {
  if (!journal) return;
  const char *text = record->text ? record->text : "";
  Header header = {record->kind, (uint32_t)strnlen(text, MAX_TEXT_BYTES)};
  size_t bytes = sizeof header + body_bytes[record->kind] + header.text_bytes;
  shared_lock(&journal->lock);
  if (wait_for_room(journal, bytes)) {
    uint64_t at = put(journal, journal->added, &header, sizeof header);
    at = put(journal, at, &record->kernel, body_bytes[record->kind]);
    uint64_t held = bytes_held(journal);
    journal->added = put(journal, at, text, header.text_bytes); /* only now can it be seen */
    if (held < RING_BYTES / 2 && held + bytes >= RING_BYTES / 2) journal_wake(journal);
  }
  pthread_mutex_unlock(&journal->lock);
}

void journal_wake(Journal *journal) { sem_post(&journal->bell); }

void journal_wait(Journal *journal) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_sec += (until.tv_nsec + WAIT_NS) / SECOND_NS;
  until.tv_nsec = (until.tv_nsec + WAIT_NS) % SECOND_NS;
  if (bytes_held(journal) < RING_BYTES / 2) sem_clockwait(&journal->bell, CLOCK_MONOTONIC, &until);
}

void journal_drain(Journal *journal, void (*visit)(void *context, const Record *record),
                   void *context) {
  static char text[MAX_TEXT_BYTES + 1];
  for (uint64_t end = journal->added; journal->taken < end;) {
    Header header;
    uint64_t at = get(journal, journal->taken, &header, sizeof header);
    if (header.kind >= COUNT_OF(body_bytes) || header.text_bytes > MAX_TEXT_BYTES) {
      visit(context, &(Record){RECORD_STOP, "the program wrote over Heddle's record of the run",
                               .stop = STATUS_UNABLE});
      abandon(journal);
      journal->taken = end;
      return;
    }
    Record record; /* too large to clear for each span */
    record.kind = header.kind;
    record.text = text;
    at = get(journal, at, &record.kernel, body_bytes[header.kind]);
    journal->taken = get(journal, at, text, header.text_bytes);
    text[header.text_bytes] = '\0';
    visit(context, &record);
  }
}

bool journal_is_shared(const Journal *journal) {
  struct shmid_ds segment;
  return shmctl(journal->id, IPC_STAT, &segment) == 0 && segment.shm_nattch > 1;
}

void journal_close(Journal *journal) {
  abandon(journal);
  shmdt(journal);
}
