/* A branch profile: how the warps of a run went at each branch. docs/compiler.md has the format.
 * A function is known by its name and a hash of its code, so a profile fits only that code. */
#pragma once

#include "csim/exec/launch.h"

enum { PROFILE_VERSION = 1, PROFILE_MAX_BYTES = 64 << 20, PROFILE_HASH_BYTES = 17 };

typedef struct {
  int instruction, line; /* its index in the function, and its line in the PTX */
  BranchCount count;
} BranchProfile;

typedef struct {
  uint64_t blocks, threads_per_block, shared_bytes;
} LaunchShape;

typedef struct {
  char *name;
  char hash[PROFILE_HASH_BYTES];
  BranchProfile *branches; /* stb_ds array: those that ran */
  LaunchShape largest;     /* of a kernel's launch with the most threads; 0 for other functions */
} FunctionProfile;

/* Start from {0}. */
typedef struct {
  FunctionProfile *functions;  /* stb_ds array */
  struct KnownFunction *known; /* stb_ds map, which saves hashing code at each launch */
} Profile;

/* Call it after each launch. It moves the counts out of launch->kernel->branches. The functions
 * must not change or be freed between two calls. */
void profile_add_launch(Profile *profile, const Launch *launch);

/* For joining profiles piece by piece. The order of the pieces makes no difference. The entry is
 * made if it is new, and lasts until the next is made. */
FunctionProfile *profile_entry(Profile *profile, const char *name, const char *hash);
void profile_add_shape(FunctionProfile *entry, LaunchShape shape);
void profile_add_branch(FunctionProfile *entry, BranchProfile more);

bool profile_write(const Profile *profile, const char *path, Error *error);
bool profile_read(Profile *profile, const char *path, Error *error);
void profile_free(Profile *profile);

/* NULL if this code never ran. */
const FunctionProfile *profile_find(const Profile *profile, const PtxFunction *function);

/* Refuses a profile that has none of the module's functions, or one of them with other code.
 * `path` names the profile in the message. */
bool profile_check(const Profile *profile, const char *path, const PtxModule *module, Error *error);
