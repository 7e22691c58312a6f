/* Exit statuses, and the mark of a function whose arguments are checked as printf's are. */
#pragma once

/* Why Heddle stopped. The values are its exit statuses. */
typedef enum {
  STATUS_OK = 0,
  STATUS_FINDING = 122,  /* --check found a race, unwritten memory or an undefined mask */
  STATUS_MISMATCH = 123, /* the RTL disagreed with the reference or broke a port rule */
  STATUS_STUCK = 124,    /* a deadlock, an endless wait or the cycle limit */
  STATUS_UNABLE = 125,   /* a bad option, file or instruction */
} Status;

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
