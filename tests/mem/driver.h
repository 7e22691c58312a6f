/* Drives the memory system without SMs: each stand-in SM offers its operations in order, and waits
 * to be woken after a refusal. Every step checks that a word has at most one owner. */
#pragma once

#include "csim/mem/l2.h"
#include "csim/mem/mem.h"

enum { DRIVER_SMS = 16, DRIVER_OPERATIONS = 128, DRIVER_BYTES = 4 << 20 };

typedef enum { DO_LOAD, DO_STORE, DO_ADD, DO_EXCHANGE, DO_FENCE } Action;

/* An access to some bytes of one line. An addition works on each byte apart. */
typedef struct {
  Access access; /* only its address matters: it leads back to the operation */
  ByteMask bytes;
  uint64_t line;
  Action action;
  bool coherent, skips_l1, evict_first, in_use, done;
  MemReply reply; /* the last */
  uint8_t operand[LINE_BYTES], result[LINE_BYTES];
} Operation;

typedef struct {
  Operation operations[DRIVER_OPERATIONS];
  Operation **queues[DRIVER_SMS]; /* stb_ds arrays */
  bool blocked[DRIVER_SMS];
  GpuConfig config;
  Counters counters;
  DeviceMemory *memory;
  Arena *arena;
  Mem *mem;
  uint64_t base; /* of DRIVER_BYTES of zeros */
  uint64_t now;
} Driver;

/* `settings` changes a shipped GPU: "l1.ways=2 l1.mshrs=1". */
Driver *driver_create(const char *gpu, const char *settings);
void driver_destroy(Driver *driver);

/* Queues an operation, for the caller to fill in. Clear `in_use` once it is done. */
Operation *driver_start(Driver *driver, int sm, Action action, uint64_t line, ByteMask bytes);

/* One cycle, or a skip to the next event if nothing can be offered. */
void driver_step(Driver *driver);

/* Steps until the operation is done, and fails if it never can be. */
void driver_await(Driver *driver, Operation *operation);

/* Runs one operation on the byte at `offset`, and returns what it read. */
uint8_t driver_do(Driver *driver, int sm, Action action, uint64_t offset, uint8_t operand);

/* Drains the kernel. The next starts with mem_begin_kernel(). */
void driver_finish(Driver *driver);

/* The bytes as the host sees them, or is about to change them. */
uint8_t *driver_host(Driver *driver, MemHostAction action, uint64_t offset, uint64_t size);

/* Two cmocka tests, whose state is the protocol's name. */
#define UNDER_PROTOCOL(test, name) {#test " (" name ")", test, NULL, NULL, (void *)(name)}
#define UNDER_BOTH_PROTOCOLS(test) UNDER_PROTOCOL(test, "gpu"), UNDER_PROTOCOL(test, "denovo")
