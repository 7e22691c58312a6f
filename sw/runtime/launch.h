/* Checking a launch as CUDA does, and making its task. */
#pragma once

#include "sw/runtime/task.h"

/* `shape` has the function's host address, the grid, the block and what the launch asks for. Each
 * of `arguments` points to a parameter. After an error, `why` may explain it. */
cudaError_t launch_plan(Task *task, KernelTask shape, size_t shared_bytes, void **arguments,
                        Error *why);

/* Takes an attribute of a launch or of a kernel node. */
void launch_set_attribute(KernelTask *kernel, cudaLaunchAttributeID id,
                          const cudaLaunchAttributeValue *value);
