/* A team of threads that share out the items of one job after another. The caller is member 0.
 *
 * An item stays with the same member from job to job, and so in its caches, unless another member
 * runs out first. A job never waits for a member that has taken no item, so a busy host costs
 * little. The threads start with a job, in the default floating-point environment, end when idle,
 * and take none of the process's signals. */
#pragma once

#include <sys/types.h>

typedef struct Team Team;
typedef void TeamWork(void *context, unsigned item, unsigned member);

Team *team_create(unsigned members);
void team_destroy(Team *team);
unsigned team_size(const Team *team);

/* Calls `work` once for each item from 0 to items - 1, and returns when all are done. */
void team_run(Team *team, unsigned items, TeamWork *work, void *context);

/* Adds the ids of all teams' threads to an stb_ds array, to tell them from a program's own. */
void teams_list_threads(pid_t **ids);
