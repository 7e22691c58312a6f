#include "sw/cc/libraries.h"

#include <regex.h>

#include "base/alloc.h"

static const NvidiaLibrary libraries[] = {
    {"cuBLAS", "(cu|nv)blas(Lt)?", "cublas", true},
    {"cuDNN", "cudnn(_[a-z_]+)?", "cudnn", false},
    {"cuFFT", "cufftw?", "cufft", false},
    {"cuRAND", "curand", "curand", true},
    {"cuSOLVER", "cusolver(Mg)?", "cusolver", false},
    {"cuSPARSE", "cusparse(Lt)?", "cusparse", false},
    {"cuTENSOR", "cutensor", "cutensor", false},
    {"CUPTI", "cupti", "cupti", false},
    {"NCCL", "nccl", "nccl", false},
    {"NPP", "npp(c|s|i[a-z]*)", "npp[isG.]", false},
    {"nvJPEG", "nvjpeg", "nvjpeg", false},
    {"NVML", "nvidia-ml", "nvml", false},
    {"NVRTC", "nvrtc", "nvrtc", false},
    {"NVTX", "nvToolsExt", "(nvtx|nvToolsExt)", false},
};

static bool matches(const char *text, const char *before, const char *part, const char *after) {
  char *pattern = xasprintf("%s%s%s", before, part, after);
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) abort();
  bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
  regfree(&compiled);
  free(pattern);
  return found;
}

const NvidiaLibrary *nvidia_library_named(const char *stem) {
  for (size_t i = 0; i < COUNT_OF(libraries); i++)
    if (matches(stem, "^", libraries[i].files, "(_static)?(\\.|$)")) return &libraries[i];
  return NULL;
}

const NvidiaLibrary *nvidia_library_missed(const char *diagnostics) {
  for (size_t i = 0; i < COUNT_OF(libraries); i++)
    if (matches(diagnostics, "(fatal error: '?|undefined reference to .|undeclared identifier ')",
                libraries[i].names, ""))
      return &libraries[i];
  return NULL;
}
