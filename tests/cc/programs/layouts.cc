// Prints what a program compiled against CUDA's headers relies on in the runtime's types.
#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdio.h>

#define TYPE(T) printf(#T " %zu %zu\n", sizeof(T), alignof(T))
#define FIELD(T, field) TYPE(T), printf(#field " %zu\n", offsetof(T, field))
#define VALUE(name) printf(#name " %d\n", name)

int main() {
  TYPE(char3), TYPE(uchar4), TYPE(short2), TYPE(ushort4), TYPE(int2), TYPE(float3), TYPE(float4);
  TYPE(long2), TYPE(double2), TYPE(double4), TYPE(dim3);
  FIELD(cudaDeviceProp, multiProcessorCount);
  FIELD(cudaDeviceProp, l2CacheSize);
  FIELD(cudaDeviceProp, maxBlocksPerMultiProcessor);
  FIELD(cudaDeviceProp, hostNumaMultinodeIpcSupported);
  FIELD(cudaFuncAttributes, preferredShmemCarveout);
  FIELD(cudaPointerAttributes, hostPointer);
  FIELD(cudaMemcpy3DParms, kind);
  FIELD(cudaResourceDesc, res.pitch2D.pitchInBytes);
  FIELD(cudaTextureDesc, normalizedCoords);
  FIELD(cudaGraphNodeParams, kernel.kernelParams);
  FIELD(cudaGraphNodeParams, memcpy.copyParams.kind);
  FIELD(cudaGraphNodeParams, memset.height);
  FIELD(cudaGraphNodeParams, alloc.dptr);
  FIELD(cudaGraphInstantiateParams, result_out);
  FIELD(cudaGraphExecUpdateResultInfo, errorFromNode);
  FIELD(cudaLaunchAttribute, val.priority);
  FIELD(cudaLaunchConfig_t, numAttrs);
  FIELD(cudaMemPoolProps, maxSize);
  VALUE(cudaGraphNodeTypeMemFree), VALUE(cudaGraphExecUpdateErrorAttributesChanged);
  VALUE(cudaLaunchAttributeMemSyncDomain), VALUE(cudaMemPoolAttrUsedMemHigh);
  VALUE(cudaErrorInvalidConfiguration), VALUE(cudaErrorMisalignedAddress), VALUE(cudaMemcpyDefault);
  VALUE(cudaDevAttrComputeCapabilityMinor), VALUE(cudaLimitMallocHeapSize);
  VALUE(cudaMemAdviseUnsetAccessedBy), VALUE(cudaMemLocationTypeHost), VALUE(cudaAddressModeBorder);
}
