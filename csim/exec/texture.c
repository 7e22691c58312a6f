#include "csim/exec/texture.h"

#include "base/alloc.h"

uint64_t texture_add(TextureTable *table, const Texture *texture) {
  size_t i = arrlenu(table->vacant) ? arrpop(table->vacant) : arrlenu(table->slots);
  if (i == arrlenu(table->slots)) (void)arraddnptr(table->slots, 1);
  table->slots[i] = *texture;
  return i + 1;
}

const Texture *texture_find(const TextureTable *table, uint64_t handle) {
  bool is_used = table && handle - 1 < arrlenu(table->slots) && table->slots[handle - 1].channels;
  return is_used ? &table->slots[handle - 1] : NULL;
}

bool texture_remove(TextureTable *table, uint64_t handle) {
  if (!texture_find(table, handle)) return false;
  table->slots[handle - 1].channels = 0;
  arrput(table->vacant, handle - 1);
  return true;
}

void texture_table_free(TextureTable *table) {
  arrfree(table->slots);
  arrfree(table->vacant);
}
