/* The part of config_check that concerns the memory system. */
#pragma once
#include "csim/config/config.h"

/* Refuses sizes that do not fit together, naming the keys. */
bool config_check_memory(const GpuConfig *config, Error *error);
