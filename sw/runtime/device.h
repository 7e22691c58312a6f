/* The one device, as the program sees it. */
#pragma once

#include "sw/runtime/runtime.h"

/* Made from the GPU file. Call it under the lock. */
const cudaDeviceProp *device_properties(void);
