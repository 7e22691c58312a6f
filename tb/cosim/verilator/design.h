/* A design: the Verilog behind one port, at one size. It is a built-in policy or a user's files. */
#pragma once

#include "base/digest.h"
#include "tb/cosim/port/port.h"
#include "tb/cosim/verilator/tables.h"

typedef struct Design {
  Port port; /* with only the inputs that it is given */
  bool built_in;
  char *file, *top;         /* the file is the one that the user named, which may be a list */
  char *top_file;           /* of a user's design: the one that declares `top` */
  char **listed;            /* the files to compile, in order; NULL for `file` alone */
  char **libraries;         /* files whose modules are taken only if they are needed */
  char **extensions;        /* of the files of modules in `folders`, besides .v and .sv */
  char **defines;           /* "NAME" or "NAME=VALUE" */
  char **folders;           /* where further modules and included files are looked for, in order */
  char **sources;           /* every file of Verilog that it reads */
  Table *tables;            /* and those that it loads into memories */
  char **parameters;        /* "NAME=VALUE", for each that Heddle sets */
  char **own_parameters;    /* the names of a user's module's others */
  PortStats stats;          /* its own counters, which end the port's outputs */
  InputSet declared, reads; /* the top module's inputs, and the optional ones that it refers to */
  uint64_t unused;          /* bit i: it does not declare input i of `port` */
  bool has_mutants;         /* its files read the selector `heddle_mutant` */
} Design;

/* Each of these leaves a design to be freed, even when it fails. */
bool design_built_in(Design *design, const PortParams *params, Error *error);

/* `path` is Verilog or a list of files. The top module's name picks the port, and with it one of
 * `params`. Syntax errors and ports that are unknown, missing or of the wrong width are reported
 * here. */
bool design_from_file(Design *design, const char *path, const PortParams params[PORT_KINDS],
                      Error *error);

/* Fails if one of `params`' rtl settings is a parameter of none of the users' files, which are
 * given as `count` paths or NULLs. */
bool design_check_settings(const char *const *paths, size_t count,
                           const PortParams params[PORT_KINDS], Error *error);

/* Adds all that a simulation of it depends on: its top, parameters and defines, and the contents of
 * its sources and tables. Where the files lie does not count. */
bool design_digest(const Design *design, Digest *digest, Error *error);

/* Gives the port the inputs that the design reads, and `others`. */
void design_select_inputs(Design *design, InputSet others);

void design_free(Design *design);

/* For the two constructors: `declares` says whether the top module has a parameter. */
void design_add_library(Design *design);
void design_add_parameters(Design *design, bool (*declares)(const void *top, const char *name),
                           const void *top);
