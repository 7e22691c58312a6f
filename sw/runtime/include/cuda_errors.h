/* The runtime's error codes. The numbers are CUDA's, as are the texts that scripts look for. */
#pragma once

/* X(name, number, explanation) */
#define HEDDLE_CUDA_ERRORS(X)                                                                   \
  X(cudaSuccess, 0, "no error")                                                                 \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                               \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                              \
  X(cudaErrorInitializationError, 3, "the runtime could not start")                             \
  X(cudaErrorCudartUnloading, 4, "the runtime is shutting down")                                \
  X(cudaErrorProfilerDisabled, 5, "the profiler is off")                                        \
  X(cudaErrorProfilerNotInitialized, 6, "the profiler is not set up")                           \
  X(cudaErrorProfilerAlreadyStarted, 7, "the profiler is already running")                      \
  X(cudaErrorProfilerAlreadyStopped, 8, "the profiler has already stopped")                     \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                         \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch")                                            \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                        \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                    \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                \
  X(cudaErrorInvalidTexture, 18, "not a texture reference")                                     \
  X(cudaErrorInvalidTextureBinding, 19, "the texture is not bound")                             \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel format")                            \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid direction for a copy")                        \
  X(cudaErrorAddressOfConstant, 22, "a constant has no address")                                \
  X(cudaErrorTextureFetchFailed, 23, "a texture fetch failed")                                  \
  X(cudaErrorTextureNotBound, 24, "a fetch used an unbound texture")                            \
  X(cudaErrorSynchronizationError, 25, "a synchronization failed")                              \
  X(cudaErrorInvalidFilterSetting, 26, "only floating-point texels can be filtered")            \
  X(cudaErrorInvalidNormSetting, 27, "these texels cannot be read as normalized floats")        \
  X(cudaErrorMixedDeviceExecution, 28, "device and emulated code were mixed")                   \
  X(cudaErrorNotYetImplemented, 31, "not implemented")                                          \
  X(cudaErrorMemoryValueTooLarge, 32, "a pointer is too large for the device")                  \
  X(cudaErrorInsufficientDriver, 35, "the driver is older than the runtime")                    \
  X(cudaErrorInvalidSurface, 37, "not a surface")                                               \
  X(cudaErrorDuplicateVariableName, 43, "two variables have one name")                          \
  X(cudaErrorDuplicateTextureName, 44, "two textures have one name")                            \
  X(cudaErrorDuplicateSurfaceName, 45, "two surfaces have one name")                            \
  X(cudaErrorDevicesUnavailable, 46, "every device is busy")                                    \
  X(cudaErrorIncompatibleDriverContext, 49, "the driver's context is incompatible")             \
  X(cudaErrorMissingConfiguration, 52, "a launch has no configuration")                         \
  X(cudaErrorPriorLaunchFailure, 53, "an earlier launch failed")                                \
  X(cudaErrorLaunchMaxDepthExceeded, 65, "launches are nested too deeply")                      \
  X(cudaErrorLaunchFileScopedTex, 66, "a nested launch used a texture reference")               \
  X(cudaErrorLaunchFileScopedSurf, 67, "a nested launch used a surface reference")              \
  X(cudaErrorSyncDepthExceeded, 68, "a nested synchronization is too deep")                     \
  X(cudaErrorLaunchPendingCountExceeded, 69, "too many nested launches are waiting")            \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                              \
  X(cudaErrorNoDevice, 100, "there is no device")                                               \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                      \
  X(cudaErrorStartupFailure, 127, "the runtime failed while starting")                          \
  X(cudaErrorInvalidKernelImage, 200, "invalid kernel image")                                   \
  X(cudaErrorMapBufferObjectFailed, 205, "the buffer could not be mapped")                      \
  X(cudaErrorUnmapBufferObjectFailed, 206, "the buffer could not be unmapped")                  \
  X(cudaErrorAlreadyMapped, 208, "the resource is already mapped")                              \
  X(cudaErrorNoKernelImageForDevice, 209, "the program holds no code for this device")          \
  X(cudaErrorECCUncorrectable, 214, "uncorrectable memory error")                               \
  X(cudaErrorUnsupportedLimit, 215, "the device has no such limit")                             \
  X(cudaErrorDeviceAlreadyInUse, 216, "another thread is using the device")                     \
  X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot reach each other")               \
  X(cudaErrorInvalidPtx, 218, "invalid PTX")                                                    \
  X(cudaErrorInvalidGraphicsContext, 219, "invalid graphics context")                           \
  X(cudaErrorNvlinkUncorrectable, 220, "uncorrectable link error")                              \
  X(cudaErrorJitCompilerNotFound, 221, "there is no compiler for PTX")                          \
  X(cudaErrorSharedObjectSymbolNotFound, 302, "a shared object lacks a symbol")                 \
  X(cudaErrorSharedObjectInitFailed, 303, "a shared object failed to start")                    \
  X(cudaErrorOperatingSystem, 304, "a system call failed")                                      \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                             \
  X(cudaErrorIllegalState, 401, "the resource is in the wrong state")                           \
  X(cudaErrorLossyQuery, 402, "the answer would lose information")                              \
  X(cudaErrorSymbolNotFound, 500, "no symbol has that name")                                    \
  X(cudaErrorNotReady, 600, "the work has not finished")                                        \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                   \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")              \
  X(cudaErrorLaunchTimeout, 702, "a kernel ran for too long")                                   \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already on")                        \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is off")                                   \
  X(cudaErrorSetOnActiveProcess, 708, "the device is already in use")                           \
  X(cudaErrorAssert, 710, "device-side assert triggered")                                       \
  X(cudaErrorTooManyPeers, 711, "too many peers")                                               \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "the host memory is already registered")         \
  X(cudaErrorHostMemoryNotRegistered, 713, "the host memory is not registered")                 \
  X(cudaErrorHardwareStackError, 714, "a kernel overflowed its stack")                          \
  X(cudaErrorIllegalInstruction, 715, "a kernel ran an illegal instruction")                    \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                      \
  X(cudaErrorInvalidAddressSpace, 717, "a kernel used an address in the wrong space")           \
  X(cudaErrorInvalidPc, 718, "a kernel jumped to an invalid address")                           \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                  \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "the cooperative grid does not fit on the device") \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                                      \
  X(cudaErrorNotSupported, 801, "operation not supported")                                      \
  X(cudaErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing") \
  X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error has spoiled the capture")         \
  X(cudaErrorStreamCaptureMerge, 902, "two captures would be merged")                           \
  X(cudaErrorStreamCaptureUnmatched, 903, "the capture began in another stream")                \
  X(cudaErrorStreamCaptureUnjoined, 904, "a stream has not rejoined the capture")               \
  X(cudaErrorStreamCaptureIsolation, 905, "captured work would depend on work outside")         \
  X(cudaErrorStreamCaptureImplicit, 906, "the legacy stream would depend on a capture")         \
  X(cudaErrorCapturedEvent, 907, "the event was last recorded in a capture")                    \
  X(cudaErrorStreamCaptureWrongThread, 908, "the capture began in another thread")              \
  X(cudaErrorTimeout, 909, "the wait timed out")                                                \
  X(cudaErrorGraphExecUpdateFailure, 910, "the graph differs too much for an update")           \
  X(cudaErrorUnknown, 999, "unknown error")                                                     \
  X(cudaErrorApiFailureBase, 10000, "driver error")

typedef enum cudaError {
#define HEDDLE_ENUMERATOR(name, number, explanation) name = (number),
  HEDDLE_CUDA_ERRORS(HEDDLE_ENUMERATOR)
#undef HEDDLE_ENUMERATOR
} cudaError_t;
