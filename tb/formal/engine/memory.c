#include "tb/formal/engine/memory.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"

/* An entry has one file, of one digit: the depth of the induction. */
static bool write_entry(void *context, const char *folder, Error *error) {
  const Goal *goal = context;
  char *path = xasprintf("%s/depth", folder), digit = (char)('0' + goal->depth);
  bool ok = goal->state == GOAL_PROVED ? file_write(path, &digit, 1, error)
                                       : fail(error, "it is not proved");
  free(path);
  return ok;
}

static void visit(const Goals *goals, GoalState state) {
  uint64_t *shapes = aig_shapes(goals->aig);
  for (Goal *goal = goals->goals; goal < goals->goals + arrlenu(goals->goals); goal++) {
    if (goal->state != state || goal->kind != GOAL_WANTED || goal->holds == LIT_TRUE ||
        goal->is_recalled)
      continue;
    Digest key = {0};
    Error ignored = {0};
    digest_text(&key, HEDDLE_VERSION);
    aig_digest(goals->aig, shapes, goal->holds, &key);
    char *entry = cache_get("proof", key, write_entry, goal, &ignored);
    char *path = entry && state == GOAL_OPEN ? xasprintf("%s/depth", entry) : NULL;
    char *depth = path ? file_read(path, 1, NULL, &ignored) : NULL;
    if (depth) {
      goal->state = GOAL_PROVED;
      goal->depth = (unsigned)strtoul(depth, NULL, 10);
      goal->is_recalled = true;
    }
    error_clear(&ignored);
    free(entry);
    free(path);
    free(depth);
  }
  free(shapes);
}

void recall_proofs(Goals *goals) { visit(goals, GOAL_OPEN); }
void remember_proofs(const Goals *goals) { visit(goals, GOAL_PROVED); }

/* ---- Steps. Each run that has new ones adds a batch, and the batches are numbered from 0. ---- */

enum { MAX_BATCHES = 64, MAX_BATCH_BYTES = 1 << 24 };

typedef struct {
  const Refutation *refutations;
  size_t first;
} Batch;

static Digest batch_key(unsigned number) {
  Digest key = {0};
  digest_text(&key, HEDDLE_VERSION);
  digest_bytes(&key, &number, sizeof number);
  return key;
}

/* A line for each: the key's halves, and the literals that it needed, ending in 0. */
static bool write_batch(void *context, const char *folder, Error *error) {
  Batch *batch = context;
  Output output;
  char *path = xasprintf("%s/steps", folder);
  bool ok = output_open(&output, path, FILE_UNGUARDED, error);
  free(path);
  for (; ok && batch->first < hmlenu(batch->refutations); batch->first++) {
    const Refutation *each = &batch->refutations[batch->first];
    fprintf(output.stream, "%" PRIu64 " %" PRIu64, each->key.high, each->key.low);
    for (size_t i = 0; i < arrlenu(each->value); i++) fprintf(output.stream, " %d", each->value[i]);
    fputs(" 0\n", output.stream);
  }
  return ok && output_commit(&output, error);
}

static void read_batch(Refutation **refutations, const char *entry) {
  Error ignored = {0};
  char *path = xasprintf("%s/steps", entry),
       *text = file_read(path, MAX_BATCH_BYTES, NULL, &ignored);
  for (char *at = text, *end; at && (end = strchr(at, '\n')); at = end + 1) {
    Refutation each = {0};
    each.key.high = strtoull(at, &at, 10);
    each.key.low = strtoull(at, &at, 10);
    if (hmgeti(*refutations, each.key) >= 0) continue;
    for (int literal; (literal = (int)strtol(at, &at, 10));) arrput(each.value, literal);
    hmputs(*refutations, each);
  }
  error_clear(&ignored);
  free(path);
  free(text);
}

void recall_refutations(Refutation **refutations) {
  for (unsigned number = 0; number < MAX_BATCHES; number++) {
    char *entry = cache_find("proof-steps", batch_key(number));
    if (entry) read_batch(refutations, entry);
    free(entry);
  }
}

void remember_refutations(const Refutation *refutations, size_t first) {
  Batch batch = {refutations, first};
  for (unsigned number = 0; number < MAX_BATCHES && batch.first < hmlenu(refutations); number++) {
    Error ignored = {0};
    free(cache_get("proof-steps", batch_key(number), write_batch, &batch, &ignored));
    error_clear(&ignored);
  }
}
