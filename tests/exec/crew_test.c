/* Blocks that run side by side give what they give one after another. */
#include "csim/exec/crew.h"

#include <string.h>
#include <xxhash.h>

#include "base/random.h"
#include "csim/exec/program.h"
#include "csim/exec/tracker.h"
#include "tests/support/test.h"

enum { BLOCKS = 320, THREADS = 64, ARRAY_BYTES = BLOCKS * THREADS * 4, ARRAYS = 3 };

static PtxModule *module;

typedef struct {
  unsigned threads;
  bool is_tracked, is_portable;
} Way;

/* All that a launch leaves. */
typedef struct {
  uint64_t memory, text, branches, pauses, fault, clock, instructions, thread_instructions;
  uint64_t touches, requests, longest;
} Effects;

static void mix(uint64_t *digest, const void *bytes, size_t count) {
  *digest = XXH3_64bits_withSeed(bytes, count, *digest);
}

static void take_text(void *effects, const char *text, size_t length) {
  mix(&((Effects *)effects)->text, text, length);
}

static void run_launch(Launch *launch, Crew *crew, Effects *effects) {
  Functional *engine = functional_create(launch, 8);
  functional_use_crew(engine, crew);
  while (functional_run(engine, 1000) == FUNCTIONAL_PAUSED)
    mix(&effects->pauses, &launch->warp_instructions, sizeof(uint64_t));
  functional_destroy(engine);
  mix(&effects->branches, launch->kernel->branches, launch->kernel->op_count * sizeof(BranchCount));
  mix(&effects->fault, launch->fault.text, strlen(launch->fault.text));
  effects->clock = launch->clock;
  effects->instructions = launch->warp_instructions;
  effects->thread_instructions = launch->thread_instructions;
}

static void check_undoing(Tracker *tracker, const uint8_t *bytes, uint64_t before,
                          Effects *effects) {
  assert_int_equal(tracker->state, TRACKER_FOLLOWS);
  mix(&effects->touches, tracker->touches, tracker->touch_count * sizeof(Touch));
  effects->requests = tracker->requests;
  effects->longest = tracker->longest;
  tracker_undo(tracker);
  assert_int_equal(XXH3_64bits(bytes, ARRAYS * ARRAY_BYTES), before);
  tracker_free(tracker);
}

static Effects effects_of(const char *name, Way way, uint64_t *blocks_side_by_side) {
  Error error = {0};
  DeviceMemory *memory = device_create(1 << 24, false, &error);
  uint64_t arrays[ARRAYS];
  for (size_t i = 0; i < ARRAYS; i++) arrays[i] = device_allocate(memory, ARRAY_BYTES);
  uint8_t *bytes = device_bytes(memory, arrays[0]);
  Random random = {1};
  for (size_t i = 0; i < 2 * (size_t)ARRAY_BYTES; i++) bytes[i] = (uint8_t)random_next(&random);
  uint64_t before = XXH3_64bits(bytes, ARRAYS * ARRAY_BYTES);
  Program *program = program_load(module, memory, !way.is_portable, &error);
  Effects effects = {0};
  Tracker tracker = {memory, .undo_limit = 1 << 22, .touch_limit = 1 << 22};
  tracker_clear(&tracker);
  Launch launch = {
      program_kernel(program, name, &error),       {BLOCKS, 1, 1},      {THREADS, 1, 1},
      .parameters = (const uint8_t *)arrays,       .memory = memory,    .sm_count = 4,
      .tracker = way.is_tracked ? &tracker : NULL, .context = &effects, .print = take_text};
  assert_ok(launch.kernel, &error);
  Team *team = team_create(way.threads);
  Crew *crew = crew_create(team);
  crew_make_eager(crew);
  run_launch(&launch, way.threads > 1 ? crew : NULL, &effects);
  mix(&effects.memory, bytes, ARRAYS * (size_t)ARRAY_BYTES);
  if (way.is_tracked) check_undoing(&tracker, bytes, before, &effects);
  *blocks_side_by_side = crew_blocks(crew);
  crew_destroy(crew);
  team_destroy(team);
  program_free(program);
  device_destroy(memory);
  return effects;
}

/* Returns the fewest blocks that any of the crews ran. */
static uint64_t compare_ways(const char *name) {
  static const Way ways[] = {
      {2, false, false}, {5, false, true}, {3, true, false}, {2, true, true}};
  uint64_t blocks, fewest = BLOCKS;
  Effects alone[] = {effects_of(name, (Way){.threads = 1}, &blocks),
                     effects_of(name, (Way){1, .is_tracked = true}, &blocks)};
  for (const Way *way = ways; way < ways + COUNT_OF(ways); way++) {
    Effects together = effects_of(name, *way, &blocks);
    if (memcmp(&together, &alone[way->is_tracked], sizeof together) != 0)
      fail_msg("%s differs in way %td", name, way - ways);
    fewest = MIN(fewest, blocks);
  }
  return fewest;
}

static void independent_blocks_run_side_by_side(void **state) {
  (void)state;
  static const char *const names[] = {"gathers",      "transposes",     "shares_a_table",
                                      "writes_bytes", "writes_vectors", "strays",
                                      "meets_often"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    uint64_t blocks = compare_ways(names[i]);
    if (blocks < BLOCKS * 9 / 10) fail_msg("only %d blocks of %s", (int)blocks, names[i]);
  }
}

static void no_kernel_can_tell(void **state) {
  (void)state;
  for (size_t i = 0; i < arrlenu(module->functions); i++)
    if (module->functions[i]->is_kernel) compare_ways(module->functions[i]->name);
}

/* Threads may never meet on a busy host, so the rules are also tried one claim at a time. */
static void a_word_has_one_writer_or_many_readers(void **state) {
  (void)state;
  static const struct {
    unsigned claimant;
    uint32_t words;
    bool writes;
    ClaimOutcome outcome;
  } steps[] = {{0, 0x00ff, false, CLAIM_GRANTED},
               {0, 0x000f, true, CLAIM_GRANTED},
               {1, 0x0008, false, CLAIM_CONFLICTS},
               {1, 0x0008, true, CLAIM_CONFLICTS},
               {1, 0x0010, true, CLAIM_CONFLICTS},
               {1, 0x0030, false, CLAIM_GRANTED},
               {0, 0x0010, true, CLAIM_CONFLICTS},
               {0, 0x004f, true, CLAIM_GRANTED},
               {MAX_CLAIMANTS - 1, 0xff00, true, CLAIM_GRANTED},
               {0, 0xff00, false, CLAIM_CONFLICTS},
               {2, 0x0020, false, CLAIM_GRANTED}};
  Claims *claims = claims_create();
  for (int round = 0; round < 2; round++, claims_clear(claims))
    for (size_t i = 0; i < COUNT_OF(steps); i++)
      assert_int_equal(claims_take(claims, steps[i].claimant, 128, steps[i].words, steps[i].writes),
                       steps[i].outcome);
  uint64_t pages = 0;
  while (claims_take(claims, pages % 2, pages << 12, 1, true) == CLAIM_GRANTED) pages++;
  assert_true(claims_are_crowded(claims));
  assert_int_equal(claims_take(claims, 0, 1 << 12, 1, false), CLAIM_CONFLICTS);
  claims_destroy(claims);
}

static int compile(void **state) {
  (void)state;
  assert_status(shell("heddle cc -ptx \"$ROOT/tests/exec/crew.cu\" -o crew.ptx"), 0);
  const char *text = scratch_read("crew.ptx");
  module = ptx_parse("crew.ptx", text, strlen(text), &(Error){0});
  return !module;
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(independent_blocks_run_side_by_side),
                                     cmocka_unit_test(no_kernel_can_tell),
                                     cmocka_unit_test(a_word_has_one_writer_or_many_readers)};
  return cmocka_run_group_tests(tests, compile, NULL);
}
