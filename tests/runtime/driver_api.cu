/* Loads PTX that nothing compiled, and launches it with each way of giving arguments. */
#include <cuda.h>
#include <stdio.h>
#include <string.h>

#define CHECK(claim) \
  if (!(claim)) return printf("line %d is false\n", __LINE__)

static const char text[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n"
    ".visible .global .u32 base = 5;\n"
    ".visible .entry add(.param .u32 amount, .param .u64 values) {\n"
    ".reg .b32 %r<3>; .reg .b64 %a<2>;\n"
    "ld.param.u32 %r0, [amount]; ld.param.u64 %a0, [values]; ld.global.u32 %r1, [base];\n"
    "mov.u32 %r2, %tid.x; mad.wide.u32 %a1, %r2, 4, %a0; mad.lo.u32 %r0, %r2, %r0, %r1;\n"
    "red.global.add.u32 [%a1], %r0; ret; }\n";

int main(int argc, char **argv) {
  CUcontext context;
  CUmodule module;
  CUfunction add;
  CUdeviceptr base;
  struct {
    unsigned amount;
    CUdeviceptr values;
  } given = {10, 0};
  size_t size = sizeof given;
  unsigned values[4] = {0}, hundred = 100;
  const char *name;
  CHECK(!cuInit(0) && !cuCtxCreate(&context, 0, 0) && !cuCtxCreate(&context, NULL, 0, 0));
  CUlinkState link;
  void *image;
  CHECK(!cuLinkCreate(0, NULL, NULL, &link));
  CHECK(!cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)text, strlen(text), "", 0, NULL, NULL));
  CHECK(!cuLinkComplete(link, &image, NULL));
  CHECK(!(argc > 1 ? cuModuleLoad(&module, argv[1]) : cuModuleLoadData(&module, image)));
  CHECK(!cuLinkDestroy(link) && cuLinkDestroy(link) == CUDA_ERROR_INVALID_HANDLE);
  CHECK(!cuGetErrorName(cuModuleGetFunction(&add, module, "sub"), &name));
  CHECK(!strcmp(name, "CUDA_ERROR_NOT_FOUND") && !cuModuleGetFunction(&add, module, "add"));
  CHECK(!cuMemAlloc(&given.values, sizeof values) && !cuMemsetD8(given.values, 0, sizeof values));

  void *arguments[] = {&given.amount, &given.values};
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &given, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  CHECK(!cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL));
  CHECK(!cuModuleGetGlobal(&base, NULL, module, "base") && !cuMemcpyHtoD(base, &hundred, 4));
  CHECK(!cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, NULL, extra));
  size--;
  CHECK(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, NULL, extra) == CUDA_ERROR_INVALID_VALUE);
  CHECK(!cuMemcpyDtoH(values, given.values, sizeof values) && values[0] == 105 && values[3] == 165);

  int grid, block;
  CUdeviceptr same;
  CHECK(!cuOccupancyMaxPotentialBlockSize(&grid, &block, add, NULL, 0, 100) && block == 64);
  CHECK(!cuPointerGetAttribute(&same, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, given.values));
  CHECK(same == given.values);
  CHECK(cuPointerGetAttribute(&same, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, (CUdeviceptr)values));

  CHECK(!cuLaunchCooperativeKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, arguments));
  CHECK(!cuModuleUnload(module) && cuModuleUnload(module) == CUDA_ERROR_INVALID_HANDLE);
  CHECK(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL) ==
        CUDA_ERROR_INVALID_HANDLE);
  CHECK(!cuMemcpyDtoH(values, given.values, sizeof values) && values[0] == 205);
  CHECK(!cuCtxDestroy(context));
  puts("ok");
  return 0;
}
