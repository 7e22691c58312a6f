#include "tb/formal/engine/memory.h"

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
    if (depth)
      *goal = (Goal){goal->holds,          goal->name,
                     goal->kind,           .level = goal->level,
                     .state = GOAL_PROVED, .depth = (unsigned)strtoul(depth, NULL, 10),
                     .is_recalled = true};
    error_clear(&ignored);
    free(entry);
    free(path);
    free(depth);
  }
  free(shapes);
}

void recall_proofs(Goals *goals) { visit(goals, GOAL_OPEN); }
void remember_proofs(const Goals *goals) { visit(goals, GOAL_PROVED); }
