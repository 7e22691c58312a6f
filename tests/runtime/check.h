// For CUDA programs that check themselves: the first check that fails ends the program.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) printf("line %d: %s\n", __LINE__, #condition), exit(1)
#define GIVES(status, call) CHECK((call) == (status) && cudaGetLastError() == (status))
#define OK(call) GIVES(cudaSuccess, call)
#define INVALID(call) GIVES(cudaErrorInvalidValue, call)
