// A library with a managed variable is unloaded, and then a symbol is looked for by name.
#include <dlfcn.h>

#include "check.h"

#ifdef LIBRARY
__managed__ int count;
extern "C" int bump(void) { return ++count; }
#else
__device__ int own;
int main() {
  void *library = dlopen("./library.so", RTLD_NOW);
  CHECK(library && ((int (*)(void))dlsym(library, "bump"))() == 1);
  CHECK(dlclose(library) == 0);
  int value;
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyFromSymbol(&value, "absent", sizeof value));
  puts("ok");
}
#endif
