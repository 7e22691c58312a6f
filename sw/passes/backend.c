#include "sw/passes/backend.h"

const char *const backend_names[BACKEND_COUNT] = {"seq", "cpu", "cuda"};
