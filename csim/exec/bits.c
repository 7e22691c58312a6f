/* Moves, logic, shifts and bit fields. */
#include "base/alloc.h"
#include "csim/exec/lane.h"

static uint64_t move(Lane *x) { return x->a; }

static uint64_t move_vector(Lane *x) {
  x->more[0] = x->b, x->more[1] = x->c, x->more[2] = x->d;
  return x->a;
}

static uint64_t pack(Lane *x) {
  const uint64_t parts[] = {x->a, x->b, x->c, x->d};
  unsigned bits = width(x) / x->op->source_count;
  uint64_t whole = 0;
  for (unsigned i = 0; i < x->op->source_count; i++)
    whole |= (parts[i] & low_bits(bits)) << i * bits;
  return whole;
}

static uint64_t unpack(Lane *x) {
  unsigned bits = width(x) / x->op->result_count;
  for (unsigned i = 1; i < x->op->result_count; i++) x->more[i - 1] = x->a >> i * bits;
  return x->a;
}

/* For these two, the decoder has put the space's window in b. */
static uint64_t convert_address(Lane *x) { return x->a + x->b; }

static uint64_t is_in_space(Lane *x) {
  return x->b ? x->a >> 32 == x->b >> 32 : x->a && x->a >> 32 < SHARED_WINDOW >> 32;
}

static uint64_t bit_and(Lane *x) { return x->a & x->b; }
static uint64_t bit_or(Lane *x) { return x->a | x->b; }
static uint64_t bit_xor(Lane *x) { return x->a ^ x->b; }
static uint64_t bit_not(Lane *x) { return ~x->a; }
static uint64_t is_zero(Lane *x) { return x->a == 0; }

static uint64_t look_up(Lane *x) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 8; i++)
    if (x->d >> i & 1)
      result |= (i & 4 ? x->a : ~x->a) & (i & 2 ? x->b : ~x->b) & (i & 1 ? x->c : ~x->c);
  return result;
}

static uint64_t shift_left(Lane *x) { return x->b < 64 ? x->a << x->b : 0; }

static uint64_t shift_right(Lane *x) {
  if (x->op->is_signed) return (uint64_t)((int64_t)x->a >> MIN(x->b, 63));
  return x->b < 64 ? x->a >> x->b : 0;
}

/* A count of bits from 0 to 32. */
static uint64_t bit_count(const Lane *x, uint64_t count) {
  return has(x, PTX_MOD_CLAMP) ? MIN(count, 32) : count & 31;
}

static uint64_t funnel_shift(Lane *x) {
  uint64_t both = x->b << 32 | x->a, count = bit_count(x, x->c);
  return has(x, PTX_MOD_L) ? both << count >> 32 : both >> count;
}

static uint64_t population(Lane *x) { return (uint64_t)__builtin_popcountll(x->a); }

static unsigned significant_bits(uint64_t value) {
  return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static uint64_t leading_zeros(Lane *x) { return width(x) - significant_bits(x->a); }

static uint64_t find_top_bit(Lane *x) {
  unsigned bits = significant_bits(x->op->is_signed && (int64_t)x->a < 0 ? ~x->a : x->a);
  if (bits == 0) return UINT32_MAX;
  return has(x, PTX_MOD_SHIFTAMT) ? width(x) - bits : bits - 1;
}

static uint64_t find_nth_set(Lane *x) {
  int64_t offset = (int32_t)x->c, step = offset > 0 ? 1 : -1, at = (int64_t)x->b;
  if (offset == 0) return at < 32 && x->a >> at & 1 ? x->b : UINT32_MAX;
  for (int64_t left = offset * step; at >= 0 && at < 32; at += step)
    if (x->a >> at & 1 && --left == 0) return (uint64_t)at;
  return UINT32_MAX;
}

static uint64_t reverse(Lane *x) {
  static const uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
  uint64_t result = __builtin_bswap64(x->a);
  for (unsigned i = 0; i < 3; i++)
    result = (result & masks[i]) << (1U << i) | (result >> (1U << i) & masks[i]);
  return result >> (64 - width(x));
}

static uint64_t extract_field(Lane *x) {
  uint64_t start = x->b & 0xff, length = x->c & 0xff;
  uint64_t inside = start < width(x) ? MIN(length, width(x) - start) : 0;
  uint64_t field = inside ? x->a >> start & low_bits(inside) : 0;
  bool sign = x->op->is_signed && length && x->a >> MIN(start + length - 1, width(x) - 1) & 1;
  return sign ? field | ~low_bits(inside) : field;
}

static uint64_t insert_field(Lane *x) {
  uint64_t start = x->c & 0xff, length = x->d & 0xff;
  if (start >= width(x)) return x->b;
  uint64_t field = low_bits(length) << start;
  return (x->b & ~field) | (x->a << start & field);
}

static uint64_t make_mask(Lane *x) { return low_bits(bit_count(x, x->b)) << bit_count(x, x->a); }

static uint64_t extend(Lane *x) {
  uint64_t bits = bit_count(x, x->b);
  bool sign = x->op->is_signed && bits && x->a >> (bits - 1) & 1;
  return sign ? x->a | ~low_bits(bits) : x->a & low_bits(bits);
}

static uint64_t permute(Lane *x) {
  /* Each named mode is four fixed selectors, chosen by the low bits of c. */
  static const uint16_t modes[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  PtxModifier mode = ptx_modifier_among(x->op->instruction, PTX_MOD_F4E, PTX_MOD_RC16);
  uint64_t selector = mode ? modes[mode - PTX_MOD_F4E][x->c & 3] : x->c;
  uint64_t both = x->b << 32 | x->a, result = 0;
  for (unsigned i = 0; i < 4; i++, selector >>= 4) {
    uint64_t byte = both >> 8 * (selector & 7) & 0xff;
    result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

Scalar *bits_scalar(const Op *op) {
  static Scalar *const scalars[PTX_OPCODE_COUNT] = {
      [PTX_OP_MOV] = move,
      [PTX_OP_CVTA] = convert_address,
      [PTX_OP_ISSPACEP] = is_in_space,
      [PTX_OP_AND] = bit_and,
      [PTX_OP_OR] = bit_or,
      [PTX_OP_XOR] = bit_xor,
      [PTX_OP_NOT] = bit_not,
      [PTX_OP_CNOT] = is_zero,
      [PTX_OP_LOP3] = look_up,
      [PTX_OP_SHL] = shift_left,
      [PTX_OP_SHR] = shift_right,
      [PTX_OP_SHF] = funnel_shift,
      [PTX_OP_POPC] = population,
      [PTX_OP_CLZ] = leading_zeros,
      [PTX_OP_BFIND] = find_top_bit,
      [PTX_OP_FNS] = find_nth_set,
      [PTX_OP_BREV] = reverse,
      [PTX_OP_BFE] = extract_field,
      [PTX_OP_BFI] = insert_field,
      [PTX_OP_BMSK] = make_mask,
      [PTX_OP_SZEXT] = extend,
      [PTX_OP_PRMT] = permute,
      [PTX_OP_CREATEPOLICY] = move, /* a policy is only a hint, so any value will do */
  };
  PtxOpcode opcode = op->instruction->opcode;
  if (opcode == PTX_OP_MOV && op->result_count > 1)
    return op->source_count > 1 ? move_vector : unpack;
  if (opcode == PTX_OP_MOV && op->source_count > 1) return pack;
  return scalars[opcode];
}
