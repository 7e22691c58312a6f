/* A simulator's list of files and options, as in `--rtl team.f`. docs/rtl.md has its rules. */
#pragma once

#include "tb/cosim/verilator/design.h"

bool is_file_list(const char *path);

/* Fills in the listed files, libraries, folders, extensions and defines from the design's file. */
bool file_list_read(Design *design, Error *error);
