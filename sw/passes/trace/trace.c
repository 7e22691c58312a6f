/* Warp-aware trace scheduling, after "Warp-aware trace scheduling for GPUs"
 * (doi:10.1145/2628071.2628101); the details are reconstructed from its abstract.
 *
 * It converts short branches, hoists long loads up the traces, and lays the traces out straight.
 * Each edit is made on a copy, which is kept only if the kernel's occupancy holds. */
#include "base/alloc.h"
#include "csim/lower/motion.h"
#include "sw/passes/trace/slice.h"

/* Each trial analyses the whole function, so a large one gets fewer, spent on its hottest blocks.
 */
enum { BUDGET_INSTRUCTIONS = 1 << 18, LEAST_TRIALS = 32, MAX_ROUNDS = 6 };

typedef struct {
  Cfg cfg;
  int limit; /* of registers */
  int trials_left, edits;
} Tracer;

static bool try_edit(Tracer *tracer, Proposal *proposal, size_t register_count) {
  const Job *job = tracer->cfg.job;
  tracer->trials_left--;
  cfg_analyse(&proposal->cfg);
  bool is_kept = proposal->cfg.registers <= tracer->limit;
  if (is_kept) {
    explain(job, proposal->line, "trace: %s", proposal->summary);
    cfg_free(&tracer->cfg);
    tracer->cfg = proposal->cfg;
    tracer->edits++;
  } else {
    explain(job, proposal->line,
            "trace: rejected %s: it needs %d registers, and occupancy allows %d", proposal->summary,
            proposal->cfg.registers, tracer->limit);
    cfg_free(&proposal->cfg);
    arrsetlen(job->function->registers, register_count);
  }
  free(proposal->summary);
  return is_kept;
}

static bool has_long_load(const CfgBlock *block) {
  for (int i = 0; i < arrlen(block->code); i++)
    if (is_long_load(&block->code[i])) return true;
  return false;
}

static void convert(Tracer *tracer, int b) {
  size_t register_count = arrlenu(tracer->cfg.job->function->registers);
  Proposal proposal;
  if (propose_conversion(&tracer->cfg, b, &proposal)) try_edit(tracer, &proposal, register_count);
}

/* If the registers do not suffice, half as many loads may still fit. */
static void hoist(Tracer *tracer, int b) {
  if (!has_long_load(&tracer->cfg.blocks[b])) return;
  size_t register_count = arrlenu(tracer->cfg.job->function->registers);
  Traces traces = traces_select(&tracer->cfg);
  int edits = tracer->edits;
  for (int most = SLICE_REACH; most > 0; most /= 2) {
    Proposal proposal;
    most = propose_hoist(&tracer->cfg, &traces, b, most, &proposal);
    if (!most || try_edit(tracer, &proposal, register_count)) break;
  }
  if (tracer->edits == edits) tracer->trials_left--;
  traces_free(&traces);
}

static int by_heat(const void *left, const void *right, void *context) {
  const CfgBlock *blocks = context, *a = &blocks[*(const int *)left],
                 *b = &blocks[*(const int *)right];
  return a->visits != b->visits ? (a->visits < b->visits ? 1 : -1) : a->rank - b->rank;
}

/* Applies a step to every block that ran, until a round changes nothing. */
static void repeat(Tracer *tracer, void (*step)(Tracer *, int)) {
  for (int round = 0, edits = -1; round < MAX_ROUNDS && edits != tracer->edits; round++) {
    edits = tracer->edits;
    int *blocks = NULL;
    for (int b = 0; b < arrlen(tracer->cfg.blocks); b++)
      if (!tracer->cfg.blocks[b].is_removed && tracer->cfg.blocks[b].visits > 0) arrput(blocks, b);
    if (blocks) qsort_r(blocks, arrlenu(blocks), sizeof *blocks, by_heat, tracer->cfg.blocks);
    for (int i = 0; i < arrlen(blocks) && tracer->trials_left > 0; i++)
      if (!tracer->cfg.blocks[blocks[i]].is_removed) step(tracer, blocks[i]);
    arrfree(blocks);
  }
}

static bool has_jump_table(const PtxFunction *function) {
  for (int i = 0; i < arrlen(function->instructions); i++)
    if (function->instructions[i].opcode == PTX_OP_BRX) return true;
  return false;
}

static int count_jumps(const PtxInstruction *code) {
  int jumps = 0;
  for (int i = 0; i < arrlen(code); i++) jumps += code[i].opcode == PTX_OP_BRA;
  return jumps;
}

/* Drops the labels that no branch names any more. */
static void prune_labels(PtxFunction *function) {
  int *renumbered = xcalloc(arrlenu(function->labels) + 1, sizeof(int));
  PtxLabel *kept = NULL;
  for (int i = 0; i < arrlen(function->instructions); i++) {
    if (function->instructions[i].opcode != PTX_OP_BRA) continue;
    int *label = &function->instructions[i].operands[0].index;
    if (!renumbered[*label]) {
      arrput(kept, function->labels[*label]);
      renumbered[*label] = (int)arrlen(kept);
    }
    *label = renumbered[*label] - 1;
  }
  arrfree(function->labels);
  function->labels = kept;
  free(renumbered);
}

/* Writes the function along its traces, if that saves jumps, and otherwise in its old order. */
static void lay_out(Tracer *tracer) {
  Cfg *cfg = &tracer->cfg;
  Traces traces = traces_select(cfg);
  int *new_order = traces_lay_out(cfg, &traces), *old_order = NULL;
  for (int b = 0; b < arrlen(cfg->blocks); b++)
    if (!cfg->blocks[b].is_removed) arrput(old_order, b);
  double before = layout_jumps(cfg, old_order), after = layout_jumps(cfg, new_order);
  if (after < before) {
    explain(cfg->job, cfg->job->function->line,
            "trace: laid the traces out straight: %.0f -> %.0f jumps in the profile", before,
            after);
    tracer->edits++;
  }
  cfg_emit(cfg, after < before ? new_order : old_order, NULL);
  prune_labels(cfg->job->function);
  arrfree(new_order);
  arrfree(old_order);
  traces_free(&traces);
}

/* Returns how many edits it kept. */
static int reshape(const Job *job, Cfg cfg, int size) {
  const PtxFunction *function = job->function;
  Tracer tracer = {cfg, .trials_left = LEAST_TRIALS + BUDGET_INSTRUCTIONS / size};
  cfg_analyse(&tracer.cfg);
  tracer.limit = job->ceiling[tracer.cfg.registers];
  repeat(&tracer, convert);
  repeat(&tracer, hoist);
  if (tracer.trials_left <= 0)
    explain(job, function->line, "trace: stopped early: %s is too large to try more",
            function->name);
  lay_out(&tracer);
  cfg_free(&tracer.cfg);
  return tracer.edits;
}

void trace_function(const Job *job) {
  PtxFunction *function = job->function, original = *function;
  if (has_jump_table(function)) {
    explain(job, function->line, "trace: kept %s: it has an indirect branch", function->name);
    return;
  }
  Cfg cfg = cfg_build(job);
  function->instructions = NULL;
  function->labels = NULL;
  for (int i = 0; i < arrlen(original.labels); i++) arrput(function->labels, original.labels[i]);

  bool is_better = reshape(job, cfg, (int)arrlen(original.instructions)) > 0 ||
                   count_jumps(function->instructions) < count_jumps(original.instructions);
  if (!is_better)
    explain(job, function->line, "trace: kept the branches of %s: no edit pays", function->name);
  PtxFunction *loser = is_better ? &original : function;
  arrfree(loser->instructions);
  arrfree(loser->labels);
  if (!is_better) *function = original;
}
