// Pinned memory's corners. The expected values are those reported for NVIDIA's driver, through the
// driver API.
#include <cstdio>
#include <cstdlib>
int bad;
void expect(const char *what, int got, int want) {
  if (got != want) bad = printf("%s: expected %d, got %d\n", what, want, got);
}
int main() {
  char *plain = (char *)aligned_alloc(4096, 3 * 4096);
  void *pinned, *none;
  unsigned flags;
  expect("unaligned register", cudaHostRegister(plain + 3, 2 * 4096, cudaHostRegisterMapped), 0);
  expect("register inside", cudaHostRegister(plain + 4096, 64, 0),
         cudaErrorHostMemoryAlreadyRegistered);
  expect("empty allocation", cudaHostAlloc(&none, 0, 0), 0);
  cudaHostAlloc(&pinned, 64, 0);
  cudaHostGetFlags(&flags, pinned);
  expect("flags of a default allocation", flags, cudaHostAllocMapped);
  expect("unregister of an allocation", cudaHostUnregister(pinned), cudaErrorInvalidValue);
  puts(bad ? "WRONG" : "ok");
  return bad != 0;
}
