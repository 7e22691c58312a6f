/* The text of a Liberty file as a tree of statements. Nothing here knows what they mean. */
#pragma once

#include <stdio.h>

#include "base/alloc.h"
#include "base/error.h"

typedef enum {
  LIBERTY_SIMPLE,  /* name : value ; */
  LIBERTY_COMPLEX, /* name (value, ...) ; */
  LIBERTY_GROUP,   /* name (value, ...) { statement... } */
} LibertyForm;

typedef struct Liberty {
  LibertyForm form;
  char *name;
  char **values;            /* stb_ds array, without their quotes */
  struct Liberty *children; /* stb_ds array */
} Liberty;

#define FOR_EACH_STATEMENT(child, group)                                                          \
  for (Liberty *child = (group)->children; child < (group)->children + arrlen((group)->children); \
       child++)

/* Reads the file's `library` group; the file may be gzipped. Free it even after an error. */
bool liberty_read(Liberty *library, const char *path, Error *error);
void liberty_write(const Liberty *statement, FILE *stream);
void liberty_free(Liberty *statement);

bool liberty_is(const Liberty *statement, const char *name);
const char *liberty_title(const Liberty *statement); /* its first value, or "" */

/* Of a group's first statement of that name; NULL or `otherwise` if there is none. */
Liberty *liberty_find(const Liberty *group, const char *name);
const char *liberty_text(const Liberty *group, const char *name);
double liberty_number(const Liberty *group, const char *name, double otherwise);
