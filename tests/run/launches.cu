// usage: launches COUNT [exit | crash | wait | echo]. Launches a small kernel, then ends as asked.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

template <class T>
__global__ void bump(T *p) {
  p[threadIdx.x]++;
}

int main(int argc, char **argv) {
  const char *ending = argc > 2 ? argv[2] : "";
  int *p;
  if (chdir("/") || cudaMalloc(&p, 256)) return 1;
  for (int i = atoi(argv[1]); i > 0; i--) bump<<<dim3(1, 2), 32>>>(p);
  if (*ending) cudaDeviceSynchronize();
  if (!strcmp(ending, "exit")) _exit(7);
  if (!strcmp(ending, "crash")) abort();
  if (!strcmp(ending, "wait")) puts("waiting"), fflush(stdout), pause();
  if (!strcmp(ending, "echo")) putchar(getchar());
}
