/* build/tools/tables makes the manual's tables, and puts them into its pages. main.c lists its
 * commands. Each is given its operands, which end with NULL, and prints Markdown on stdout. Those
 * that measure run the `heddle` on PATH, from the root of the checkout. */
#pragma once

#include "base/error.h"

typedef bool TablesCommand(char **operands, Error *error);

TablesCommand fill_command, studies_command;
TablesCommand engines_command, threads_command, growth_command, policies_command;
TablesCommand sampling_command;
TablesCommand cycles_command, errors_command, accuracy_command;
TablesCommand compile_time_command, signoff_command;
TablesCommand cost_command, routes_command;
