#include "tb/formal/circuit/aiger.h"

#include "base/alloc.h"
#include "base/output.h"

typedef struct {
  Aig aig;     /* the inputs, then the registers, then the gates */
  Lit *copies; /* of the original's nodes */
  size_t inputs;
} Copy;

static Lit copy_of(const Copy *copy, Lit lit) { return copy->copies[lit / 2] ^ (lit & 1); }

static void copy_cone(Copy *copy, const Aig *aig, const bool *inside) {
  const Leaf *leaves = aig->leaves;
  Lit *stored = xcalloc(arrlenu(leaves) + 1, sizeof *stored);
  for (size_t i = 0; i < arrlenu(leaves); i++)
    if (inside[leaves[i].self / 2] && leaves[i].initial == LIT_NONE)
      copy->copies[leaves[i].self / 2] = aig_leaf(&copy->aig, "", 0);
  copy->inputs = arrlenu(copy->aig.leaves);
  Lit has_started = aig_leaf(&copy->aig, "", 0);
  arrlast(copy->aig.leaves).next = LIT_TRUE;
  for (size_t i = 0; i < arrlenu(leaves); i++)
    if (inside[leaves[i].self / 2] && leaves[i].next != LIT_NONE)
      stored[i] = aig_leaf(&copy->aig, "", 0);
  for (size_t i = 0; i < arrlenu(leaves); i++) {
    Lit *value = &copy->copies[leaves[i].self / 2];
    if (!stored[i]) continue;
    stored[i] ^= leaves[i].initial == LIT_TRUE;
    *value = leaves[i].initial == LIT_NONE ? aig_mux(&copy->aig, has_started, stored[i], *value)
                                           : stored[i];
  }
  for (uint32_t node = 1; node < arrlenu(aig->nodes); node++)
    if (inside[node] && aig_is_gate(aig, 2 * node))
      copy->copies[node] = aig_and(&copy->aig, copy_of(copy, aig->nodes[node].left),
                                   copy_of(copy, aig->nodes[node].right));
  for (size_t i = 0; i < arrlenu(leaves); i++)
    if (stored[i])
      aig_leaf_of(&copy->aig, stored[i])->next = copy_of(copy, leaves[i].next) ^ (stored[i] & 1);
  free(stored);
}

static void put_number(FILE *stream, uint32_t number) {
  for (; number >= 0x80; number >>= 7) fputc((int)(number & 0x7f) | 0x80, stream);
  fputc((int)number, stream);
}

bool aiger_write(const Aig *aig, const Lit *outputs, size_t count, const char *path, Error *error) {
  Output file;
  if (!output_open(&file, path, FILE_UNGUARDED, error)) return false;
  Copy copy = {.copies = xcalloc(arrlenu(aig->nodes), sizeof(Lit))};
  bool *inside = aig_cone(aig, outputs, count, true);
  aig_start(&copy.aig);
  copy_cone(&copy, aig, inside);
  size_t last = arrlenu(copy.aig.nodes) - 1, leaves = arrlenu(copy.aig.leaves);
  fprintf(file.stream, "aig %zu %zu %zu %zu %zu\n", last, copy.inputs, leaves - copy.inputs, count,
          last - leaves);
  for (size_t i = copy.inputs; i < leaves; i++)
    fprintf(file.stream, "%u\n", copy.aig.leaves[i].next);
  for (size_t i = 0; i < count; i++) fprintf(file.stream, "%u\n", copy_of(&copy, outputs[i]));
  for (size_t node = leaves + 1; node <= last; node++) {
    Node gate = copy.aig.nodes[node];
    put_number(file.stream, 2 * (Lit)node - MAX(gate.left, gate.right));
    put_number(file.stream, MAX(gate.left, gate.right) - MIN(gate.left, gate.right));
  }
  aig_free(&copy.aig);
  free(copy.copies);
  free(inside);
  return output_commit(&file, error);
}
