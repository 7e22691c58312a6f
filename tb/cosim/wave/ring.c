#include "tb/cosim/wave/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/alloc.h"

enum { FULL_WAIT_MICROSECONDS = 500 };

struct Ring {
  pthread_mutex_t sender, reader;  /* robust, so that a process gives them up by dying */
  _Atomic uint64_t sent, received; /* bytes */
  char bytes[RING_BYTES];
};

static Ring *map(int descriptor) {
  void *ring = mmap(NULL, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return ring == MAP_FAILED ? NULL : ring;
}

Ring *ring_create(int *descriptor, Error *error) {
  *descriptor = memfd_create("heddle-wave", MFD_CLOEXEC);
  Ring *ring = *descriptor >= 0 && !ftruncate(*descriptor, sizeof(Ring)) ? map(*descriptor) : NULL;
  if (!ring) {
    fail(error, "no shared memory for the waveform: %s", strerror(errno));
    if (*descriptor >= 0) close(*descriptor);
    return NULL;
  }
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&ring->sender, &attributes);
  pthread_mutex_init(&ring->reader, &attributes);
  pthread_mutexattr_destroy(&attributes);
  return ring;
}

Ring *ring_open(const char *path, Error *error) {
  int descriptor = open(path, O_RDWR | O_CLOEXEC);
  Ring *ring = descriptor >= 0 ? map(descriptor) : NULL;
  if (!ring) fail(error, "cannot reach the waveform's writer at %s: %s", path, strerror(errno));
  if (descriptor >= 0) close(descriptor);
  return ring;
}

void ring_close(Ring *ring) { munmap(ring, sizeof *ring); }

void ring_listen(Ring *ring) { pthread_mutex_lock(&ring->reader); }

size_t ring_receive(Ring *ring, char bytes[RING_BYTES]) {
  uint64_t received = ring->received, waiting = ring->sent - received;
  size_t size = MIN(waiting, RING_BYTES), at = received % RING_BYTES;
  size_t first = MIN(size, RING_BYTES - at);
  memcpy(bytes, ring->bytes + at, first);
  memcpy(bytes + first, ring->bytes, size - first);
  ring->received = received + size;
  return size;
}

static bool has_reader(Ring *ring) {
  int answer = pthread_mutex_trylock(&ring->reader);
  if (answer == EOWNERDEAD) pthread_mutex_consistent(&ring->reader);
  if (answer != EBUSY) pthread_mutex_unlock(&ring->reader);
  return answer == EBUSY;
}

static bool wait_for_room(Ring *ring, size_t size) {
  while (ring->sent - ring->received + size > RING_BYTES) {
    if (!has_reader(ring)) return false;
    usleep(FULL_WAIT_MICROSECONDS);
  }
  return true;
}

void ring_send(Ring *ring, const char *bytes, size_t size) {
  if (pthread_mutex_lock(&ring->sender) == EOWNERDEAD) pthread_mutex_consistent(&ring->sender);
  if (wait_for_room(ring, size)) {
    uint64_t sent = ring->sent;
    size_t at = sent % RING_BYTES, first = MIN(size, RING_BYTES - at);
    memcpy(ring->bytes + at, bytes, first);
    memcpy(ring->bytes, bytes + first, size - first);
    atomic_store_explicit(&ring->sent, sent + size, memory_order_release);
  }
  pthread_mutex_unlock(&ring->sender);
}
