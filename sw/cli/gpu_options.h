/* The options that describe a GPU, for the commands that share them. */
#pragma once
#include "csim/config/config.h"
#include "sw/cli/command.h"

/* For a command whose table has --gpu and --set. */
bool gpu_options_read(const Arguments *arguments, GpuConfig *config, Error *error);

/* For one that also has --warp-sched and --block-sched. */
bool gpu_options_read_with_policies(const Arguments *arguments, GpuConfig *config, Error *error);
