/* A queue of bytes in shared memory, from any number of processes to one reader.
 *
 * A sender holds no descriptor and no buffer. So it may fork, close its files or die at any moment,
 * and the reader still gets every message that was sent, whole. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { RING_BYTES = 1 << 20 };

typedef struct Ring Ring;

/* Other processes can open the ring through `descriptor`, as long as the caller keeps it open. */
Ring *ring_create(int *descriptor, Error *error);
Ring *ring_open(const char *path, Error *error);
void ring_close(Ring *ring);

/* Makes this process the reader, until it ends. It comes before any message. */
void ring_listen(Ring *ring);

/* Takes all the waiting messages, and returns their size. */
size_t ring_receive(Ring *ring, char bytes[RING_BYTES]);

/* Waits for room; `size` is at most RING_BYTES. The message is dropped if the reader has ended. */
void ring_send(Ring *ring, const char *bytes, size_t size);
