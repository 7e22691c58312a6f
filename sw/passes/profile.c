/* Gathering a profile, and matching it to code. */
#include "sw/passes/profile.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"

typedef struct KnownFunction {
  const PtxFunction *key;
  ptrdiff_t value; /* its index in the profile */
} KnownFunction;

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

const FunctionProfile *profile_find(const Profile *profile, const PtxFunction *function) {
  FunctionProfile *entry = find_name_of(profile, function, 0);
  char hash[PROFILE_HASH_BYTES];
  if (entry) hash_function(function, hash);
  while (entry && strcmp(entry->hash, hash) != 0)
    entry = find_name_of(profile, function, (int)(entry - profile->functions) + 1);
  return entry;
}

FunctionProfile *profile_entry(Profile *profile, const char *name, const char *hash) {
  for (int i = 0; i < arrlen(profile->functions); i++) {
    FunctionProfile *entry = &profile->functions[i];
    if (!strcmp(entry->hash, hash) && !strcmp(entry->name, name)) return entry;
  }
  arrput(profile->functions, ((FunctionProfile){.name = xstrdup(name)}));
  snprintf(arrlast(profile->functions).hash, PROFILE_HASH_BYTES, "%s", hash);
  return &arrlast(profile->functions);
}

static FunctionProfile *find_or_add(Profile *profile, const PtxFunction *function) {
  if (hmgeti(profile->known, function) < 0) {
    char hash[PROFILE_HASH_BYTES];
    hash_function(function, hash);
    const FunctionProfile *entry = profile_entry(profile, function->name, hash);
    hmput(profile->known, function, entry - profile->functions);
  }
  return &profile->functions[hmget(profile->known, function)];
}

static bool is_larger(LaunchShape a, LaunchShape b) {
  uint64_t threads = a.blocks * a.threads_per_block, others = b.blocks * b.threads_per_block;
  if (threads != others) return threads > others;
  return a.blocks != b.blocks ? a.blocks < b.blocks : a.shared_bytes > b.shared_bytes;
}

void profile_add_shape(FunctionProfile *entry, LaunchShape shape) {
  if (is_larger(shape, entry->largest)) entry->largest = shape;
}

/* Branches are kept in the order of the code. */
void profile_add_branch(FunctionProfile *entry, BranchProfile more) {
  size_t place = 0, end = arrlenu(entry->branches);
  while (place < end) {
    size_t middle = (place + end) / 2;
    if (entry->branches[middle].instruction < more.instruction)
      place = middle + 1;
    else
      end = middle;
  }
  size_t after = arrlenu(entry->branches) - place;
  if (!after || entry->branches[place].instruction != more.instruction) {
    arrput(entry->branches, more);
    memmove(entry->branches + place + 1, entry->branches + place, after * sizeof more);
    entry->branches[place] = more;
    return;
  }
  BranchCount *count = &entry->branches[place].count;
  count->taken += more.count.taken;
  count->not_taken += more.count.not_taken;
  count->split += more.count.split;
}

void profile_add_launch(Profile *profile, const Launch *launch) {
  const Kernel *kernel = launch->kernel;
  FunctionProfile *entry = find_or_add(profile, kernel->function);
  uint64_t shared_bytes = kernel->shared_bytes + (uint64_t)launch->dynamic_shared_bytes;
  profile_add_shape(
      entry, (LaunchShape){dim3_count(launch->grid), dim3_count(launch->block), shared_bytes});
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
    profile_add_branch(entry, (BranchProfile){index, origin.instruction->line, count});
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
  hmfree(profile->known);
}
