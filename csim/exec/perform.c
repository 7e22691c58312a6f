/* Moves the values of loads, stores and atomics between registers and an image of memory. */
#include <math.h>
#include <string.h>

#include "base/hot.h"
#include "csim/exec/real.h"
#include "csim/exec/spaces.h"

static unsigned element_count(const Op *op) { return (unsigned)op->instruction->vector; }
static unsigned element_bytes(const Op *op) { return op->is_packed ? 4 : op->bytes; }
static unsigned rows_per_element(const Op *op) { return op->bytes == 8 ? 2 : 1; }

void access_capture(Access *access, const Warp *warp, const Op *op) {
  unsigned count = op->operation == PTX_MOD_CAS ? 2 : element_count(op);
  Row *to = access->operands;
  for (unsigned i = 1; i <= count; i++)
    for (unsigned row = 0; row < rows_per_element(op); row++)
      *to++ = row_of(warp, op->source[i])[row];
}

ALWAYS_INLINE uint64_t read_bytes(const uint8_t *at, unsigned bytes) {
  uint64_t value = 0;
  memcpy(&value, at, bytes);
  return value;
}

/* `bytes` is a constant wherever these two are inlined. */
ALWAYS_INLINE void load(const Access *access, LaneMask lanes, Image image, unsigned bytes) {
  const Op *op = access->op;
  unsigned unused = op->is_signed ? 64 - 8 * bytes : 0;
  for (unsigned e = 0; e < op->result_count; e++) {
    Row *row = access->registers + op->result[e].index;
    Form form = op->result[e].form;
    FOR_LANES(l, lanes) {
      uint64_t value = read_bytes(image_at(image, access->address[l], l) + e * bytes, bytes);
      row_write(row, form, l, (uint64_t)((int64_t)(value << unused) >> unused));
    }
  }
}

ALWAYS_INLINE void store(const Access *access, LaneMask lanes, Image image, unsigned bytes) {
  const Row *row = access->operands;
  uint64_t changed = 0;
  for (unsigned at = 0; at < access->bytes; at += bytes, row += bytes == 8 ? 2 : 1) {
    FOR_LANES_DOWN(l, lanes) {
      uint8_t *to = image_at(image, access->address[l], l) + at;
      uint64_t value = row_read(row, bytes == 8 ? FORM_64 : FORM_U32, l);
      changed |= read_bytes(to, bytes) ^ value;
      memcpy(to, &value, bytes);
    }
  }
  *access->changes += changed << (64 - 8 * bytes) != 0;
}

static uint64_t real_update(const Access *access, uint64_t old, uint64_t operand) {
  const Op *op = access->op;
  double a = real_decode(op->type, old), b = real_decode(op->type, operand);
  if (op->operation == PTX_MOD_MIN) return real_encode(op->type, fmin(a, b));
  if (op->operation == PTX_MOD_MAX) return real_encode(op->type, fmax(a, b));
  if (op->type == PTX_F64 && isunordered(a, b)) return isnan(b) ? operand : old;
  /* Only the single-precision adder at the L2 flushes subnormals. */
  if (op->type != PTX_F32 || access->space != SPACE_GLOBAL) return real_encode(op->type, a + b);
  float sum = (float)(real_flush(PTX_F32, a) + real_flush(PTX_F32, b));
  return real_encode(PTX_F32, real_flush(PTX_F32, sum));
}

static uint64_t update(const Access *access, uint64_t old, uint64_t b, uint64_t c) {
  const Op *op = access->op;
  if (op->is_packed)
    return real_update(access, old >> 16, b >> 16) << 16 | real_update(access, old, b);
  if (ptx_is_float(op->type)) return real_update(access, old, b);
  bool is_less = op->is_signed ? (int64_t)old < (int64_t)b : old < b;
  switch (op->operation) {
    case PTX_MOD_AND: return old & b;
    case PTX_MOD_OR: return old | b;
    case PTX_MOD_XOR: return old ^ b;
    case PTX_MOD_ADD: return old + b;
    case PTX_MOD_MIN: return is_less ? old : b;
    case PTX_MOD_MAX: return is_less ? b : old;
    case PTX_MOD_INC: return is_less ? old + 1 : 0;
    case PTX_MOD_DEC: return old == 0 || old > b ? b : old - 1;
    case PTX_MOD_CAS: return old == b ? c : old;
    default: return b;
  }
}

ALWAYS_INLINE void atomic(const Access *access, LaneMask lanes, Image image, unsigned bytes,
                          bool answers) {
  const Op *op = access->op;
  Form form = op->source[1].form;
  for (unsigned e = 0; e < element_count(op); e++) {
    const Row *operand = &access->operands[e * rows_per_element(op)];
    FOR_LANES(l, lanes) {
      uint8_t *at = image_at(image, access->address[l], l) + e * bytes;
      uint64_t bits = read_bytes(at, bytes);
      uint64_t old = bytes == 8 ? bits : form_extend(form, (uint32_t)bits);
      uint64_t swap =
          op->operation == PTX_MOD_CAS ? row_read(operand + rows_per_element(op), form, l) : 0;
      uint64_t value = update(access, old, row_read(operand, form, l), swap);
      memcpy(at, &value, bytes);
      if (!answers) continue;
      *access->changes += read_bytes(at, bytes) != bits;
      if (op->result_count)
        row_write(access->registers + op->result[e].index, op->result[e].form, l, old);
    }
  }
}

/* Counters and histograms make this by far the commonest atomic. */
static bool adds_words(const Op *op) {
  return op->operation == PTX_MOD_ADD && (op->type == PTX_U32 || op->type == PTX_S32);
}

static void add_words(const Access *access, LaneMask lanes, Image image, bool answers) {
  const Op *op = access->op;
  uint32_t added = 0;
  FOR_LANES(l, lanes) {
    uint8_t *at = image_at(image, access->address[l], l);
    uint32_t old = (uint32_t)read_bytes(at, 4), sum = old + access->operands->lane[l];
    memcpy(at, &sum, sizeof sum);
    added |= sum ^ old;
    if (answers && op->result_count) access->registers[op->result->index].lane[l] = old;
  }
  if (answers) *access->changes += added != 0;
}

ALWAYS_INLINE void apply(const Access *access, LaneMask lanes, Image image, unsigned bytes) {
  switch (access->kind) {
    case ACCESS_LOAD: load(access, lanes, image, bytes); break;
    case ACCESS_STORE: store(access, lanes, image, bytes); break;
    case ACCESS_ATOMIC:
      if (adds_words(access->op))
        add_words(access, lanes, image, true);
      else
        atomic(access, lanes, image, bytes, true);
      break;
  }
}

static void copy(const Access *access, LaneMask lanes, Image image) {
  FOR_LANES(l, lanes) {
    memcpy(access->shared + access->operands[COPY_TO].lane[l],
           image_at(image, access->address[l], l), access->operands[COPY_BYTES].lane[l]);
  }
}

void access_apply(const Access *access, LaneMask lanes, Image image) {
  switch (element_bytes(access->op)) {
    case 0: copy(access, lanes, image); break; /* cp.async has no type */
    case 1: apply(access, lanes, image, 1); break;
    case 2: apply(access, lanes, image, 2); break;
    case 4: apply(access, lanes, image, 4); break;
    default: apply(access, lanes, image, 8); break;
  }
}

/* The commonest request is a whole line of words, for all 32 lanes or the same one for each. */
static bool perform_whole(const Access *access, uint8_t *line) {
  const Op *op = access->op;
  if (access->kind == ACCESS_STORE && access->shape == SHAPE_LINEAR) {
    *access->changes += memcmp(line, access->operands, sizeof(Row)) != 0;
    memcpy(line, access->operands, sizeof(Row));
    return true;
  }
  if (access->kind != ACCESS_LOAD || op->result[0].form == FORM_64) return false;
  Row *row = access->registers + op->result[0].index;
  if (access->shape == SHAPE_LINEAR) memcpy(row, line, sizeof(Row));
  if (access->shape == SHAPE_UNIFORM) {
    uint32_t word = (uint32_t)read_bytes(line + access->address[0] % ACCESS_LINE_BYTES, 4);
    for (unsigned l = 0; l < WARP_LANES; l++) row->lane[l] = word;
  }
  return access->shape != SHAPE_SCATTERED;
}

static Image line_image(const Access *access, LaneMask lanes, uint8_t *line) {
  return (Image){line, access->address[first_lane(lanes)] & ~(uint64_t)(ACCESS_LINE_BYTES - 1), 0};
}

void access_commit(const Access *access, LaneMask lanes, uint8_t *line) {
  Image image = line_image(access, lanes, line);
  if (adds_words(access->op))
    add_words(access, lanes, image, false);
  else
    atomic(access, lanes, image, element_bytes(access->op), false);
}

void access_perform(const Access *access, LaneMask lanes, uint8_t *line) {
  const Op *op = access->op;
  bool is_one_word = access->bytes == 4 && op->bytes == 4;
  if (lanes == ALL_LANES && is_one_word && perform_whole(access, line)) return;
  if (is_one_word && access->kind == ACCESS_LOAD && op->result[0].form != FORM_64) {
    Row *row = access->registers + op->result[0].index;
    unsigned first = first_lane(lanes);
    bool is_one_run = !((lanes >> first) & ((lanes >> first) + 1));
    if (access->shape == SHAPE_LINEAR && is_one_run)
      memcpy(&row->lane[first], line + access->address[first] % ACCESS_LINE_BYTES,
             4 * (size_t)lane_count(lanes));
    else
      FOR_LANES(l, lanes) memcpy(&row->lane[l], line + access->address[l] % ACCESS_LINE_BYTES, 4);
    return;
  }
  access_apply(access, lanes, line_image(access, lanes, line));
}

void access_perform_directly(const Access *access, DeviceMemory *memory) {
  LaneMask mapped = 0;
  FOR_LANES(l, access->lanes) mapped |= (LaneMask)is_alias(access->address[l]) << l;
  access_apply(access, access->lanes & ~mapped,
               (Image){device_bytes(memory, DEVICE_BASE), DEVICE_BASE, 0});
  FOR_LANES_DOWN(l, mapped) {
    uint64_t alias = access->address[l];
    access_apply(access, 1U << l,
                 (Image){mappings_bytes(device_mappings(memory), alias), alias, 0});
  }
}
