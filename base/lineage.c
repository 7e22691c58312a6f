#include "base/lineage.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

/* Of /proc/PID/stat, counted from the one after the process's name. */
enum { PARENT_FIELD = 1, START_FIELD = 19, MAX_STAT_BYTES = 4096 };

/* 0 if the process has gone. */
static uint64_t process_field(pid_t pid, int field) {
  Error gone = {0};
  char *path = xasprintf("/proc/%d/stat", pid);
  char *text = file_read(path, MAX_STAT_BYTES, NULL, &gone);
  const char *at = text ? strrchr(text, ')') : NULL;
  for (int i = 0; at && i <= field; i++) at = strchr(at + 1, ' ');
  uint64_t value = at ? strtoull(at, NULL, 10) : 0;
  error_clear(&gone);
  free(text);
  free(path);
  return value;
}

pid_t parent_of(pid_t pid) { return (pid_t)process_field(pid, PARENT_FIELD); }

Birth birth_of(pid_t pid) { return (Birth){process_field(pid, START_FIELD), pid}; }

Birth latest_birth(void) {
  Error missing = {0};
  char *text = file_read("/proc/loadavg", MAX_STAT_BYTES, NULL, &missing);
  const char *last = text ? strrchr(text, ' ') : NULL;
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  long hertz = sysconf(_SC_CLK_TCK);
  Birth birth = {(uint64_t)(now.tv_sec * hertz + now.tv_nsec / (1000000000 / hertz)),
                 last ? (pid_t)strtol(last, NULL, 10) : 0};
  error_clear(&missing);
  free(text);
  return birth;
}

static char *process_getenv(pid_t pid, const char *name) {
  char *path = xasprintf("/proc/%d/environ", pid), *entry = NULL, *value = NULL;
  FILE *stream = fopen(path, "re");
  size_t length = strlen(name), capacity = 0;
  while (stream && !value && getdelim(&entry, &capacity, '\0', stream) > 0)
    if (!strncmp(entry, name, length) && entry[length] == '=') value = xstrdup(entry + length + 1);
  if (stream) fclose(stream);
  free(entry);
  free(path);
  return value;
}

char *ancestors_getenv(const char *name) {
  char *value = NULL;
  for (pid_t pid = getppid(); pid > 1 && !value; pid = parent_of(pid))
    value = process_getenv(pid, name);
  return value;
}

int birth_compare(Birth a, Birth b) {
  return a.tick != b.tick ? (a.tick < b.tick ? -1 : 1) : a.pid - b.pid;
}
