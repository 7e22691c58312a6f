/* The one device, as the program sees it. */
#pragma once

#include "sw/runtime/runtime.h"

/* Made from the GPU file. Call these under the lock. */
const cudaDeviceProp *device_properties(void);
cudaError_t device_attribute(cudaDeviceAttr attribute, int *value);
size_t device_limit(cudaLimit limit);
