/* A profile as JSON. */
#include "base/alloc.h"
#include "base/json.h"
#include "sw/passes/profile.h"

static const JsonFormat format = {"heddle-profile", PROFILE_VERSION, PROFILE_MAX_BYTES, "a profile",
                                  "heddle run --profile"};

static json_t *function_json(const FunctionProfile *function) {
  json_t *branches = json_array();
  for (int i = 0; i < arrlen(function->branches); i++) {
    const BranchProfile *branch = &function->branches[i];
    json_array_append_new(
        branches,
        json_pack("{si si sI sI sI}", "instruction", branch->instruction, "line", branch->line,
                  "taken", (json_int_t)branch->count.taken, "not_taken",
                  (json_int_t)branch->count.not_taken, "split", (json_int_t)branch->count.split));
  }
  return json_pack("{ss ss sI sI sI so}", "name", function->name, "hash", function->hash, "blocks",
                   (json_int_t)function->largest.blocks, "threads_per_block",
                   (json_int_t)function->largest.threads_per_block, "shared_bytes",
                   (json_int_t)function->largest.shared_bytes, "branches", branches);
}

bool profile_write(const Profile *profile, const char *path, Error *error) {
  json_t *functions = json_array();
  for (int i = 0; i < arrlen(profile->functions); i++)
    json_array_append_new(functions, function_json(&profile->functions[i]));
  json_t *root = json_pack("{ss si so}", "format", format.name, "version", format.version,
                           "functions", functions);
  bool is_written = json_write_file(path, FILE_PROFILE, root, JSON_INDENT(1), error);
  json_decref(root);
  return is_written;
}

static bool read_branch(FunctionProfile *function, json_t *json, Error *error) {
  BranchProfile branch;
  json_int_t taken, not_taken, split;
  json_error_t cause;
  if (json_unpack_ex(json, &cause, 0, "{si si sI sI sI}", "instruction", &branch.instruction,
                     "line", &branch.line, "taken", &taken, "not_taken", &not_taken, "split",
                     &split))
    return fail(error, "a branch of '%s': %s", function->name, cause.text);
  if (branch.instruction < 0 || taken < 0 || not_taken < 0 || split < 0)
    return fail(error, "a branch of '%s' has a negative number", function->name);
  branch.count = (BranchCount){(uint64_t)taken, (uint64_t)not_taken, (uint64_t)split};
  arrput(function->branches, branch);
  return true;
}

static bool read_function(Profile *profile, json_t *json, Error *error) {
  const char *name, *hash;
  json_int_t blocks, threads, shared_bytes;
  json_t *branches;
  json_error_t cause;
  if (json_unpack_ex(json, &cause, 0, "{ss ss sI sI sI so}", "name", &name, "hash", &hash, "blocks",
                     &blocks, "threads_per_block", &threads, "shared_bytes", &shared_bytes,
                     "branches", &branches))
    return fail(error, "function %td: %s", arrlen(profile->functions) + 1, cause.text);
  if (blocks < 0 || threads < 0 || shared_bytes < 0)
    return fail(error, "'%s' has a negative size", name);
  if (!json_is_array(branches)) return fail(error, "the branches of '%s' are not a list", name);
  FunctionProfile function = {
      xstrdup(name), .largest = {(uint64_t)blocks, (uint64_t)threads, (uint64_t)shared_bytes}};
  snprintf(function.hash, sizeof function.hash, "%s", hash);
  arrput(profile->functions, function);
  for (size_t i = 0; i < json_array_size(branches); i++)
    if (!read_branch(&arrlast(profile->functions), json_array_get(branches, i), error))
      return false;
  return true;
}

static bool read_root(Profile *profile, json_t *root, Error *error) {
  json_t *functions = json_object_get(root, "functions");
  if (!json_is_array(functions)) return fail(error, "the profile has no list of functions");
  for (size_t i = 0; i < json_array_size(functions); i++)
    if (!read_function(profile, json_array_get(functions, i), error)) return false;
  return true;
}

bool profile_read(Profile *profile, const char *path, Error *error) {
  json_t *root = json_read_file(path, &format, error);
  if (!root) return false;
  bool is_read = read_root(profile, root, error);
  json_decref(root);
  if (is_read) return true;
  profile_free(profile);
  return fail(error, "%s: %s", path, error->message);
}
