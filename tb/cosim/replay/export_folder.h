/* The folder of an export, and the copies of the design that go into it.
 *
 * The folder may hold other files, but an export replaces only what an earlier export wrote.
 * vectors.vh says so, and names every copy that has been made there. */
#pragma once

#include "base/output.h"
#include "tb/cosim/replay/export_plan.h"

typedef struct {
  const char *path;
  ExportPlan plan;
  char **copied; /* the names of this export's copies and of earlier ones */
} ExportFolder;

/* Checks that nothing is in the way, and makes the folder. Leaves one to be freed. */
bool export_folder_open(ExportFolder *folder, const char *path, const Design *design, Error *error);
void export_folder_free(ExportFolder *folder);

/* For the files that vectors.h names. */
bool export_folder_create(const ExportFolder *folder, const char *name, Output *output,
                          Error *error);

/* The start of vectors.vh, which must be the first file to appear. */
void export_folder_print_mark(const ExportFolder *folder, FILE *stream);

/* Writes the copies, and the files that list them. */
bool export_folder_fill(const ExportFolder *folder, const Design *design, Error *error);
