/* What a kernel may be launched with, as the program can also ask. */
#pragma once

#include "sw/runtime/module.h"

uint64_t function_thread_limit(const Function *function);
size_t function_shared_limit(const Function *function); /* dynamic bytes */
int function_resident_blocks(const Function *function, uint32_t threads, size_t shared_bytes);

/* A thread's registers, in a block of this size. ptxas keeps within a kernel's launch bounds, and
 * often squeezes one that has none into the largest block. So where Heddle's own count would forbid
 * a launch that the bounds allow, or by at most a quarter, it is the most that fits. */
uint32_t function_registers(const Function *function, uint32_t threads);
