/* When processes started and who started them, as /proc tells it. */
#pragma once
#include <stdint.h>
#include <sys/types.h>

/* A process, and its place in the order of births. */
typedef struct {
  uint64_t tick; /* since the host started */
  pid_t pid;
} Birth;

int birth_compare(Birth a, Birth b);
Birth birth_of(pid_t pid);

/* The present tick, and the pid that was given out last. */
Birth latest_birth(void);

/* 0 if the process has gone. */
pid_t parent_of(pid_t pid);

/* A variable, from the nearest ancestor that was started with it; or NULL. The caller frees it. */
char *ancestors_getenv(const char *name);
