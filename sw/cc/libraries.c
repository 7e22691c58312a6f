#include "sw/cc/libraries.h"

#include <regex.h>
#include <string.h>

#include "base/alloc.h"

/* Extended regular expressions for a library's files, and for the start of its headers' and
 * functions' names. */
static const struct {
  const char *title, *files, *names;
} libraries[] = {
    {"cuBLAS", "(cu|nv)blas(Lt)?", "cublas"},
    {"cuDNN", "cudnn(_[a-z_]+)?", "cudnn"},
    {"cuFFT", "cufftw?", "cufft"},
    {"cuRAND", "curand", "curand"},
    {"cuSOLVER", "cusolver(Mg)?", "cusolver"},
    {"cuSPARSE", "cusparse(Lt)?", "cusparse"},
    {"cuTENSOR", "cutensor", "cutensor"},
    {"CUPTI", "cupti", "cupti"},
    {"NCCL", "nccl", "nccl"},
    {"NPP", "npp(c|s|i[a-z]*)", "npp[isG.]"},
    {"nvJPEG", "nvjpeg", "nvjpeg"},
    {"NVML", "nvidia-ml", "nvml"},
    {"NVRTC", "nvrtc", "nvrtc"},
    {"NVTX", "nvToolsExt", "(nvtx|nvToolsExt)"},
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

const char *nvidia_library_named(const char *stem) {
  for (size_t i = 0; i < COUNT_OF(libraries); i++)
    if (matches(stem, "^", libraries[i].files, "(_static)?(\\.|$)")) return libraries[i].title;
  return NULL;
}

bool nvidia_library_has_standin(const char *title) {
  return !strcmp(title, "cuBLAS") || !strcmp(title, "cuRAND");
}

const char *nvidia_library_missed(const char *diagnostics) {
  for (size_t i = 0; i < COUNT_OF(libraries); i++)
    if (matches(diagnostics, "(fatal error: '?|undefined reference to .|undeclared identifier ')",
                libraries[i].names, ""))
      return libraries[i].title;
  return NULL;
}
