#include "tb/formal/prove.h"

#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/formal/counterexample.h"
#include "tb/formal/harness.h"
#include "tb/formal/solve.h"
#include "tb/stimulus/sizes.h"

/* What a property's goals come to. */
typedef struct {
  const Goal *broken; /* the one with the shortest run */
  Role role;          /* of that one */
  size_t goals, open;
  unsigned cycles; /* that all the open ones have been searched for */
  unsigned depth;
  bool by_pdr;
  size_t conditional;  /* of the open ones */
  const char *premise; /* what those rely on */
} Tally;

static Tally tally_of(const Model *model, const uint64_t *shapes, size_t number, Digest *digest) {
  Tally tally = {.cycles = UINT_MAX};
  Lit all = LIT_TRUE;
  for (size_t g = 0; g < arrlenu(model->goals.goals); g++) {
    const Goal *goal = &model->goals.goals[g];
    Purpose purpose = model->purposes[g];
    if (goal->is_premise && goal->state != GOAL_PROVED) tally.premise = goal->name;
    if (purpose.role == ROLE_LEMMA || purpose.role == ROLE_STILL || purpose.property != number)
      continue;
    if (purpose.role != ROLE_QUIET || all == LIT_TRUE)
      aig_digest(&model->aig, shapes, all = goal->holds, digest);
    tally.goals++;
    tally.depth = MAX(tally.depth, goal->depth);
    tally.by_pdr |= goal->state == GOAL_PROVED && !goal->depth;
    tally.open += goal->state == GOAL_OPEN;
    tally.conditional += goal->state == GOAL_OPEN && goal->is_conditional;
    if (goal->state == GOAL_OPEN) tally.cycles = MIN(tally.cycles, goal->cycles);
    if (goal->state == GOAL_BROKEN && (!tally.broken || goal->cycles < tally.broken->cycles)) {
      tally.broken = goal;
      tally.role = purpose.role;
    }
  }
  return tally;
}

static char *replay_path(const ProofOptions *options, const Property *property) {
  char *name = xstrdup(property->name);
  for (char *c = name; *c; c++)
    if (!isalnum((unsigned char)*c) && *c != '.') *c = '_';
  char *path = xasprintf("%s/%.200s.replay", options->folder, name);
  free(name);
  return path;
}

/* No simulation looks at a policy's claims, or at the registers under quiet_o. */
static bool judge_broken(Property *property, Tally tally, const Dut *dut,
                         const ProofOptions *options, Error *error) {
  char *origin = xasprintf("a counterexample to %s", property->name);
  Confirmation confirmation = {0};
  property->replay = replay_path(options, property);
  bool ok = make_folders(options->folder, error) &&
            counterexample_write(dut, tally.broken, origin, property->replay, &confirmation, error);
  free(origin);
  bool is_register = tally.role == ROLE_QUIET && has_prefix(tally.broken->name, HARNESS_DESIGN);
  property->verdict = confirmation.failure || is_register || tally.role == ROLE_CLAIM
                          ? VERDICT_FAILED
                          : VERDICT_UNKNOWN;
  property->depth = confirmation.cycles;
  if (confirmation.failure)
    property->method = confirmation.failure;
  else if (is_register)
    property->method = xasprintf(
        "%s changes at the end of the replay, although quiet_o is high and the inputs are "
        "steady",
        tally.broken->name + strlen(HARNESS_DESIGN));
  else if (tally.role == ROLE_CLAIM)
    property->method = xstrdup("it is false at the end of the replay");
  else
    property->method = xasprintf(
        "the solver breaks it in %u cycles%s, but the replay passes in the simulator",
        tally.broken->cycles, tally.broken->needs_unreset ? " from some power-on state" : "");
  return ok;
}

static void judge_unbroken(Property *property, Tally tally) {
  if (!tally.open) {
    property->verdict = property->kind == PROPERTY_COVER ? VERDICT_UNREACHABLE : VERDICT_PROVED;
    property->method = tally.by_pdr ? xstrdup("PDR")
                                    : xasprintf("induction over %u cycle%s", tally.depth,
                                                tally.depth == 1 ? "" : "s");
  } else if (tally.cycles > 1) {
    property->verdict = VERDICT_BOUNDED;
    property->depth = tally.cycles;
    property->method =
        tally.conditional == tally.open
            ? xasprintf("induction shows that it holds for as long as %s does", tally.premise)
            : xstrdup("bounded model checking");
  } else {
    property->method = tally.premise ? xasprintf("it rests on %s", tally.premise)
                                     : xstrdup("there was no time for it");
  }
}

static bool judge(Proofs *proofs, const Model *model, const Dut *dut, const ProofOptions *options,
                  Error *error) {
  uint64_t *shapes = aig_shapes(&model->aig);
  bool ok = true;
  for (size_t p = 0; ok && p < arrlenu(proofs->properties); p++) {
    Property *property = &proofs->properties[p];
    digest_text(&property->digest, property->name);
    Tally tally = tally_of(model, shapes, p, &property->digest);
    if (property->method) continue;
    if (model->circuit.problem.message) {
      property->method = xstrdup(model->circuit.problem.message);
    } else if (!tally.broken) {
      judge_unbroken(property, tally);
    } else if (property->kind == PROPERTY_COVER) {
      property->verdict = VERDICT_REACHED;
      property->depth = tally.broken->cycles;
      property->method = xstrdup("a run from reset");
    } else {
      ok = judge_broken(property, tally, dut, options, error);
    }
  }
  free(shapes);
  return ok;
}

bool prove_design(Proofs *proofs, const Dut *dut, const ProofOptions *options, Error *error) {
  double start = processor_seconds();
  Budget budget = {start + options->seconds,
                   options->deadline > 0 ? options->deadline : DBL_MAX / 2};
  *proofs = (Proofs){.size = size_text(&dut->design.port.params)};
  if (options->progress) options->progress(options->context, "reading");
  Model model;
  bool ok = model_open(&model, &dut->design, &proofs->properties, error) &&
            (model.circuit.problem.message ||
             model_solve(&model, budget_part(budget, 0.9), options, error)) &&
            judge(proofs, &model, dut, options, error);
  model_free(&model);
  proofs->seconds = processor_seconds() - start;
  return ok;
}

void proofs_release(Proofs *proofs) {
  for (Property *each = proofs->properties; each < proofs->properties + arrlenu(proofs->properties);
       each++) {
    free(each->name);
    free(each->place);
    free(each->method);
    free(each->replay);
  }
  arrfree(proofs->properties);
  free(proofs->size);
}
