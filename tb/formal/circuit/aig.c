#include "tb/formal/circuit/aig.h"

#include "base/alloc.h"
#include "base/random.h"

static uint64_t mixed(uint64_t value) { return random_next(&(Random){value}); }

static Lit add_node(Aig *aig, Node node) {
  arrput(aig->nodes, node);
  arrput(aig->readers, 0);
  return 2 * (Lit)(arrlenu(aig->nodes) - 1);
}

void aig_start(Aig *aig) {
  *aig = (Aig){0};
  add_node(aig, (Node){LIT_NONE, 0});
}

void aig_free(Aig *aig) {
  arrfree(aig->nodes);
  arrfree(aig->readers);
  arrfree(aig->leaves);
  free(aig->buckets);
}

Lit aig_leaf(Aig *aig, const char *name, unsigned bit) {
  Lit self = add_node(aig, (Node){LIT_NONE, (Lit)arrlenu(aig->leaves)});
  arrput(aig->leaves, ((Leaf){self, LIT_NONE, LIT_NONE, name, bit}));
  return self;
}

static uint64_t operands_of(Node gate) {
  return (uint64_t)MIN(gate.left, gate.right) << 32 | MAX(gate.left, gate.right);
}

/* The bucket that has this gate, or else the empty one where it belongs. */
static uint32_t *bucket_of(const Aig *aig, Node gate) {
  for (size_t at = mixed(operands_of(gate));; at++) {
    uint32_t *bucket = &aig->buckets[at & (aig->bucket_count - 1)];
    if (!*bucket || operands_of(aig->nodes[*bucket]) == operands_of(gate)) return bucket;
  }
}

static void make_room(Aig *aig) {
  if (2 * arrlenu(aig->nodes) < aig->bucket_count) return;
  while (aig->bucket_count < 4 * arrlenu(aig->nodes))
    aig->bucket_count = MAX(1024, 2 * aig->bucket_count);
  free(aig->buckets);
  aig->buckets = xcalloc(aig->bucket_count, sizeof *aig->buckets);
  for (uint32_t node = 1; node < arrlenu(aig->nodes); node++)
    if (aig_is_gate(aig, 2 * node)) *bucket_of(aig, aig->nodes[node]) = node;
}

Lit aig_and(Aig *aig, Lit a, Lit b) {
  Node gate = {a, b};
  if (MIN(a, b) == LIT_FALSE || a == (b ^ 1)) return LIT_FALSE;
  if (MIN(a, b) == LIT_TRUE || a == b) return MAX(a, b);
  make_room(aig);
  uint32_t *bucket = bucket_of(aig, gate);
  if (!*bucket) {
    *bucket = add_node(aig, gate) / 2;
    if (aig->readers[a / 2] < 2) aig->readers[a / 2]++;
    if (aig->readers[b / 2] < 2) aig->readers[b / 2]++;
  }
  return 2 * *bucket;
}

Lit aig_mux(Aig *aig, Lit select, Lit high, Lit low) {
  if (high == low) return high;
  if (high == LIT_TRUE) return aig_or(aig, select, low);
  if (low == LIT_TRUE) return aig_or(aig, select ^ 1, high);
  Lit taken = aig_and(aig, select, high);
  return aig_or(aig, taken, aig_and(aig, select ^ 1, low));
}

/* With its operands' inversions moved to the result, so that all forms share one gate. */
Lit aig_xor(Aig *aig, Lit a, Lit b) {
  return aig_mux(aig, a & ~1u, b | 1, b & ~1u) ^ ((a ^ b) & 1);
}

bool aig_is_multiplexer(const Aig *aig, Lit lit, Lit parts[3]) {
  Node gate = aig_node(aig, lit);
  if (!(gate.left & gate.right & 1) || !aig_is_gate(aig, gate.left) ||
      !aig_is_gate(aig, gate.right))
    return false;
  Node a = aig_node(aig, gate.left), b = aig_node(aig, gate.right);
  for (unsigned i = 0; i < 4; i++) {
    parts[0] = i & 1 ? a.left : a.right;
    parts[1] = i & 1 ? a.right : a.left;
    parts[2] = i & 2 ? b.right : b.left;
    if ((parts[0] ^ 1) == (i & 2 ? b.left : b.right)) return true;
  }
  return false;
}

Lit aig_keeps(Aig *aig, Lit lit, Lit kept, unsigned depth) {
  Lit parts[3];
  if (lit == kept || !depth || !aig_is_gate(aig, lit)) return lit == kept;
  if (aig_is_multiplexer(aig, lit, parts)) {
    Lit invert = ~lit & 1, high = aig_keeps(aig, parts[1] ^ invert, kept, depth - 1);
    return aig_mux(aig, parts[0], high, aig_keeps(aig, parts[2] ^ invert, kept, depth - 1));
  }
  Node gate = aig_node(aig, lit);
  Lit left = aig_and(aig, gate.right, aig_keeps(aig, gate.left, kept ^ (lit & 1), depth - 1));
  return aig_or(aig, left,
                aig_and(aig, gate.left, aig_keeps(aig, gate.right, kept ^ (lit & 1), depth - 1)));
}

bool *aig_cone(const Aig *aig, const Lit *roots, size_t count, bool through_registers) {
  bool *inside = xcalloc(arrlenu(aig->nodes), sizeof *inside);
  Lit *pending = NULL;
  for (size_t i = 0; i < count; i++) arrput(pending, roots[i]);
  while (arrlenu(pending)) {
    Lit lit = arrpop(pending);
    if (inside[lit / 2]) continue;
    inside[lit / 2] = true;
    const Leaf *leaf = aig_leaf_of(aig, lit);
    if (aig_is_gate(aig, lit)) {
      arrput(pending, aig_node(aig, lit).left);
      arrput(pending, aig_node(aig, lit).right);
    } else if (leaf && through_registers && leaf->next != LIT_NONE) {
      arrput(pending, leaf->next);
    }
  }
  arrfree(pending);
  return inside;
}

static uint64_t shape_of(const uint64_t *shapes, Lit lit) {
  return mixed(shapes[lit / 2] + lit % 2);
}

uint64_t *aig_shapes(const Aig *aig) {
  uint64_t *shapes = xcalloc(arrlenu(aig->nodes), sizeof *shapes);
  for (uint32_t node = 1; node < arrlenu(aig->nodes); node++) {
    const Leaf *leaf = aig_leaf_of(aig, 2 * node);
    Node gate = aig->nodes[node];
    shapes[node] = leaf ? stbds_hash_string((char *)leaf->name, leaf->bit)
                        : shape_of(shapes, gate.left) + shape_of(shapes, gate.right);
  }
  return shapes;
}

/* The cone is listed breadth first, with its nodes numbered as they are met. The shapes only fix
 * the order of a gate's operands, so a clash among them cannot make two cones look alike. */
void aig_digest(const Aig *aig, const uint64_t *shapes, Lit root, Digest *digest) {
  enum { GATE = 0, INPUT, REGISTER, CONSTANT };
  uint32_t *numbers = xcalloc(arrlenu(aig->nodes), sizeof *numbers), *list = NULL, met = 0;
  Lit *queue = NULL;
  arrput(queue, root);
  for (size_t at = 0; at < arrlenu(queue); at++) {
    Lit lit = queue[at];
    bool is_new = !numbers[lit / 2];
    if (is_new) numbers[lit / 2] = ++met;
    arrput(list, 2 * numbers[lit / 2] + lit % 2);
    if (!is_new) continue;
    const Leaf *leaf = aig_leaf_of(aig, lit);
    if (aig_is_gate(aig, lit)) {
      Node gate = aig_node(aig, lit);
      bool swap = shape_of(shapes, gate.left) > shape_of(shapes, gate.right);
      arrput(list, GATE);
      arrput(queue, swap ? gate.right : gate.left);
      arrput(queue, swap ? gate.left : gate.right);
    } else if (leaf && leaf->next != LIT_NONE) {
      arrput(list, REGISTER);
      arrput(list, leaf->initial);
      arrput(queue, leaf->next);
    } else {
      arrput(list, leaf ? INPUT : CONSTANT);
    }
  }
  digest_bytes(digest, list, arrlenu(list) * sizeof *list);
  arrfree(list);
  arrfree(queue);
  free(numbers);
}
