/* tex, tld4, suld, sust and the queries. They take effect at once, behind the caches' back. */
#include <string.h>

#include "base/alloc.h"
#include "csim/exec/lane.h"
#include "csim/exec/real.h"
#include "csim/exec/sampler.h"
#include "csim/exec/spaces.h"

typedef struct {
  unsigned dimensions;
  bool is_layered, is_cube;
} Geometry;

static Geometry geometry_of(const Op *op) {
  static const Geometry geometries[PTX_MODIFIER_COUNT] = {
      [PTX_MOD_1D] = {1, false, false}, [PTX_MOD_2D] = {2, false, false},
      [PTX_MOD_3D] = {3, false, false}, [PTX_MOD_A1D] = {1, true, false},
      [PTX_MOD_A2D] = {2, true, false}, [PTX_MOD_CUBE] = {2, false, true},
      [PTX_MOD_ACUBE] = {2, true, true}};
  return geometries[ptx_modifier_among(op->instruction, PTX_MOD_1D, PTX_MOD_A2DMS)];
}

static uint64_t row_bytes(const Texture *texture) {
  return (uint64_t)texture->size[0] * texture->channels * texture->channel_bytes;
}

static bool is_backed(const Launch *launch, const Texture *texture, uint64_t *bytes) {
  uint64_t rows = (uint64_t)texture->size[1] * texture->size[2];
  *bytes = (rows - 1) * texture->pitch + row_bytes(texture);
  return rows && texture->size[0] &&
         (allocation_holds(device_reach(launch->memory, texture->address, false), texture->address,
                           *bytes) ||
          mappings_alias(device_mappings(launch->memory), texture->address, *bytes, false));
}

/* A reference is known by its variable's address, and an object by its handle. */
static const Texture *find(Warp *warp, const Op *op, unsigned l) {
  Launch *launch = warp->launch;
  uint64_t handle = lane_read(warp, op->source[0], l), bytes;
  if (handle >= DEVICE_BASE &&
      allocation_holds(space_reach(warp, SPACE_GLOBAL, handle, false), handle, 8))
    memcpy(&handle, device_bytes(launch->memory, handle), sizeof handle);
  const Texture *texture = texture_find(launch->textures, handle);
  uint64_t *checked = &launch->gathered_textures[handle % COUNT_OF(launch->gathered_textures)];
  if (texture && *checked == handle) return texture;
  if (!texture || !is_backed(launch, texture, &bytes)) {
    warp_fault(warp, op, l, FAULT_ILLEGAL_ADDRESS, "%s of a texture or surface that %s",
               ptx_opcode_name(op->instruction->opcode),
               texture ? "reaches outside its allocation" : "is not bound");
    return NULL;
  }
  space_gather(warp, texture->address, bytes);
  *checked = handle;
  return texture;
}

static void report_address(const Warp *warp, unsigned l, uint64_t address) {
  if (warp->access) warp->access->address[l] = space_timed_address(warp, address) & ~UINT64_C(3);
}

static Step report(const Warp *warp, const Op *op, LaneMask lanes) {
  if (warp->access) {
    access_begin(warp->access, warp, op, SPACE_TEXTURE, lanes);
    warp->access->kind = ACCESS_LOAD; /* a store has been done already, and is timed as a fetch */
    warp->access->bytes = 4;
  }
  return STEP_ACCESS;
}

static Texel look_up(const Warp *warp, const Op *op, unsigned l, Sampler *sampler,
                     Geometry geometry) {
  const Operand *coordinates = &op->source[1];
  if (geometry.is_layered) sampler->layer = (uint32_t)lane_read(warp, *coordinates++, l);
  int32_t index[3] = {0};
  float position[3] = {0};
  for (unsigned axis = 0; axis < geometry.dimensions + geometry.is_cube; axis++) {
    index[axis] = (int32_t)lane_read(warp, coordinates[axis], l);
    position[axis] = float_of((uint32_t)index[axis]);
  }
  if (op->from == PTX_S32) return sampler_fetch(sampler, index);
  if (geometry.is_cube) sampler_face(sampler, position);
  if (op->instruction->opcode == PTX_OP_TEX) return sampler_sample(sampler, position);
  PtxModifier channel = ptx_modifier_among(op->instruction, PTX_MOD_G, PTX_MOD_A);
  return sampler_gather(sampler, position, channel ? 1 + channel - PTX_MOD_G : 0);
}

static Step run_texture(Warp *warp, const Op *op, LaneMask lanes) {
  Geometry geometry = geometry_of(op);
  const Texture *texture = NULL;
  uint64_t handle = 0;
  FOR_LANES(l, lanes) {
    uint64_t own = lane_read(warp, op->source[0], l);
    if (!texture || own != handle) texture = find(warp, op, l);
    if (!texture) return STEP_FAULT;
    handle = own;
    Sampler sampler = {.texture = texture,
                       .bytes = device_bytes(warp->launch->memory, texture->address),
                       .dimensions = geometry.dimensions};
    Texel texel = look_up(warp, op, l, &sampler, geometry);
    for (unsigned c = 0; c < op->result_count; c++) {
      uint64_t value = c < 4 ? texel.channel[c] : 1; /* a fifth says that the texel is resident */
      if (op->type == PTX_F16 && c < 4) value = real_encode(PTX_F16, real_decode(PTX_F32, value));
      lane_write(warp, op->result[c], l, value);
    }
    report_address(warp, l, texture->address + sampler.last_offset);
  }
  return report(warp, op, lanes);
}

static Step run_plain_texture(Warp *warp, const Op *op, LaneMask lanes) {
  if (warp->access) return run_texture(warp, op, lanes);
  const Texture *texture = find(warp, op, first_lane(lanes));
  if (!texture) return STEP_FAULT;
  lanes &= ~vector_sample(warp, op, lanes, texture, geometry_of(op).dimensions);
  return lanes ? run_texture(warp, op, lanes) : STEP_ACCESS;
}

static bool is_plain_lookup(const Op *op) {
  return op->instruction->opcode == PTX_OP_TEX &&
         (op_has(op, PTX_MOD_1D) || op_has(op, PTX_MOD_2D)) && op->bytes == 4 &&
         op->result_count <= 4 && op->source[0].form == FORM_64;
}

/* A surface's x counts bytes. Returns whether the place was inside before it was clamped. */
static bool surface_offset(const Warp *warp, const Op *op, unsigned l, const Texture *surface,
                           uint64_t *offset) {
  Geometry geometry = geometry_of(op);
  int64_t bytes = op->bytes * op->instruction->vector, index[3] = {0};
  const Operand *coordinates = &op->source[1];
  if (geometry.is_layered) index[2] = (int32_t)lane_read(warp, *coordinates++, l);
  for (unsigned axis = 0; axis < geometry.dimensions; axis++)
    index[axis] = (int32_t)lane_read(warp, coordinates[axis], l);
  const int64_t last[] = {(int64_t)row_bytes(surface) - bytes, surface->size[1] - 1,
                          surface->size[2] - 1};
  bool is_inside = true;
  for (unsigned axis = 0; axis < 3; axis++) {
    is_inside &= index[axis] >= 0 && index[axis] <= last[axis];
    index[axis] = clamp(index[axis], 0, MAX(last[axis], 0));
  }
  *offset = (uint64_t)(index[2] * surface->size[1] + index[1]) * surface->pitch +
            (uint64_t)(index[0] / bytes * bytes);
  return is_inside;
}

static Step run_surface(Warp *warp, const Op *op, LaneMask lanes) {
  unsigned count = (unsigned)op->instruction->vector;
  FOR_LANES_DOWN(l, lanes) {
    const Texture *surface = find(warp, op, l);
    if (!surface) return STEP_FAULT;
    uint64_t offset;
    bool is_done = surface_offset(warp, op, l, surface, &offset) || op_has(op, PTX_MOD_CLAMP);
    if (!is_done && !op_has(op, PTX_MOD_ZERO))
      return warp_fault(warp, op, l, FAULT_ILLEGAL_ADDRESS, "%s outside its surface",
                        op->instruction->mnemonic);
    uint8_t *at = device_bytes(warp->launch->memory, surface->address + offset);
    for (unsigned e = 0; e < count; e++, at += op->bytes) {
      uint64_t value = 0;
      if (op->result_count) {
        if (is_done) memcpy(&value, at, op->bytes);
        lane_write(warp, op->result[e], l, value);
      } else if (is_done) {
        value = lane_read(warp, op->source[op->source_count - count + e], l);
        memcpy(at, &value, op->bytes);
        warp->launch->changes++;
      }
    }
    report_address(warp, l, surface->address + offset);
  }
  return report(warp, op, lanes);
}

static Step run_size_query(Warp *warp, const Op *op, LaneMask lanes) {
  unsigned axis = ptx_modifier_among(op->instruction, PTX_MOD_WIDTH, PTX_MOD_DEPTH) - PTX_MOD_WIDTH;
  FOR_LANES(l, lanes) {
    const Texture *texture = find(warp, op, l);
    if (!texture) return STEP_FAULT;
    lane_write(warp, op->result[0], l, texture->size[axis]);
  }
  return STEP_NEXT;
}

/* Textures have one level, so a level or gradients change nothing. Offsets, depth comparisons,
 * separate samplers and formatted stores are not supported. */
Handler *texture_handler(const Op *op, bool use_vectors) {
  const PtxInstruction *instruction = op->instruction;
  if (instruction->opcode == PTX_OP_TXQ || instruction->opcode == PTX_OP_SUQ)
    return ptx_modifier_among(instruction, PTX_MOD_WIDTH, PTX_MOD_DEPTH) ? run_size_query : NULL;
  int plain_operands = 2 + op_has(op, PTX_MOD_LEVEL) + 2 * op_has(op, PTX_MOD_GRAD);
  const PtxOperand *image = &instruction->operands[op->result_count != 0];
  if (!geometry_of(op).dimensions || instruction->operand_count != plain_operands ||
      image->count != 2 || op->type != instruction->types[0] || op_has(op, PTX_MOD_P))
    return NULL;
  if (instruction->opcode == PTX_OP_SURED) return NULL;
  if (use_vectors && is_plain_lookup(op)) return run_plain_texture;
  bool samples = instruction->opcode == PTX_OP_TEX || instruction->opcode == PTX_OP_TLD4;
  return samples ? run_texture : run_surface;
}
