/* The programs that heddle run can be given. */
#pragma once
#include "base/error.h"

/* The shipped workloads, sorted. Free with strings_free. */
char **workload_names(void);

/* A workload's source, for the caller to free. Heddle runs its own workloads by this path, since a
 * bare name may be that of a user's executable. */
char *workload_path(const char *name);

/* The file that PROGRAM stands for: a .cu file or an executable (from `folder`, if the path is
 * relative), a workload's source, or an executable on PATH. The caller frees the path. */
char *locate_program(const char *program, const char *folder, Error *error);

/* Whether such a file is a shipped workload's source. */
bool is_workload(const char *file);
