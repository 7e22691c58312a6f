/* How many threads this process can keep running at once. */
#pragma once

/* The cores in its affinity mask, or its control groups' CPU quota, rounded down, if that is less.
 * At least 1. */
unsigned usable_cores(void);

/* The least quota, in cores, of the groups that `listing` names and of those above them; UINT_MAX
 * if none has one. `listing` is a file like /proc/self/cgroup, and `root` is where groups are
 * mounted. */
unsigned cgroup_cores(const char *listing, const char *root);
