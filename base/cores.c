#include "base/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"

enum { MAX_CPUS = 8192 }; /* Linux's own limit */

/* The number that is word `word` of a group's file. It is 0 or less where there is no limit. */
static long long read_number(const char *group, const char *name, int word) {
  char *path = xasprintf("%s/%s", group, name), line[64] = "";
  FILE *file = fopen(path, "re");
  free(path);
  if (!file) return 0;
  bool has_line = fgets(line, sizeof line, file);
  fclose(file);
  return has_line ? strtoll(line + (word ? strcspn(line, " ") : 0), NULL, 10) : 0;
}

static unsigned quota_of(const char *group, bool is_unified) {
  long long quota = read_number(group, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  if (quota <= 0) return UINT_MAX;
  long long period = read_number(group, is_unified ? "cpu.max" : "cpu.cfs_period_us", is_unified);
  return period > 0 ? (unsigned)MIN(MAX(quota / period, 1), MAX_CPUS) : UINT_MAX;
}

/* In a container the mount may start below the path's top, so a missing group is passed over. */
static unsigned least_quota(const char *root, const char *path, bool is_unified) {
  char *group = xasprintf("%s%s%s", root, is_unified ? "" : "/cpu", strcmp(path, "/") ? path : "");
  char *below_mount = group + strlen(root) + (is_unified ? 0 : strlen("/cpu"));
  unsigned cores = quota_of(group, is_unified);
  for (char *slash; (slash = strrchr(below_mount, '/'));) {
    *slash = '\0';
    unsigned above = quota_of(group, is_unified);
    cores = MIN(cores, above);
  }
  free(group);
  return cores;
}

static bool names_cpu(char *controllers) {
  for (const char *name; (name = strsep(&controllers, ","));)
    if (!strcmp(name, "cpu")) return true;
  return false;
}

/* Each line is ID:CONTROLLERS:PATH, and version 2's has no controllers. */
unsigned cgroup_cores(const char *listing, const char *root) {
  unsigned cores = UINT_MAX;
  FILE *file = fopen(listing, "re");
  if (!file) return cores;
  for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
    if (!path) continue;
    bool is_unified = !*controllers;
    unsigned quota =
        is_unified || names_cpu(controllers) ? least_quota(root, path, is_unified) : UINT_MAX;
    cores = MIN(cores, quota);
  }
  fclose(file);
  return cores;
}

unsigned usable_cores(void) {
  cpu_set_t mask[MAX_CPUS / CPU_SETSIZE];
  if (sched_getaffinity(0, sizeof mask, mask) != 0) return 1;
  unsigned allowed = (unsigned)CPU_COUNT_S(sizeof mask, mask);
  unsigned quota = allowed > 1 ? cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup") : 1;
  return MIN(allowed, quota);
}
