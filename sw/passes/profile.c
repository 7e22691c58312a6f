/* Gathering a profile, and matching it to code. */
#include "sw/passes/profile.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"

/* Of the instructions alone, so that comments, layout and line information do not count. */
static void hash_function(const PtxFunction *function, char hash[PROFILE_HASH_BYTES]) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  for (int i = 0; i < arrlen(function->instructions); i++)
    ptx_print_instruction(function, &function->instructions[i], out);
  for (int i = 0; i < arrlen(function->labels); i++)
    fprintf(out, "%d ", function->labels[i].target);
  fclose(out);
  snprintf(hash, PROFILE_HASH_BYTES, "%016" PRIx64, XXH3_64bits(text, size));
  free(text);
}

static FunctionProfile *find_name_of(const Profile *profile, const PtxFunction *function,
                                     int from) {
  for (int i = from; i < arrlen(profile->functions); i++)
    if (!strcmp(profile->functions[i].name, function->name)) return &profile->functions[i];
  return NULL;
}

static FunctionProfile *find_code_of(const Profile *profile, const PtxFunction *function) {
  FunctionProfile *entry = find_name_of(profile, function, 0);
  char hash[PROFILE_HASH_BYTES];
  if (entry) hash_function(function, hash);
  while (entry && strcmp(entry->hash, hash) != 0)
    entry = find_name_of(profile, function, (int)(entry - profile->functions) + 1);
  return entry;
}

const FunctionProfile *profile_find(const Profile *profile, const PtxFunction *function) {
  return find_code_of(profile, function);
}

static FunctionProfile *find_or_add(Profile *profile, const PtxFunction *function) {
  FunctionProfile *entry = find_code_of(profile, function);
  if (entry) return entry;
  arrput(profile->functions, ((FunctionProfile){.name = xstrdup(function->name)}));
  hash_function(function, arrlast(profile->functions).hash);
  return &arrlast(profile->functions);
}

static void add_branch(FunctionProfile *entry, BranchProfile more) {
  int place = 0;
  while (place < arrlen(entry->branches) && entry->branches[place].instruction != more.instruction)
    place++;
  if (place == arrlen(entry->branches))
    arrput(entry->branches, ((BranchProfile){more.instruction, more.line, {0}}));
  BranchCount *count = &entry->branches[place].count;
  count->taken += more.count.taken;
  count->not_taken += more.count.not_taken;
  count->split += more.count.split;
}

void profile_add_launch(Profile *profile, const Launch *launch) {
  const Kernel *kernel = launch->kernel;
  FunctionProfile *entry = find_or_add(profile, kernel->function);
  uint64_t blocks = dim3_count(launch->grid);
  if (blocks * dim3_count(launch->block) > entry->blocks * entry->threads_per_block) {
    entry->blocks = blocks;
    entry->threads_per_block = dim3_count(launch->block);
    entry->shared_bytes = kernel->shared_bytes + (uint64_t)launch->dynamic_shared_bytes;
  }
  const PtxFunction *function = kernel->function;
  for (unsigned pc = 0; pc < kernel->op_count; pc++) {
    OpOrigin origin = kernel->origins[pc];
    BranchCount count = kernel->branches[pc];
    kernel->branches[pc] = (BranchCount){0};
    if (!(count.taken | count.not_taken | count.split) || origin.instruction->guard == PTX_NONE)
      continue;
    if (origin.function != function) {
      function = origin.function;
      entry = find_or_add(profile, function);
    }
    int index = (int)(origin.instruction - function->instructions);
    add_branch(entry, (BranchProfile){index, origin.instruction->line, count});
  }
}

bool profile_check(const Profile *profile, const char *path, const PtxModule *module,
                   Error *error) {
  bool has_any = false;
  for (int i = 0; i < arrlen(module->functions); i++) {
    const PtxFunction *function = module->functions[i];
    if (!function->is_defined || !find_name_of(profile, function, 0)) continue;
    if (!profile_find(profile, function))
      return fail(error, "%s was taken from other code: '%s' is different in %s", path,
                  function->name, module->name);
    has_any = true;
  }
  if (has_any) return true;
  if (!arrlen(profile->functions))
    return fail(error, "%s is empty: its run launched no kernel", path);
  return fail(error, "%s was taken from other code: it profiles '%s', which is not in %s", path,
              profile->functions[0].name, module->name);
}

void profile_free(Profile *profile) {
  for (int i = 0; i < arrlen(profile->functions); i++) {
    free(profile->functions[i].name);
    arrfree(profile->functions[i].branches);
  }
  arrfree(profile->functions);
}
