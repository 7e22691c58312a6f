/* What a kernel may be launched with, as the program can also ask. */
#pragma once

#include "sw/runtime/module.h"

uint64_t function_thread_limit(const Function *function);
size_t function_shared_limit(const Function *function); /* dynamic bytes */
int function_resident_blocks(const Function *function, uint32_t threads, size_t shared_bytes);
