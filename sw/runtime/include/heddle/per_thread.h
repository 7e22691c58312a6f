/* The calls that have a second name, under which stream 0 is the calling thread's own.
 * HEDDLE_PER_THREAD(name, suffix, the types of its parameters) */
HEDDLE_PER_THREAD(cudaEventRecordWithFlags, _ptsz, cudaEvent_t, cudaStream_t, unsigned)
HEDDLE_PER_THREAD(cudaEventRecord, _ptsz, cudaEvent_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaFreeAsync, _ptsz, void *, cudaStream_t)
HEDDLE_PER_THREAD(cudaGraphInstantiateWithParams, _ptsz, cudaGraphExec_t *, cudaGraph_t,
                  cudaGraphInstantiateParams *)
HEDDLE_PER_THREAD(cudaGraphLaunch, _ptsz, cudaGraphExec_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaGraphUpload, _ptsz, cudaGraphExec_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz, const void *, dim3, dim3, void **, size_t,
                  cudaStream_t)
HEDDLE_PER_THREAD(cudaLaunchHostFunc, _ptsz, cudaStream_t, cudaHostFn_t, void *)
HEDDLE_PER_THREAD(cudaLaunchKernelExC, _ptsz, const cudaLaunchConfig_t *, const void *, void **)
HEDDLE_PER_THREAD(cudaLaunchKernel, _ptsz, const void *, dim3, dim3, void **, size_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaMallocAsync, _ptsz, void **, size_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaMallocFromPoolAsync, _ptsz, void **, size_t, cudaMemPool_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemPrefetchAsync, _ptsz, const void *, size_t, cudaMemLocation, unsigned,
                  cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpy2DArrayToArray, _ptds, cudaArray_t, size_t, size_t, cudaArray_const_t,
                  size_t, size_t, size_t, size_t, cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpy2DAsync, _ptsz, void *, size_t, const void *, size_t, size_t, size_t,
                  cudaMemcpyKind, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz, void *, size_t, cudaArray_const_t, size_t,
                  size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpy2DFromArray, _ptds, void *, size_t, cudaArray_const_t, size_t, size_t,
                  size_t, size_t, cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz, cudaArray_t, size_t, size_t, const void *,
                  size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpy2DToArray, _ptds, cudaArray_t, size_t, size_t, const void *, size_t,
                  size_t, size_t, cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpy2D, _ptds, void *, size_t, const void *, size_t, size_t, size_t,
                  cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpy3DAsync, _ptsz, const cudaMemcpy3DParms *, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpy3D, _ptds, const cudaMemcpy3DParms *)
HEDDLE_PER_THREAD(cudaMemcpyAsync, _ptsz, void *, const void *, size_t, cudaMemcpyKind,
                  cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpyFromArray, _ptds, void *, cudaArray_const_t, size_t, size_t, size_t,
                  cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz, void *, const void *, size_t, size_t,
                  cudaMemcpyKind, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpyFromSymbol, _ptds, void *, const void *, size_t, size_t, cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpyToArray, _ptds, cudaArray_t, size_t, size_t, const void *, size_t,
                  cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz, const void *, const void *, size_t, size_t,
                  cudaMemcpyKind, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemcpyToSymbol, _ptds, const void *, const void *, size_t, size_t,
                  cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemcpy, _ptds, void *, const void *, size_t, cudaMemcpyKind)
HEDDLE_PER_THREAD(cudaMemset2DAsync, _ptsz, void *, size_t, int, size_t, size_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemset2D, _ptds, void *, size_t, int, size_t, size_t)
HEDDLE_PER_THREAD(cudaMemset3DAsync, _ptsz, cudaPitchedPtr, int, cudaExtent, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemset3D, _ptds, cudaPitchedPtr, int, cudaExtent)
HEDDLE_PER_THREAD(cudaMemsetAsync, _ptsz, void *, int, size_t, cudaStream_t)
HEDDLE_PER_THREAD(cudaMemset, _ptds, void *, int, size_t)
HEDDLE_PER_THREAD(cudaStreamAddCallback, _ptsz, cudaStream_t, cudaStreamCallback_t, void *,
                  unsigned)
HEDDLE_PER_THREAD(cudaStreamAttachMemAsync, _ptsz, cudaStream_t, void *, size_t, unsigned)
HEDDLE_PER_THREAD(cudaStreamBeginCaptureToGraph, _ptsz, cudaStream_t, cudaGraph_t,
                  const cudaGraphNode_t *, const cudaGraphEdgeData *, size_t, cudaStreamCaptureMode)
HEDDLE_PER_THREAD(cudaStreamBeginCapture, _ptsz, cudaStream_t, cudaStreamCaptureMode)
HEDDLE_PER_THREAD(cudaStreamEndCapture, _ptsz, cudaStream_t, cudaGraph_t *)
HEDDLE_PER_THREAD(cudaStreamGetCaptureInfo, _ptsz, cudaStream_t, cudaStreamCaptureStatus *,
                  unsigned long long *, cudaGraph_t *, const cudaGraphNode_t **,
                  const cudaGraphEdgeData **, size_t *)
HEDDLE_PER_THREAD(cudaStreamGetDevice, _ptsz, cudaStream_t, int *)
HEDDLE_PER_THREAD(cudaStreamGetFlags, _ptsz, cudaStream_t, unsigned *)
HEDDLE_PER_THREAD(cudaStreamGetId, _ptsz, cudaStream_t, unsigned long long *)
HEDDLE_PER_THREAD(cudaStreamGetPriority, _ptsz, cudaStream_t, int *)
HEDDLE_PER_THREAD(cudaStreamSetAttribute, _ptsz, cudaStream_t, cudaStreamAttrID,
                  const cudaStreamAttrValue *)
HEDDLE_PER_THREAD(cudaStreamIsCapturing, _ptsz, cudaStream_t, cudaStreamCaptureStatus *)
HEDDLE_PER_THREAD(cudaStreamQuery, _ptsz, cudaStream_t)
HEDDLE_PER_THREAD(cudaStreamSynchronize, _ptsz, cudaStream_t)
HEDDLE_PER_THREAD(cudaStreamUpdateCaptureDependencies, _ptsz, cudaStream_t, cudaGraphNode_t *,
                  const cudaGraphEdgeData *, size_t, unsigned)
HEDDLE_PER_THREAD(cudaStreamWaitEvent, _ptsz, cudaStream_t, cudaEvent_t, unsigned)
