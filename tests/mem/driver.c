#include "tests/mem/driver.h"

#include <string.h>

#include "csim/mem/l1_array.h"
#include "tests/support/test.h"

static void perform(const Access *access, LaneMask lanes, uint8_t *line) {
  (void)lanes;
  Operation *operation = (Operation *)access;
  assert_false(operation->done);
  for (int i = 0; i < LINE_BYTES; i++) {
    if (!(operation->bytes >> i & 1)) continue;
    operation->result[i] = line[i];
    if (operation->action == DO_ADD)
      line[i] += operation->operand[i];
    else if (operation->action != DO_LOAD)
      line[i] = operation->operand[i];
  }
}

static void done(void *context, int sm, uint32_t token) {
  (void)sm;
  Operation *operation = &((Driver *)context)->operations[token];
  assert_false(operation->done);
  operation->done = true;
}

static void unblocked(void *context, int sm) { ((Driver *)context)->blocked[sm] = false; }

Driver *driver_create(const char *gpu, const char *settings) {
  Driver *driver = xaligned(sizeof *driver);
  Error error = {0};
  char *path = xasprintf("sw/gpus/%s.ini", gpu), *words = xstrdup(settings);
  assert_ok(config_load(&driver->config, path, &error), &error);
  for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
    assert_ok(config_assign(&driver->config, word, &error), &error);
  assert_ok(config_check(&driver->config, &error), &error);
  free(path);
  free(words);

  driver->memory = device_create(DRIVER_BYTES, false, &error);
  assert_ok(driver->memory, &error);
  driver->base = device_allocate(driver->memory, DRIVER_BYTES);
  MemClient client = {driver, done, unblocked, perform, perform};
  driver->arena = arena_create();
  driver->mem =
      mem_create(&driver->config, driver->memory, driver->arena, &driver->counters, client, NULL);
  return driver;
}

void driver_destroy(Driver *driver) {
  for (int sm = 0; sm < DRIVER_SMS; sm++) arrfree(driver->queues[sm]);
  mem_destroy(driver->mem);
  arena_destroy(driver->arena);
  device_destroy(driver->memory);
  free(driver);
}

Operation *driver_start(Driver *driver, int sm, Action action, uint64_t line, ByteMask bytes) {
  Operation *operation = driver->operations;
  while (operation->in_use) assert_true(++operation < driver->operations + DRIVER_OPERATIONS);
  operation->action = action;
  operation->line = line;
  operation->bytes = bytes;
  operation->in_use = true;
  operation->coherent = operation->skips_l1 = operation->evict_first = operation->done = false;
  arrput(driver->queues[sm], operation);
  return operation;
}

static bool offer(Driver *driver, int sm, Operation *operation) {
  static const MemKind kinds[] = {MEM_LOAD, MEM_STORE, MEM_ATOMIC, MEM_ATOMIC};
  uint32_t token = (uint32_t)(operation - driver->operations);
  if (operation->action == DO_FENCE) {
    operation->done = mem_fence(driver->mem, sm, token);
    return true;
  }
  MemRequest request = {
      .line = operation->line,
      .bytes = {(uint64_t)operation->bytes, (uint64_t)(operation->bytes >> 64)},
      .access = operation->line < MEM_UNBACKED ? &operation->access : NULL,
      .words = words_touched(operation->bytes),
      .token = token,
      .kind = kinds[operation->action],
      .warp = (uint8_t)token,
      .coherent = operation->coherent,
      .skips_l1 = operation->skips_l1,
      .evict_first = operation->evict_first,
  };
  operation->reply = mem_offer(driver->mem, sm, &request);
  operation->done = operation->reply.outcome == MEM_HIT;
  return operation->reply.outcome <= MEM_MERGED;
}

/* The L2 records one owner for a word, so it is enough that it agrees with every L1. */
static void check_owner(Mem *mem, L1Line *line, const void *l1) {
  if (!line->owned || l1_address(line) >= MEM_UNBACKED) return;
  const L2Line *entry = l2_find(&mem->l2, l1_address(line));
  assert_true(entry && !(line->owned & ~(entry->registered & line->valid)));
  for (int word = 0; word < LINE_WORDS; word++)
    if (line->owned >> word & 1 && l2_owners(&mem->l2, entry)[word] != ((const L1 *)l1)->sm)
      fail_msg("word %d of line %#lx has two owners", word, l1_address(line));
}

static void check_owners(Mem *mem) {
  for (L1 *l1 = mem->l1; l1 < mem->l1 + mem->sms; l1++) l1_visit(mem, l1, 0, check_owner, l1);
}

static bool can_offer(const Driver *driver, int sm) {
  return arrlenu(driver->queues[sm]) && !driver->blocked[sm];
}

static uint64_t next_cycle(const Driver *driver) {
  for (int sm = 0; sm < DRIVER_SMS; sm++)
    if (can_offer(driver, sm)) return driver->now + 1;
  return mem_next_event(driver->mem);
}

void driver_step(Driver *driver) {
  if (next_cycle(driver) == MEM_NEVER) fail_msg("deadlock at cycle %lu", driver->now);
  driver->now = next_cycle(driver);
  mem_advance(driver->mem, driver->now);
  for (int sm = 0; sm < DRIVER_SMS; sm++) {
    if (!can_offer(driver, sm)) continue;
    driver->blocked[sm] = !offer(driver, sm, driver->queues[sm][0]);
    if (!driver->blocked[sm]) arrdel(driver->queues[sm], 0);
  }
  check_owners(driver->mem);
}

void driver_await(Driver *driver, Operation *operation) {
  while (!operation->done) driver_step(driver);
  operation->in_use = false;
}

uint8_t driver_do(Driver *driver, int sm, Action action, uint64_t offset, uint8_t operand) {
  uint64_t at = offset % LINE_BYTES;
  Operation *operation =
      driver_start(driver, sm, action, driver->base + offset - at, (ByteMask)1 << at);
  operation->operand[at] = operand;
  driver_await(driver, operation);
  return operation->result[at];
}

void driver_finish(Driver *driver) {
  for (int sm = 0; sm < DRIVER_SMS; sm++)
    while (arrlenu(driver->queues[sm])) driver_step(driver);
  mem_drain(driver->mem);
  while (next_cycle(driver) != MEM_NEVER) driver_step(driver);
}

uint8_t *driver_host(Driver *driver, MemHostAction action, uint64_t offset, uint64_t size) {
  mem_host(driver->mem, action, driver->base + offset, size);
  return device_bytes(driver->memory, driver->base + offset);
}
