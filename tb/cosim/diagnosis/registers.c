#include "tb/cosim/diagnosis/registers.h"

#include "base/alloc.h"
#include "base/random.h"

enum { RESET_TRIALS = 24 }; /* one bit with no reset looks the same in all of them once in 2^23 */

typedef struct {
  const RtlField *fields;
  unsigned members;
  Register *registers;
} Lister;

unsigned port_members(const Port *port) {
  return port->params.kind == PORT_WARP ? port->params.warp.warps : port->params.block.sms;
}

/* Each "[5]" becomes `index`. */
static char *with_indices(const char *name, const char *index) {
  char *result = xmalloc(strlen(name) + 1), *to = result;
  while (*name) {
    const char *end = *name == '[' ? strchr(name, ']') : NULL;
    if (end && end - name > 1)
      to = stpcpy(to, index), name = end + 1;
    else
      *to++ = *name++;
  }
  *to = '\0';
  return result;
}

static void add_field(Lister *lister, const char *path, size_t variable, const RtlField *field) {
  unsigned share = field->bits / lister->members;
  bool by_member = field->bits > 64 && field->bits % lister->members == 0 && share > 1 &&
                   share <= 64 && !field->is_library;
  unsigned piece = by_member ? share : 64;
  for (unsigned low = 0; low < field->bits; low += piece) {
    char *name = xasprintf("%s%s", path, field->suffix);
    unsigned lsb = field->lsb + low;
    arrput(lister->registers,
           ((Register){name, with_indices(name, "[*]"), field->suffix, field->place,
                       field->is_library, true, variable, variable + lsb / 8, lsb % 8,
                       MIN(piece, field->bits - low), low, field->bits, by_member}));
  }
}

/* Instances that share a path but for its indices are each described, so the first that fits is
 * taken: its fields end where they cover the variable. */
static void add_variable(void *context, const RtlVariable *variable) {
  Lister *lister = context;
  char *path = xasprintf("%s%s%s", variable->scope, *variable->scope ? "." : "", variable->name);
  char *plain = with_indices(path, "");
  unsigned covered = 0;
  for (const RtlField *field = lister->fields; field->path && covered < variable->bits; field++) {
    if (field->variable_bits != variable->bits || strcmp(field->path, plain) != 0) continue;
    add_field(lister, path, variable->offset, field);
    covered += field->bits;
  }
  free(plain), free(path);
}

void registers_find_resets(const Shim *shim, Register *registers) {
  if (!registers) return;
  uint64_t *first = xcalloc(arrlenu(registers), sizeof *first);
  Random random = {0};
  for (uint32_t trial = 0; trial < RESET_TRIALS; trial++) {
    Rtl *rtl = shim->create(trial + 1, true);
    PortOut out;
    for (size_t i = 0; i < arrlenu(registers); i++)
      register_set(&registers[i], shim->state(rtl), random_next(&random));
    shim->settle(rtl, &out);
    shim->step(rtl, false, &(PortIn){0}, &out);
    for (size_t i = 0; i < arrlenu(registers); i++) {
      uint64_t value = register_get(&registers[i], shim->state(rtl));
      if (!trial) first[i] = value;
      registers[i].is_reset &= value == first[i];
    }
    shim->destroy(rtl);
  }
  free(first);
}

Register *registers_list(const UnitSetup *setup) {
  const Shim *shim = setup->shim;
  if (!shim || !shim->fields->path) return NULL;
  Lister lister = {shim->fields, port_members(&setup->dut->design.port), NULL};
  shim->visit_variables(add_variable, &lister);
  return lister.registers;
}

void registers_free(Register *registers) {
  for (size_t i = 0; i < arrlenu(registers); i++)
    free(registers[i].name), free(registers[i].family);
  arrfree(registers);
}

char *register_name(const Register *reg, unsigned first, unsigned count) {
  first += reg->low;
  if (count == reg->vector_bits) return xstrdup(reg->name);
  return count == 1 ? xasprintf("%s[%u]", reg->name, first)
                    : xasprintf("%s[%u:%u]", reg->name, first + count - 1, first);
}

void register_set(const Register *reg, void *state, uint64_t value) {
  uint8_t *bytes = (uint8_t *)state + reg->offset;
  uint64_t word, flips = (register_get(reg, state) ^ value) & bits_below(reg->bits);
  memcpy(&word, bytes, sizeof word);
  word ^= flips << reg->shift;
  memcpy(bytes, &word, sizeof word);
  if (reg->shift + reg->bits > 64) bytes[8] ^= (uint8_t)(flips >> (64 - reg->shift));
}
