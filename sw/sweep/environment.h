/* The environment as an input of a run. Nothing shows which variables a program reads, so all
 * count, but for those that only describe a login, a terminal, make or Slurm. */
#pragma once

/* A line NAME=DIGEST for each; no value is kept, as some are secrets. The caller frees it. */
char *environment_describe(void);

/* The name of a variable in which two descriptions differ, for the caller to free; or NULL. */
char *environment_difference(const char *a, const char *b);
